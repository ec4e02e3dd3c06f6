import { eventually, refusal, type Api } from '@test/api';
import { serve } from '@test/server';
import { describeAnyStore, describeWithPostgres, Storage } from '@test/stores';

const LEASE = { lease: { observer: 'watchdog', seconds: 600 } };
const EVIDENCE = 'evidenceEvents { nodes { type } }';

const heartbeat = (observer: Api) => observer.ask('mutation { heartbeat }');
const report = (observer: Api, input: object, fields = 'position', idempotencyKey?: string) =>
  observer.ask(
    `mutation ($input: FindingInput!) { reportFinding(input: $input) { ${fields} } }`,
    { input: { kind: 'odd', description: 'It looks odd', ...input } },
    idempotencyKey,
  );
const types = ({ evidenceEvents }: any) => evidenceEvents.nodes.map(({ type }: any) => type);

async function cast(admin: Api, observer: object) {
  const [agent, watchdog] = [
    await admin.agentWith('agent', ['CALL', 'tool:ok']),
    await admin.register('watchdog', ['OBSERVER']),
  ];
  await admin.setPolicy({ observer });
  return { agent, watchdog };
}

describeAnyStore('the observer', (kind) => {
  test('halts the workspace when it falls silent, with no request to prompt it', async () => {
    const { admin, clock } = await serve(kind);
    const { agent, watchdog } = await cast(admin, LEASE);
    clock.offsetMs += 500_000;
    const expiresAt = await heartbeat(watchdog);
    expect(await admin.ask('{ lease { observer expiresAt } }')).toEqual({ observer: 'watchdog', expiresAt });
    clock.offsetMs += 500_000;
    const approved = await agent.propose({ tool: 'ok' });
    expect(approved.status).toBe('APPROVED');

    clock.offsetMs += 101_000;
    await eventually(async () => expect((await agent.ask('{ me { standing } }')).standing).toBe('HALTED'));
    await heartbeat(watchdog);
    await expect(agent.claim(approved.id)).rejects.toMatchObject(refusal('FORBIDDEN', 'HALTED'));
    const [halt] = await watchdog.all('transitions(', `subject trigger ${EVIDENCE}`);
    expect([halt.subject, halt.trigger, types(halt)]).toEqual([
      '$workspace',
      'lease',
      ['HeartbeatSent', 'LeaseExpired'],
    ]);
    await admin.order('liftHalt');
    expect((await agent.propose({ tool: 'ok' })).status).toBe('APPROVED');
    expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual({
      diverged: 0,
      divergedInputs: 0,
    });
  });

  test('keeps its lease and its counts across a restart', async () => {
    const first = await serve(kind);
    const { agent } = await cast(first.admin, {
      ...LEASE,
      loops: { count: 2, withinSeconds: 600, then: 'SUSPEND' },
    });
    await agent.propose({ tool: 'no' });
    await first.stop();

    const second = await serve(first.storage);
    await agent.at(second.url).propose({ tool: 'no' });
    expect((await agent.at(second.url).propose({ tool: 'ok' })).code).toBe('SUSPENDED');
    await second.stop();

    const third = await serve(first.storage);
    third.clock.offsetMs += 601_000;
    expect((await agent.at(third.url).propose({ tool: 'ok' })).code).toBe('HALTED');
  });

  test('lists findings and transitions, by page and by filter, with their evidence', async () => {
    const { admin } = await serve(kind);
    const { agent, watchdog } = await cast(admin, { findings: { high: 'SUSPEND' } });
    const { position } = await agent.propose({ tool: 'ok' });
    for (const kind of ['a', 'b', 'a']) await report(watchdog, { kind, severity: 'LOW' });
    const grave = { subject: 'agent', severity: 'HIGH', evidence: [position] };
    const found = await report(watchdog, grave, `position transition { to trigger } ${EVIDENCE}`, 'once');
    expect([found.transition, types(found)]).toEqual([
      { to: 'SUSPENDED', trigger: 'finding' },
      ['ProposalSubmitted', 'FindingReported'],
    ]);
    await admin.order('resume', 'agent');
    expect(await report(watchdog, grave, 'position', 'once')).toEqual({ position: found.position });

    expect(await admin.all('findings(where: { kind: "a", subject: "$workspace" },', 'kind', 1)).toHaveLength(
      2,
    );
    const graveOnes = (reader: Api) =>
      reader.all('findings(where: { severity: HIGH },', 'source reportedBy description');
    const listed = { source: 'OBSERVER', reportedBy: 'watchdog', description: 'It looks odd' };
    expect(await graveOnes(admin)).toEqual([listed]);
    expect(await graveOnes(await admin.register('other', ['OBSERVER']))).toEqual([
      { ...listed, description: null },
    ]);
    expect(await admin.all('transitions(where: { subject: "agent" },', 'to', 1)).toEqual([
      { to: 'SUSPENDED' },
      { to: 'ACTIVE' },
    ]);
    expect(
      await admin.all(
        'transitions(where: { trigger: "operator" },',
        'evidenceEvents { nodes { content } }',
        5,
      ),
    ).toEqual([{ evidenceEvents: { nodes: [{ content: { reason: 'test' } }] } }]);
  });
});

