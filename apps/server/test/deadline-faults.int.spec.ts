import { card } from '@test/aap';
import { eventually, refusal } from '@test/api';
import { built } from '@test/built';
import { serve } from '@test/server';
import { proposal, review, tieredWorkspace } from '@test/tiers';

const { Batch } = built('libs/ledger/src/batch');

afterEach(() => jest.restoreAllMocks());

/** Stands for a defect in the kernel: in `decide`, or in an `evolve` that leaves the state half changed. */
function breakRecording(stage: string, ...types: string[]) {
  const { record } = Batch.prototype;
  jest.spyOn(Batch.prototype, 'record').mockImplementation(function (this: any, actor, payload: any) {
    if (actor !== '$server' || !types.includes(payload.type)) return record.call(this, actor, payload);
    if (stage === 'evolve') {
      record.call(this, actor, payload);
      this.isSound = false;
    }
    throw new TypeError('a defect');
  });
}

async function pastADeadline(stage: string, ...broken: string[]) {
  const server = await serve('sqlite');
  const cast = await tieredWorkspace(server.admin, { review: 'always', reviewDeadlineSeconds: 60 });
  const { id } = await cast.payer.propose({ tool: 'pay' });
  breakRecording(stage, ...broken);
  server.clock.offsetMs += 61_000;
  return { ...cast, id };
}

describe.each(['decide', 'evolve'])('a due input that throws in %s', (stage) => {
  test('halts the workspace, which can be lifted once the halt has ended the wait', async () => {
    const { admin, payer, reviewer, id } = await pastADeadline(stage, 'DeadlinePassed');
    await expect(review(reviewer, id)).rejects.toBeDefined();
    expect(await proposal(admin, id, 'status code', 10_000)).toEqual({ status: 'DENIED', code: 'HALTED' });
    expect(await admin.all('transitions(', 'to trigger')).toEqual([{ to: 'HALTED', trigger: 'fault' }]);
    await admin.order('liftHalt');
    expect((await payer.propose({ tool: 'other' })).status).toBe('APPROVED');
    expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual({
      diverged: 0,
      divergedInputs: 0,
    });
  });

  test('keeps the halt in place while it stays due, and lets administration go on', async () => {
    const { admin, clock } = await serve('sqlite');
    const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
    await admin.ask(
      'mutation ($card: JSON!) { setCard(agent: "agent", card: $card, reason: "test") { __typename } }',
      {
        card: card({}, { expires_at: new Date(Date.now() + 60_000).toISOString() }),
      },
    );
    breakRecording(stage, 'CardExpired');
    clock.offsetMs += 61_000;
    await eventually(async () =>
      expect((await admin.get('/healthz')).text).toContain('halted: a CardExpired'),
    );
    expect((await agent.propose({ tool: 'x' })).code).toBe('HALTED');
    await expect(admin.order('liftHalt')).rejects.toMatchObject(refusal('CONFLICT', 'CardExpired is due'));
    await admin.ask('mutation { removeCard(agent: "agent", reason: "test") { __typename } }');
    await admin.order('liftHalt');
    expect((await admin.get('/healthz')).text).not.toContain('halted');
  });
});

test('a workspace that cannot even be halted goes read-only', async () => {
  const { admin, payer } = await pastADeadline('decide', 'DeadlinePassed', 'TransitionOrdered');
  await eventually(async () => expect((await admin.get('/healthz')).text).toContain('read-only'));
  await expect(payer.propose({ tool: 'other' })).rejects.toMatchObject(
    refusal('UNAVAILABLE', 'neither can a halt'),
  );
});
