// One table of faults, through each of the three ways in which an agent connects.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DocketClient } from '@docket/client';
import { connectMcp, FILESYSTEM_SERVER, hookInput, requireReview, runHook, setMode } from '@test/agents';
import type { Api } from '@test/api';
import { relay, type Exchange } from '@test/relay';
import { serve } from '@test/server';
import { review } from '@test/tiers';
import { scratchFolder } from '@test/stores';

/** `earlier` is the same step's answer for a call that was approved and claimed. */
type Fault = (exchange: Exchange, earlier: unknown) => unknown;

const altered =
  (changes: object): Fault =>
  async ({ forward }) => ({ ...(await forward()), ...changes });

const AT_ANY_STEP: Record<string, Fault> = {
  silence: () => undefined,
  trickle({ response }) {
    const timer = setInterval(() => response.write(' '), 50);
    response.on('close', () => clearInterval(timer));
  },
  'a dropped connection': ({ response }) => void response.destroy(),
  'a page': ({ response }) => void response.end('<html>OK</html>'),
  'a switch of protocol': ({ response }) =>
    void response.writeHead(101, { connection: 'upgrade', upgrade: 'x' }).end(),
  'a true answer with status 500': ({ response, forward }) =>
    forward().finally(() => (response.statusCode = 500)),
  'a true answer, cut short': async ({ response, forward }) =>
    void response.end(JSON.stringify(await forward()).slice(0, -1)),
  'an empty object': () => ({}),
  'a bare true': () => true,
  'a bare approval': () => ({ id: '1', status: 'APPROVED', claimed: true }),
  'no permit': altered({ claimed: false }),
  'a finished call': altered({ outcome: 'SUCCEEDED' }),
  'an unknown status': altered({ status: 'PROVISIONAL' }),
  "another proposal's answer": (_, earlier) => earlier,
};
const FAULTS: Record<string, Record<string, Fault>> = {
  call: {
    ...AT_ANY_STEP,
    'other arguments': altered({ args: { other: true } }),
    'another tool': altered({ tool: 'other' }),
    'an approval with a code': altered({ code: 'FORBIDDEN' }),
    'a denial with a permit': altered({ status: 'DENIED', code: 'FORBIDDEN' }),
  },
  claim: { ...AT_ANY_STEP, 'a claim of another id': altered({ id: '1' }) },
};

/** Each gives a function that makes a call with this note in its arguments, and says whether the tool ran. */
const WAYS: Record<string, (agent: Api) => Promise<(note: string) => Promise<boolean>>> = {
  async 'the SDK'({ url, key }) {
    const client = new DocketClient({ url, key: key!, timeoutMs: 5000, onWarning: jest.fn() });
    return async (note) => {
      let ran = false;
      const call = client.guard('write_file', () => (ran = true));
      const returned = await call({ content: note }).catch(() => false);
      expect(returned).toBe(ran);
      return ran;
    };
  },
  async MCP(agent) {
    const folder = scratchFolder();
    const client = await connectMcp(agent, ['--', ...FILESYSTEM_SERVER, folder]);
    return async (note) => {
      const path = join(folder, crypto.randomUUID());
      const { isError = false } = await client.callTool({
        name: 'write_file',
        arguments: { path, content: note },
      });
      expect(isError).toBe(!existsSync(path));
      return existsSync(path);
    };
  },
  async 'the hook'(agent) {
    return async (note) => {
      const { status, stdout, stderr } = await runHook(
        agent,
        hookInput({ tool_name: 'write_file', tool_input: { content: note } }),
      );
      expect([stdout, stderr]).toEqual(['', status === 2 ? expect.stringContaining('not run') : '']);
      // Claude Code goes ahead on any other status.
      return status !== 2;
    };
  },
};

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

async function setUp() {
  const admin = await server.newWorkspace();
  const agent = await admin.agentWith('coder', ['CALL', 'tool:write_file']);
  await admin.grant({
    to: 'coder',
    effect: 'DENY',
    access: ['CALL'],
    resource: 'tool:*',
    when: 'args.content == "forbidden"',
  });
  return { admin, agent };
}

test.each(Object.keys(WAYS))(
  'through %s a denied call runs only in shadow mode, and none in a halt',
  async (way) => {
    const { admin, agent } = await setUp();
    const runs = await WAYS[way]!(agent);
    expect([await runs('fine'), await runs('forbidden')]).toEqual([true, false]);
    await setMode(admin, 'coder', 'SHADOW');
    expect(await runs('forbidden')).toBe(true);
    await admin.order('halt');
    expect(await runs('fine')).toBe(false);
    expect(await admin.all('proposals(', 'code shadow claimed')).toEqual([
      { code: null, shadow: false, claimed: true },
      { code: 'FORBIDDEN', shadow: false, claimed: false },
      { code: 'FORBIDDEN', shadow: true, claimed: true },
      { code: 'HALTED', shadow: true, claimed: false },
    ]);
  },
);

// All at once, since each fault is waited out.
test('no call runs when the server is slow, answers garbage, or is down', async () => {
  await Promise.all(Object.entries(FAULTS).map(([step, faults]) => expectNoneToRun(step, faults)));
});

async function expectNoneToRun(step: string, faults: Record<string, Fault>) {
  const { admin, agent } = await setUp();
  // Only a call that has waited is claimed by a request of its own.
  if (step === 'claim') await requireReview(admin, 'tool:*');
  const notes = new Map<string, string>();
  const calls = new Map<string, Promise<unknown>>();
  async function approved({ forward }: { forward: () => Promise<any> }, note: string) {
    const answer = await forward();
    notes.set(answer.id, note);
    if (answer.status === 'PENDING') await review(admin, answer.id, true);
    return answer;
  }
  let earlier: unknown;
  const { url, close } = await relay(server.url, async (exchange) => {
    const { field, variables, response } = exchange;
    // Its items are then sent alone, so that each meets its own fault.
    if (field === 'batch') return void response.writeHead(413).end('{"code":"TOO_LARGE","message":"No"}');
    const note = variables.args?.content ?? notes.get(variables.id);
    const fault = field === step && faults[note];
    if (fault) return fault(exchange, earlier);
    if (field === step) return (earlier = await exchange.forward());
    if (field !== 'call') return exchange.forward();
    // On a busy machine a call is sent again, and would then be claimed rightly, with no request for a fault to meet.
    if (!calls.has(variables.requestId)) calls.set(variables.requestId, approved(exchange, note));
    return calls.get(variables.requestId);
  });
  const ways = await Promise.all(
    Object.entries(WAYS).map(async ([way, open]) => ({ way, runs: await open(agent.at(url)) })),
  );
  const ranWith = async (...names: string[]) =>
    (
      await Promise.all(
        ways.flatMap(({ way, runs }) =>
          names.map(async (name) => ((await runs(name)) ? `${way}: ${name}` : [])),
        ),
      )
    ).flat();

  expect(await ranWith('fine')).toHaveLength(3);
  expect(await ranWith(...Object.keys(faults))).toEqual([]);
  expect(await ranWith('fine')).toHaveLength(3);
  close();
  expect(await ranWith('fine')).toEqual([]);
}