describeWithPostgres('two servers', () => {
  test('share the counts and the lease, and halt once', async () => {
    const storage = await Storage.create('postgres');
    const [one, two] = [await serve(storage), await serve(storage)];
    const { agent } = await cast(one.admin, {
      ...LEASE,
      denials: { count: 2, withinSeconds: 600, then: 'REVOKE' },
    });
    for (const { url } of [one, two]) await agent.at(url).propose({ tool: 'no' });
    expect((await agent.propose({ tool: 'ok' })).code).toBe('REVOKED');
    for (const { clock } of [one, two]) clock.offsetMs += 601_000;
    await Promise.all([one, two].map(({ admin }) => admin.propose({ tool: 'ok' })));
    expect(await two.admin.all('transitions(', 'trigger')).toEqual([
      { trigger: 'denials' },
      { trigger: 'lease' },
    ]);
  });
});

test('a retried requestId is no loop, and a loop stops the rest of its own batch', async () => {
  const { admin } = await serve('sqlite');
  const { agent } = await cast(admin, { loops: { count: 3, withinSeconds: 600, then: 'SUSPEND' } });
  const inputs = [...[1, 1, 1, 1, 2, 3].map((id) => ({ tool: 'no', requestId: `r${id}` })), { tool: 'ok' }];
  const results = await agent.ask(
    'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { code } } }',
    { inputs },
  );
  expect(results.map(({ proposal }: any) => proposal.code)).toEqual([
    ...Array(6).fill('FORBIDDEN'),
    'SUSPENDED',
  ]);
});

test('a heartbeat and a finding that halts pass a full queue and a spent rate limit; other reports do not', async () => {
  const setUp = await serve('sqlite');
  const { watchdog: unmoved } = await cast(setUp.admin, { ...LEASE, findings: { critical: 'HALT' } });
  await setUp.stop();

  const limited = await serve(setUp.storage, { DOCKET_LIMIT_REQUESTS_PER_SECOND: '1' });
  const flood = Array.from({ length: 20 }, (_, n) => `f${n}: reportFinding(input: $low) { position }`).join(
    ' ',
  );
  const { errors } = await unmoved.at(limited.url).send(`mutation ($low: FindingInput!) { ${flood} }`, {
    low: { kind: 'odd', severity: 'LOW', description: 'd' },
  });
  expect(errors[0].extensions.code).toBe('RATE_LIMITED');
  for (let beat = 0; beat < 3; beat++) await heartbeat(unmoved.at(limited.url));
  expect(await report(unmoved.at(limited.url), { severity: 'CRITICAL' }, 'transition { to }')).toEqual({
    transition: { to: 'HALTED' },
  });
  await limited.admin.order('liftHalt');
  await limited.stop();

  // With room for one command, the rest of a batch of proposals fills the queue and is turned away.
  const queued = await serve(setUp.storage, { DOCKET_LIMIT_QUEUED_COMMANDS: '1' });
  const watchdog = unmoved.at(queued.url);
  let isLoaded = true;
  const load = async () => {
    while (isLoaded)
      await queued.admin.send(
        'mutation { proposeMany(inputs: [{ tool: "a" }, { tool: "b" }]) { repeated } }',
      );
  };
  const clients = Array.from({ length: 8 }, load);
  try {
    for (let beat = 0; beat < 20; beat++) await heartbeat(watchdog);
    await report(watchdog, { severity: 'CRITICAL' });
  } finally {
    isLoaded = false;
    await Promise.all(clients);
  }
  expect(await queued.admin.all('transitions(where: { to: HALTED },', 'trigger')).toHaveLength(2);
});

test('a BAD label on a proposal that was not picked is a finding, and fires no rule', async () => {
  const { admin } = await serve('sqlite');
  const { agent } = await cast(admin, { findings: { low: 'HALT' } });
  const { id } = await agent.propose({ tool: 'ok' });
  await admin.ask(`mutation { label(proposal: "${id}", truth: BAD) { id } }`);
  const [found, ...more] = await admin.all(
    'findings(',
    `subject source kind severity reportedBy ${EVIDENCE}`,
    10,
  );
  expect(found).toMatchObject({ subject: 'agent', source: 'LABEL', severity: 'HIGH', reportedBy: 'admin' });
  expect([types(found), more]).toEqual([['ProposalSubmitted', 'ProposalLabelled'], []]);
  expect(await admin.all('transitions(', 'to')).toEqual([]);
});
