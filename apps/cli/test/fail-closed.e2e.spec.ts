// One table of faults, through each of the three ways in which an agent connects.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DocketClient } from '@docket/client';
import { connectMcp, FILESYSTEM_SERVER, hookInput, runHook, setMode } from '@test/agents';
import type { Api } from '@test/api';
import { relay, type Exchange } from '@test/relay';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';

type Fault = (exchange: Exchange) => unknown;

/** The answers to an earlier call, which was approved and claimed. */
const earlier: Record<string, unknown> = {};

const on =
  (field: string, fault: Fault): Fault =>
  (exchange) =>
    exchange.field === field ? fault(exchange) : exchange.forward();
const altered =
  (changes: object): Fault =>
  async ({ forward, field }) => ({ data: { [field]: { ...(await forward()).data[field], ...changes } } });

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
  'a true answer with status 500': async ({ response, forward }) => ((response.statusCode = 500), forward()),
  'a true answer with errors': async ({ forward }) => ({ ...(await forward()), errors: [{}] }),
  'no data': () => ({ data: {} }),
  'a field of the wrong type': ({ field }) => ({ data: { [field]: true } }),
  'a bare approval': ({ field }) => ({ data: { [field]: { id: '1', status: 'APPROVED', claimed: true } } }),
  'an unknown status': altered({ status: 'PROVISIONAL' }),
  "another proposal's answer": ({ field }) => earlier[field],
};
const FAULTS: Record<string, Fault> = {
  ...Object.fromEntries(
    ['propose', 'claim'].flatMap((field) =>
      Object.entries(AT_ANY_STEP).map(([name, fault]) => [`${name} at ${field}`, on(field, fault)]),
    ),
  ),
  'other arguments': on('propose', altered({ args: { other: true } })),
  'another tool': on('propose', altered({ tool: 'other' })),
  'an approval with a code': on('propose', altered({ code: 'FORBIDDEN' })),
  'a claim that did not claim': on('claim', altered({ claimed: false })),
  'a claim of another id': on('claim', altered({ id: '1' })),
  'a claim of a finished call': on('claim', altered({ outcome: 'SUCCEEDED' })),
};

/** Each gives a function that makes a call with this note in its arguments, and says whether the tool ran. */
const WAYS: Record<string, (agent: Api) => Promise<(note: string) => Promise<boolean>>> = {
  async 'the SDK'({ url, key }) {
    const client = new DocketClient({ url, key: key!, timeoutMs: 5000 });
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
  const { agent } = await setUp();
  const notes = new Map<string, string>();
  const { url, close } = await relay(server.url, async (exchange) => {
    const { field, variables } = exchange;
    const note = variables.input?.args.content ?? notes.get(variables.id);
    const forward = async () => {
      const answer = await exchange.forward();
      if (field === 'propose') notes.set(answer.data.propose.id, note);
      if (note === 'fine') earlier[field] = answer;
      return answer;
    };
    return FAULTS[note] ? FAULTS[note]({ ...exchange, forward }) : forward();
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
  expect(await ranWith(...Object.keys(FAULTS))).toEqual([]);
  expect(await ranWith('fine')).toHaveLength(3);
  close();
  expect(await ranWith('fine')).toEqual([]);
});
