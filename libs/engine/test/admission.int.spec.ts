import { refusal } from '@test/api';
import { startEngine, type Send } from './engine';

const reason = 'test';
const calls = (agent: Send, count: number, args: object = {}) =>
  agent('ProposeManyCommand', { inputs: Array(count).fill({ tool: 'x', args }) });
const call = (agent: Send, args: object = {}) => agent('ProposeCommand', { input: { tool: 'x', args } });
const size = async (admin: Send) => (await admin('CheckpointQuery')).size;

describe('behind a full queue', () => {
  let admin: Send;
  const agents: Send[] = [];
  let [count, grant] = [0, ''];
  let register: (id: string) => Promise<Send>;
  const terms = (to: string, effect: string) => ({
    input: { to, effect, access: ['CALL'], resource: 'tool:y', reason },
  });

  beforeAll(async () => {
    const engine = await startEngine();
    ({ admin } = engine);
    register = (id) => engine.register(admin, id);
    for (const id of ['a', 'b', 'c']) agents.push(await register(id));
  });

  /** What the ledger records first, when the command arrives last. */
  async function firstAfterFlood(declared: string, input: (principal: string) => object) {
    const principal = `p${count++}`;
    await register(principal);
    ({ id: grant } = await admin('GrantCommand', terms(principal, 'ALLOW')));
    const before = await size(admin);
    await Promise.all([
      ...agents.map((agent) => calls(agent, 20)),
      calls(admin, 20),
      admin(declared, input(principal)),
    ]);
    return (await admin('EventsQuery', { after: String(before - 1), first: 1 })).nodes[0].type;
  }

  test.each<[string, string, (principal: string) => object]>([
    ['SuspendCommand', 'TransitionOrdered', (principal) => ({ principal, reason })],
    ['RevokeCommand', 'TransitionOrdered', (principal) => ({ principal, reason })],
    ['EndGrantCommand', 'GrantEnded', () => ({ id: grant, reason })],
    ['GrantCommand', 'GrantIssued', (principal) => terms(principal, 'DENY')],
    ['RotateKeyCommand', 'KeyRotated', (principal) => ({ principal })],
    ['DisableKeyCommand', 'KeyDisabled', (principal) => ({ principal, reason })],
    ['UpdatePrincipalCommand', 'PrincipalUpdated', (principal) => ({ principal, groups: ['g'], reason })],
    ['HaltCommand', 'TransitionOrdered', () => ({ reason })],
  ])('%s goes first', async (declared, type, input) => {
    expect(await firstAfterFlood(declared, input)).toBe(type);
  });

  test('what loosens the rules waits its turn', async () => {
    expect(await firstAfterFlood('LiftHaltCommand', () => ({ reason }))).toBe('ProposalSubmitted');
    expect(
      await firstAfterFlood('SetModeCommand', (principal) => ({ principal, mode: 'SHADOW', reason })),
    ).toBe('ProposalSubmitted');
  });

  test("one key's backlog does not hold up another's call", async () => {
    const before = await size(admin);
    const [, { position }] = await Promise.all([calls(agents[0]!, 500), call(agents[1]!)]);
    expect(position - before).toBeLessThan(10);
  });
});

test('each proposal counts toward its rate, and a key that is over its rate can still stop', async () => {
  const { admin, register } = await startEngine({ DOCKET_LIMIT_REQUESTS_PER_SECOND: '10' });
  const agent = await register(admin, 'agent');
  const operator = await register(admin, 'operator', ['OPERATOR']);
  expect(await calls(operator, 600)).toHaveLength(600);
  await expect(call(operator)).rejects.toMatchObject(refusal('RATE_LIMITED', '10 requests per second'));
  expect(await call(agent)).toMatchObject({ code: 'FORBIDDEN' });
  expect(await operator('SuspendCommand', { principal: 'agent', reason })).toMatchObject({ to: 'SUSPENDED' });
});

