import { DocketClient } from '@docket/client';
import { refusal, type Api } from '@test/api';
import { relay } from '@test/relay';
import { serve } from '@test/server';

const WORK = { task: 'close', runtime: 'v1', budget: 4, scope: 'tree:books/draft' };

let server: Api, admin: Api, agent: Api, docket: DocketClient;
const onWarning = jest.fn();
beforeAll(async () => ({ admin: server } = await serve('sqlite')));
beforeEach(async () => {
  admin = await server.newWorkspace();
  await admin.createTree('books', { draft: {} });
  agent = await admin.agentWith('closer', ['READ ADD REPLACE REMOVE', 'tree:books']);
  docket = new DocketClient({ url: agent.url, key: agent.key!, onWarning: onWarning.mockReset() });
});

const attempts = () => agent.all('attempts(', 'status budget calls success costUsd');
const write = (key: string, attempt?: string) =>
  docket.propose({ tree: 'books', patch: [{ op: 'add', path: `/draft/${key}`, value: 1 }], attempt });
const order = (id: string) =>
  admin.ask(`mutation { restartAttempt(attempt: "${id}", calls: 1, reason: "stuck") { id } }`);

test('an attempt ends with its work, its budget, an error or an abort', async () => {
  const begin = () => ({ steps: 0 });
  const done = await docket.attempt(WORK, {
    begin,
    step: (context) => ({ costUsd: 0.5, success: ++context.steps === 2 || undefined }),
  });
  expect(done).toMatchObject({ success: true, calls: 2 });
  await docket.attempt(WORK, { begin, step() {} });
  await expect(
    docket.attempt(WORK, { begin, step: () => Promise.reject(new Error('Broken')) }),
  ).rejects.toThrow('Broken');
  const controller = new AbortController();
  await expect(
    docket.attempt(WORK, { begin, step: () => controller.abort('enough'), signal: controller.signal }),
  ).rejects.toBe('enough');
  expect(await attempts()).toMatchObject([
    { status: 'ENDED', success: true, calls: 2, costUsd: 1 },
    { status: 'ENDED', success: false, calls: 4, costUsd: null },
    { status: 'ENDED', success: false, calls: 1 },
    { status: 'ENDED', success: false, calls: 1 },
  ]);
});

test.each([
  ['between steps', async () => undefined],
  ['in a step that then proposes', async (id: string) => void (await write('late', id))],
  ['in the last step', async () => ({ success: true })],
])("an operator's order %s leads to the replacement", async (_, rest) => {
  const begin = jest.fn((_attempt, restart) => (restart ? 'second' : 'first'));
  const last = await docket.attempt(WORK, {
    begin,
    async step(context, { id }) {
      await write(context, id);
      if (context === 'second') return { success: true };
      await order(id);
      return rest(id);
    },
  });
  expect(begin.mock.calls[1]).toMatchObject([
    { id: last.id, budget: 3 },
    { kind: 'CLEAN', previous: 'first' },
  ]);
  expect(await admin.treeValue('books')).toEqual({ draft: { second: 1 } });
  expect(await attempts()).toMatchObject([
    { status: 'RESTARTED' },
    { status: 'ENDED', success: true, calls: 1 },
  ]);
});

describe('in a trial', () => {
  /** Runs alarmed attempts until the coin says RESTART; 40 tosses miss it once in 10^12 runs. */
  async function untilDrawn(
    kind: string,
    firstStep: (index: number) => unknown,
    isDrawn: (last: any) => unknown,
  ) {
    const monitor = await admin.register('watcher', ['MONITOR']);
    await admin.ask(
      `mutation { registerStudy(input: { name: "t", runtime: "v1", budget: 4, monitor: "watcher", kind: ${kind}, alarms: 100 }) { name } }`,
    );
    for (let index = 0; index < 40; index++) {
      const last = await docket.attempt(WORK, {
        begin: (_, restart) => ({ isAlarmed: restart !== undefined }),
        async step(context, { id }) {
          if (context.isAlarmed) return { success: true };
          context.isAlarmed = true;
          await firstStep(index);
          await monitor.ask(`mutation { raiseAlarm(attempt: "${id}", calls: 1) { id } }`);
        },
      });
      if (isDrawn(last)) return last;
    }
  }

  test('advice to restart is carried out, with its kind', async () => {
    expect(
      await untilDrawn(
        'CONTEXT_RESET',
        () => {},
        (last) => last.restartOf,
      ),
    ).toMatchObject({ budget: 3, success: true, calls: 1 });
    expect(await admin.all('events(where: { types: ["AttemptRestarted"] },', 'data')).toMatchObject([
      { data: { kind: 'CONTEXT_RESET', basis: 'RANDOMISED', calls: 1 } },
    ]);
  });

  test('a restart that is refused lets the attempt go on', async () => {
    const other = await admin.agentWith('other', ['ADD', 'tree:books']);
    const disturb = (index: number) =>
      other.propose({ tree: 'books', patch: [{ op: 'add', path: `/draft/${index}`, value: 1 }] });
    const last = await untilDrawn('CLEAN', disturb, () => onWarning.mock.calls.length);
    expect(last).toMatchObject({ restartOf: null, success: true, calls: 2 });
    expect(onWarning.mock.calls).toMatchObject([[refusal('CONFLICT', 'its restart was refused')]]);
  });
});

test('advice that is not known, or does not come, is CONTINUE', async () => {
  const { url } = await relay(agent.url, ({ field, forward, variables }) => {
    if (field !== 'checkAttempt') return forward();
    return variables.calls === 1 ? 'down' : { data: { checkAttempt: { action: 'FORK', kind: 'CLEAN' } } };
  });
  const last = await new DocketClient({ url, key: agent.key!, onWarning }).attempt(WORK, {
    begin() {},
    step() {},
  });
  expect(last).toMatchObject({ restartOf: null, calls: 4 });
  expect(onWarning.mock.calls).toMatchObject([[refusal('UNAVAILABLE', 'no advice came')]]);
});
