import { DeniedError, DocketClient } from '@docket/client';
import { refusal, type Api } from '@test/api';
import { relay } from '@test/relay';
import { serve } from '@test/server';

let admin: Api;
let agent: Api;

beforeAll(async () => {
  ({ admin } = await serve('sqlite'));
  await admin.createTree('plan', { tasks: { a: 1 }, vault: 'secret' });
  await admin.setPolicy({ trees: { plan: { schemas: { '/tasks/*': { type: 'number' } } } } });
  agent = await admin.agentWith('agent', ['READ ADD REPLACE REMOVE', 'tree:plan/tasks']);
});

const clientOf = ({ url, key }: Api, onWarning?: (error: Error) => void) =>
  new DocketClient({ url, key: key!, onWarning });
const put = (path: string, value: unknown) => [{ op: 'add' as const, path, value }];

test('it reads a tree and its rules, and a patch is applied or throws', async () => {
  const session = clientOf(agent).session('s1');
  const plan = session.tree('plan');
  const { value, version } = await plan.read();
  expect([value, await plan.read('/vault')]).toEqual([{ tasks: { a: 1 } }, { value: undefined, version }]);
  expect((await plan.rules()).schemas).toMatchObject([{ at: '/tasks/*', schema: { type: 'number' } }]);
  await expect(plan.patch(put('/tasks/a', 'two'))).rejects.toBeInstanceOf(DeniedError);
  const { id } = await plan.patch(put('/tasks/a', 2), { baseVersion: version, justification: 'why' });
  expect(await admin.ask(`{ proposal(id: "${id}") { session justification } }`)).toEqual({
    session: 's1',
    justification: 'why',
  });
  await expect(plan.patch(put('/tasks/a', 3), { baseVersion: version })).rejects.toMatchObject({
    decision: { code: 'CONFLICT' },
  });
  const other = session.tree('other');
  for (const ask of [
    () => other.read(),
    () => other.rules(),
    () => other.changes(),
    () => other.watch().next(),
  ])
    await expect(ask()).rejects.toMatchObject(refusal('NOT_FOUND', 'no tree "other"'));
});

test('a watch keeps a copy through an outage, garbage, edits by its caller and a new DENY, until it is stopped', async () => {
  const plan = clientOf(agent).tree('plan');
  await plan.patch(put('/tasks', { a: 1 }));
  let polls = 0;
  const { url } = await relay(agent.url, ({ field, forward }) =>
    field === 'treeChanges' && ++polls <= 2 ? [{ data: { treeChanges: {} } }, 'down'][polls - 1] : forward(),
  );
  const [stopping, warnings] = [new AbortController(), [] as string[]];
  const watch = clientOf(agent.at(url), ({ message }) => warnings.push(message))
    .tree('plan')
    .watch<any>('/tasks', { signal: stopping.signal });
  const next = async () => (await watch.next()).value!;

  const first = await next();
  expect(first).toMatchObject({ value: { a: 1 }, updates: [] });
  first.value.a = 'spoilt';
  await plan.patch(put('/tasks/b', 2));
  await plan.patch(put('/tasks/c', 3));
  const second = await next();
  expect(second).toMatchObject({
    ...(await plan.read('/tasks')),
    updates: [{ paths: ['/tasks/b'] }, { paths: ['/tasks/c'] }],
  });
  expect(warnings).toEqual([expect.stringContaining('keeps trying')]);

  await admin.grant({ to: 'agent', effect: 'DENY', access: ['READ'], resource: 'tree:plan/tasks/none' });
  const third = next();
  await admin.grant({ to: 'agent', effect: 'DENY', access: ['READ'], resource: 'tree:plan/tasks/b' });
  expect(await third).toEqual({
    ...second,
    value: { a: 1, c: 3 },
    updates: [expect.objectContaining({ reset: true })],
  });
  await plan.patch([{ op: 'remove', path: '/tasks' }]);
  expect((await next()).value).toBeUndefined();

  const last = watch.next();
  stopping.abort();
  expect(await last).toEqual({ done: true, value: undefined });
});