test('a key at its share of the queue leaves room for its colleagues and for other workspaces', async () => {
  const { admin, as, register } = await startEngine({ DOCKET_LIMIT_QUEUED_COMMANDS: '400' });
  const [greedy, colleague] = [await register(admin, 'greedy'), await register(admin, 'colleague')];
  const neighbour = as((await admin('CreateWorkspaceCommand', { name: 'other' })).key);
  const outcomes = await Promise.allSettled([
    ...Array.from({ length: 8 }, () => calls(greedy, 50)),
    calls(colleague, 40),
    calls(neighbour, 50),
  ]);
  expect(outcomes.map(({ status }) => status[0]).join('')).toBe('ffrrrrrrff');
  expect(outcomes[2]).toMatchObject({
    reason: refusal('RATE_LIMITED', 'share of the limit of 400 queued commands'),
  });
  expect(await calls(greedy, 100)).toHaveLength(100);
});

test('a value counts as often as it would be written', async () => {
  const { admin } = await startEngine();
  const before = await size(admin);
  const tooLarge = refusal('TOO_LARGE', '4194304 bytes');
  await expect(calls(admin, 1000, { text: 'x'.repeat(100_000) })).rejects.toMatchObject(tooLarge);
  let value: unknown = 'x';
  for (let level = 0; level < 60; level++) value = [value, value];
  await expect(admin('CreateTreeCommand', { name: 't', value })).rejects.toMatchObject(tooLarge);
  expect(await size(admin)).toBe(before);
});

describe('a revoked key', () => {
  test('is recorded only at a small rate and size', async () => {
    const { admin, register } = await startEngine();
    const agent = await register(admin, 'agent');
    await admin('RevokeCommand', { principal: 'agent', reason });
    const before = await size(admin);
    await expect(call(agent, { text: 'x'.repeat(17_000) })).rejects.toMatchObject(
      refusal('TOO_LARGE', /REVOKED.*16384 bytes/),
    );
    const tooMany = refusal('RATE_LIMITED', /REVOKED.*100 an hour/);
    await expect(calls(agent, 101)).rejects.toMatchObject(tooMany);
    await calls(agent, 99);
    expect(await call(agent)).toMatchObject({ status: 'DENIED', code: 'REVOKED' });
    await expect(call(agent)).rejects.toMatchObject(tooMany);
    expect(await size(admin)).toBe(before + 200);
  });

  test('can be disabled, and is then not recorded at all', async () => {
    const { admin, register } = await startEngine();
    const agent = await register(admin, 'agent');
    await admin('RevokeCommand', { principal: 'agent', reason });
    const before = await size(admin);
    const [queued, disabled] = await Promise.allSettled([
      call(agent),
      admin('DisableKeyCommand', { principal: 'agent', reason }),
    ]);
    expect(disabled).toMatchObject({ value: { keyDisabledAt: expect.any(String) } });
    expect(queued).toMatchObject({ reason: refusal('UNAUTHENTICATED', 'disabled') });
    await expect(call(agent)).rejects.toMatchObject(refusal('UNAUTHENTICATED', 'disabled'));
    expect(await size(admin)).toBe(before + 1);
  });
});

test('disabling keys cannot lock every admin out, and a new key ends it', async () => {
  const { admin, as, register } = await startEngine();
  const disable = (by: Send, principal: string) => by('DisableKeyCommand', { principal, reason });
  const lastAdmin = refusal('CONFLICT', 'last active admin');
  await expect(disable(admin, 'admin')).rejects.toMatchObject(lastAdmin);
  const second = await register(admin, 'second', ['ADMIN']);
  const race = await Promise.allSettled([disable(admin, 'second'), disable(second, 'admin')]);
  expect(race.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  await expect(disable(admin, 'second')).rejects.toMatchObject(refusal('CONFLICT', 'already disabled'));
  await expect(disable(admin, 'secnod')).rejects.toMatchObject(refusal('NOT_FOUND', 'secnod'));
  await expect(admin('SuspendCommand', { principal: 'admin', reason })).rejects.toMatchObject(lastAdmin);

  const { key } = await admin('RotateKeyCommand', { principal: 'second' });
  expect(await as(key)('MeQuery')).toMatchObject({ id: 'second', keyDisabledAt: undefined });
  await expect(second('MeQuery')).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
  expect((await admin('ReplayQuery')).diverged).toBe(0);
});
