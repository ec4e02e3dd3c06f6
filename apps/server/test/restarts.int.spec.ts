import { Api, eventually, refusal } from '@test/api';
import { serve, serveDemo, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';
import { reportSection } from '@test/tiers';

const ATTEMPT = 'id budget status restartOf replacedBy success studies';
const STUDY = 'name: "s", runtime: "r", budget: 20';

describeAnyStore('restarts', (kind) => {
  let server: TestServer;
  let admin: Api;
  let agent: Api;
  let monitor: Api;
  const mutate = (api: Api, field: string, key?: string) => api.ask(`mutation { ${field} }`, {}, key);
  const start = async (more = '') =>
    (await mutate(agent, `startAttempt(input: { task: "job", runtime: "r", budget: 20, ${more} }) { id }`))
      .id;
  const alarm = (id: string, key?: string) =>
    mutate(monitor, `raiseAlarm(attempt: "${id}", calls: 5, score: 0.8) { id scope }`, key);
  const check = (id: string) =>
    mutate(agent, `checkAttempt(attempt: "${id}", calls: 5) { action basis study kind }`);
  const end = (id: string, success: boolean, calls: number) =>
    mutate(
      agent,
      `endAttempt(attempt: "${id}", success: ${success}, calls: ${calls}, costUsd: 1) { ${ATTEMPT} }`,
    );

  beforeAll(async () => (server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '20' })));
  beforeEach(async () => {
    admin = await server.admin.newWorkspace();
    await admin.createTree('t', { work: { n: 0 } });
    agent = await admin.agentWith('agent', ['READ ADD REPLACE REMOVE', 'tree:t']);
    monitor = await admin.register('watcher', ['MONITOR']);
  });

  test('a study ends in a certified, clean restart that replay reproduces, and the projections agree', async () => {
    await mutate(
      admin,
      `registerStudy(input: { ${STUDY}, tasks: ["job"], at: [5], runsPerTask: 40, monitor: "watcher", threshold: 0.8 }) { name }`,
    );
    for (let run = 0; run < 40; run++) {
      if (run === 39)
        expect(await admin.ask('{ study(name: "s") { complete settled cells { at } } }')).toEqual({
          complete: false,
          settled: 39,
          cells: [],
        });
      const id = await start();
      if (run % 2 === 0) await alarm(id);
      await end(id, run % 2 === 1, run % 2 === 1 ? 3 : 20);
    }
    const cells =
      'cells { task at verdict continuation { successes trials lower upper } restart { successes trials lower upper } }';
    const study = await admin.ask(`{ study(name: "s") { ${cells} } }`);
    expect(study.cells).toMatchObject([
      {
        verdict: 'RESTART',
        continuation: { successes: 0, trials: 20 },
        restart: { successes: 20, trials: 40 },
      },
    ]);
    expect(
      await admin.ask(
        `{ restartAudit(budget: 20, at: [5], monitor: "watcher", threshold: 0.8) { ${cells} } }`,
      ),
    ).toEqual(study);

    const id = await start('scope: "tree:t/work"');
    const edit = await agent.propose({
      attempt: id,
      tree: 't',
      patch: [{ op: 'add', path: '/work/mess', value: 1 }],
    });
    expect((await alarm(id)).scope).toBeNull();
    expect(await check(id)).toEqual({ action: 'RESTART', basis: 'CERTIFIED', study: 's', kind: 'CLEAN' });
    const restart = `restartAttempt(attempt: "${id}", calls: 5, costUsd: 0.5) { ${ATTEMPT} }`;
    const replacement = await mutate(agent, restart, 'once');
    expect(replacement).toMatchObject({ budget: 15, restartOf: id, status: 'OPEN', studies: [] });
    expect(await mutate(agent, restart, 'once')).toEqual(replacement);
    await expect(mutate(agent, restart)).rejects.toMatchObject(refusal('CONFLICT', 'RESTARTED'));
    await end(replacement.id, true, 3);

    expect(await admin.treeValue('t')).toEqual({ work: { n: 0 } });
    expect(await admin.ask(`{ attempt(id: "${id}") { ${ATTEMPT} } }`)).toMatchObject({
      status: 'RESTARTED',
      replacedBy: replacement.id,
      success: null,
    });
    expect(await admin.all(`proposals(where: { attempt: "${id}" },`, 'id')).toEqual([{ id: edit.id }]);
    expect(await admin.ask('{ replay { matched diverged divergedInputs } }')).toEqual({
      matched: 1,
      diverged: 0,
      divergedInputs: 0,
    });
    expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
    expect(
      await admin.ask(
        '{ restartScorecard { controller study success { successes trials } restarts meanCalls meanCostUsd } }',
      ),
    ).toEqual([
      {
        controller: 'STUDY',
        study: 's',
        success: { successes: 20, trials: 40 },
        restarts: 0,
        meanCalls: 11.5,
        meanCostUsd: 1,
      },
      {
        controller: 'VERDICT',
        study: 's',
        success: { successes: 1, trials: 1 },
        restarts: 1,
        meanCalls: 8,
        meanCostUsd: 1.5,
      },
    ]);
    expect(
      await admin.ask(
        '{ restartEstimates(budget: 20, at: 5) { task q { trials } p { successes } monitors { monitor tau { successes } breakEven formulaGain } } }',
      ),
    ).toEqual([
      {
        task: 'job',
        q: { trials: 20 },
        p: { successes: 20 },
        monitors: [{ monitor: 'watcher', tau: { successes: 20 }, breakEven: 0, formulaGain: 0.5 }],
      },
    ]);
    expect(await admin.ask('{ restartAudit(budget: 20, at: [5]) { leftOut answer } }')).toMatchObject({
      leftOut: 2,
      answer: expect.arrayContaining([expect.stringContaining('Caution')]),
    });
    expect(await admin.all('attempts(where: { task: "job" },', 'id', 10)).toHaveLength(42);
  });

  test('a trial shows what it could detect, draws both arms, and gives the gain', async () => {
    const registered = await mutate(
      admin,
      `registerStudy(input: { ${STUDY}, monitor: "watcher", alarms: 60, kind: CONTEXT_RESET }) { detectableDifference }`,
    );
    expect(registered.detectableDifference).toBeCloseTo(0.5, 0);
    for (let run = 0; run < 60; run++) {
      await end(await start(), true, 3);
      const id = await start();
      expect(await alarm(id, id)).toEqual(await alarm(id, id));
      const isRestarted = (await check(id)).action === 'RESTART';
      await end(
        isRestarted
          ? (await mutate(agent, `restartAttempt(attempt: "${id}", calls: 5, kind: CONTEXT_RESET) { id }`)).id
          : id,
        isRestarted,
        9,
      );
    }
    expect(await admin.ask('{ study(name: "s") { alarmRate gain cells { task verdict } } }')).toEqual({
      alarmRate: 0.5,
      gain: 0.5,
      cells: [{ task: null, verdict: 'RESTART' }],
    });
    const id = await start();
    await alarm(id);
    expect(await check(id)).toEqual({
      action: 'RESTART',
      basis: 'CERTIFIED',
      study: 's',
      kind: 'CONTEXT_RESET',
    });
    expect(await admin.ask('{ replay { divergedInputs } }')).toEqual({ divergedInputs: 0 });
  });

  const play = async (runs: number, outcome: (run: number) => [success: boolean, calls: number]) => {
    for (let run = 0; run < runs; run++) {
      const [id, [success, calls]] = [await start(), outcome(run)];
      if (calls > 5) await alarm(id);
      await end(id, success, calls);
    }
  };
  const register = (name: string, size: string) =>
    mutate(
      admin,
      `registerStudy(input: { name: "${name}", runtime: "r", budget: 20, monitor: "watcher", ${size} }) { answer }`,
    );
  const runs = (count: number) => `tasks: ["job"], at: [5], runsPerTask: ${count}`;

  test('the gain of acting on a monitor counts the runs that had already ended, as the audit does', async () => {
    await play(10, (run) => (run < 6 ? [true, 3] : [false, 20]));
    const [{ monitors }] = await admin.ask(
      '{ restartEstimates(budget: 20, at: 5) { monitors { formulaGain gain chances { running } } } }',
    );
    const { policies } = await admin.ask(
      '{ restartAudit(budget: 20, at: [5], monitor: "watcher") { policies { gain } } }',
    );
    expect(monitors).toEqual([{ formulaGain: 0.6, gain: expect.closeTo(0.24), chances: { running: 0.4 } }]);
    expect(policies).toEqual([{ gain: expect.closeTo(0.24) }]);
  });

  test('a study that can give no verdict is refused, with the size that would do', async () => {
    await expect(register('s', runs(6))).rejects.toMatchObject(refusal('BAD_INPUT', 'at least 7, or 25'));
    await expect(register('s', 'tasks: ["a", "b"], at: [5, 6], runsPerTask: 8')).rejects.toMatchObject(
      refusal('BAD_INPUT', 'at least 9,'),
    );
    await expect(register('s', 'alarms: 12')).rejects.toMatchObject(refusal('BAD_INPUT', 'at least 13,'));
    await expect(register('s', 'alarms: 12, alpha: 2')).rejects.toMatchObject(refusal('BAD_INPUT', 'Alpha'));
    await expect(register('s', `${runs(50)}, alpha: 1e-300`)).rejects.toMatchObject(
      refusal('BAD_INPUT', 'at least 999,'),
    );
    await register('s', runs(7));
    await register('t', 'alarms: 13');
    await mutate(admin, 'revoke(principal: "watcher", reason: "r") { to }');
    await expect(register('u', runs(50))).rejects.toMatchObject(refusal('BAD_INPUT', 'revoked'));
  });

  test('a cancellation is on record, withdraws a verdict that it was going against, and replays', async () => {
    await register('first', runs(30));
    await play(30, (run) => (run < 20 ? [true, 3] : [false, 20]));
    await expect(register('small', runs(7))).rejects.toMatchObject(
      refusal('BAD_INPUT', 'would switch it off'),
    );
    expect((await register('second', runs(30))).answer[1]).toContain(
      'will replace the verdict to restart of first',
    );
    await play(7, () => [true, 20]);

    const cancel = (more = '') =>
      mutate(
        admin,
        `cancelStudy(name: "second", reason: "Quilla erred", ${more}) { answer cancellation { cancelledBy reason cells { continuation { successes } } } }`,
      );
    expect(await admin.ask('{ study(name: "second") { cancellingWithdraws { study task } } }')).toEqual({
      cancellingWithdraws: [{ study: 'first', task: 'job' }],
    });
    await expect(cancel('expectedWithdrawals: 0')).rejects.toMatchObject(
      refusal('CONFLICT', 'would now withdraw 1'),
    );
    expect(await cancel('expectedWithdrawals: 1')).toEqual({
      answer: [expect.stringMatching(/after 7 of 30 outcomes.*of first, which is withdrawn/)],
      cancellation: {
        cancelledBy: 'admin',
        reason: 'Quilla erred',
        cells: [{ continuation: { successes: 7 } }],
      },
    });
    await expect(cancel()).rejects.toMatchObject(refusal('CONFLICT', 'admin cancelled the study second'));

    const { answer, nodes } = await admin.ask(
      '{ studies { answer nodes { cells { verdict status changedBy } } } }',
    );
    expect(nodes[0].cells).toEqual([{ verdict: 'RESTART', status: 'WITHDRAWN', changedBy: 'second' }]);
    expect(answer[0]).toContain('No verdict in force');
    const section = await reportSection(admin, 'restarts');
    expect(section.text).toContain(answer.join(' '));
    expect(JSON.stringify(section.tables)).toMatch(/Withdrawn on cancelling second.*7 of 7/);
    await mutate(admin, 'erase(texts: ["Quilla"], reason: "Asked") { events }');
    const { cancellation } = await admin.ask('{ study(name: "second") { cancellation { reason } } }');
    expect(cancellation.reason).toMatch(/^(?!.*Quilla).* erred$/);
    expect(await admin.ask('{ replay { divergedInputs } }')).toEqual({ divergedInputs: 0 });
  });

  test("the harness learns of an operator's order when it next asks, and collects the replacement", async () => {
    const id = await start();
    const restart = (more: string) => `restartAttempt(attempt: "${id}", calls: 5, ${more}) { id }`;
    await expect(mutate(agent, restart('reason: "I want to"'))).rejects.toMatchObject(refusal('FORBIDDEN'));
    await expect(mutate(admin, restart(''))).rejects.toMatchObject(refusal('BAD_INPUT', 'reason'));
    const replacement = await mutate(admin, restart('reason: "It is looping", kind: STATE_PRESERVING'));
    expect(await check(id)).toMatchObject({ action: 'RESTART', basis: 'ORDERED', kind: 'STATE_PRESERVING' });
    expect(await mutate(agent, restart(''))).toEqual(replacement);
    await end(replacement.id, false, 1);
    expect(await admin.ask('{ restartScorecard { controller } }')).toEqual([{ controller: 'OPERATOR' }]);
  });

  test("one agent cannot see or touch another's attempt, and an attempt is no proposal", async () => {
    const [id, other] = [await start(), await admin.register('other')];
    expect([
      await other.ask(`{ attempt(id: "${id}") { id } }`),
      await other.all('attempts(', 'id'),
      await agent.ask(`{ proposal(id: "${id}") { id } }`),
    ]).toEqual([null, [], null]);
    for (const field of [
      `endAttempt(attempt: "${id}", success: false, calls: 1) { id }`,
      `propose(input: { tool: "x", attempt: "${id}" }) { id }`,
    ]) {
      await expect(mutate(other, field)).rejects.toMatchObject(refusal('NOT_FOUND'));
    }
    await expect(agent.claim(id)).rejects.toMatchObject(refusal('NOT_FOUND'));
  });

  test('a timeout fires before a late outcome, and by itself after a restart of the server', async () => {
    const own = await serve(kind);
    agent = await own.admin.register('agent');
    await mutate(
      own.admin,
      `registerStudy(input: { ${STUDY}, tasks: ["job"], at: [5], runsPerTask: 3, alpha: 0.9, attemptTimeoutSeconds: 600 }) { name }`,
    );
    await end(await start(), true, 1);
    const late = await start();
    own.clock.offsetMs += 601_000;
    await expect(end(late, true, 1)).rejects.toMatchObject(refusal('CONFLICT', 'TIMED_OUT'));
    const forgotten = await start();
    await own.stop();

    const again = await serve(own.storage);
    again.clock.offsetMs = 1_300_000;
    await eventually(async () =>
      expect(await again.admin.ask('{ study(name: "s") { complete } }')).toEqual({ complete: true }),
    );
    expect(await again.admin.ask(`{ attempt(id: "${forgotten}") { status success } }`)).toEqual({
      status: 'TIMED_OUT',
      success: false,
    });
    expect(await again.admin.ask('{ replay { divergedInputs } }')).toEqual({ divergedInputs: 0 });
  });
});

test("the demo's study certifies a restart on one task and continuing on the other", async () => {
  const { url, demoKey } = await serveDemo();
  const { data } = await new Api(url, demoKey).send(
    '{ studies { nodes { cells { verdict } } } restartScorecard { controller restarts } tree(name: "scratch") { value } }',
  );
  expect(data.studies.nodes).toEqual([{ cells: [{ verdict: 'RESTART' }, { verdict: 'CONTINUE' }] }]);
  expect(
    data.restartScorecard.find(({ controller }: any) => controller === 'VERDICT').restarts,
  ).toBeGreaterThan(0);
  expect(data.tree.value).toEqual({});
});

test('open attempts are limited for each agent', async () => {
  const { admin } = await serve('sqlite', { DOCKET_LIMIT_OPEN_ATTEMPTS: '1' });
  const start = () =>
    admin.ask('mutation { startAttempt(input: { task: "t", runtime: "r", budget: 2 }) { id } }');
  const { id } = await start();
  await expect(start()).rejects.toMatchObject(refusal('RATE_LIMITED', '1 open attempts'));
  await admin.ask(`mutation { endAttempt(attempt: "${id}", success: true, calls: 1) { id } }`);
  await start();
});
