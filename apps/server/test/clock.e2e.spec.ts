import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { card, trace } from '@test/aap';
import { environmentOf } from '@test/agents';
import { eventually, refusal, type Api } from '@test/api';
import { runDocket } from '@test/process';
import { serve, type TestServer } from '@test/server';
import { describeWithPostgres, scratchFolder } from '@test/stores';
import { judge, proposal, registerMonitor, review } from '@test/tiers';

const [MINUTE, DAY] = [60_000, 86_400_000];
const YEAR = 365 * DAY;
const BEHIND = refusal('UNAVAILABLE', /clock is \d+ \w+ behind the ledger/);
const CORRECT = `mutation { correctClock(reason: "It jumped") {
  position offset firstPosition reissued { id } lapsed { id } } }`;

let server: TestServer;
beforeAll(async () => (server = await serve('sqlite')));
afterEach(() => (server.clock.offsetMs = 0));

const dateIn = (ms: number) => new Date(Date.now() + ms).toISOString();
const near = (date: string, ms: number) =>
  expect(Math.abs(Date.parse(date) - Date.now() - ms)).toBeLessThan(5 * MINUTE);
const deny = (admin: Api, tool: string, ms: number, to = 'agent') =>
  admin.grant({ to, effect: 'DENY', access: ['CALL'], resource: `tool:${tool}`, expiresAt: dateIn(ms) });
const codeOf = async (agent: Api, tool: string) => (await agent.propose({ tool })).code;

async function workspace(policy?: object) {
  const admin = await server.admin.newWorkspace();
  await admin.createTree('t', { drafts: {} });
  const agent = await admin.agentWith('agent', ['CALL', 'tool:*'], ['READ ADD REPLACE REMOVE', 'tree:t']);
  if (policy) await admin.setPolicy(policy);
  return { admin, agent };
}

/** The clock is ahead for this work alone. */
async function ahead<T>(ms: number, work: () => Promise<T>, { clock } = server) {
  clock.offsetMs += ms;
  const result = await work();
  clock.offsetMs -= ms;
  return result;
}

async function expectSound(admin: Api) {
  const times = (await admin.all('events(', 'time')).map(({ time }) => time);
  expect(times).toEqual(times.toSorted());
  expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual({
    diverged: 0,
    divergedInputs: 0,
  });
}

test('while the clock is behind, nothing is approved or claimed, and stops and administration work', async () => {
  const { admin, agent } = await workspace();
  const monitor = await registerMonitor(admin, 'monitor');
  const tiers = [
    { name: 'reviewed', match: ['tool:wire'], review: 'always' },
    { name: 'judged', match: ['tool:pay'], monitors: ['monitor'] },
  ];
  await admin.setPolicy({ tiers });
  const shadow = await admin.agentWith('shadow');
  await admin.ask('mutation { setMode(principal: "shadow", mode: SHADOW, reason: "r") { id } }');
  const claim = (id: string) => agent.ask(`mutation { claim(proposal: "${id}") { id } }`, {}, `claim-${id}`);
  const patch = [{ op: 'add', path: '/drafts/a', value: 1 }];
  const made = await ahead(YEAR, async () => {
    const [open, claimed, wire, pay] = await Promise.all(
      ['look', 'look', 'wire', 'pay'].map(async (tool) => (await agent.propose({ tool })).id),
    );
    await claim(claimed);
    const { id: attempt } = await agent.ask(
      'mutation { startAttempt(input: { task: "a", runtime: "v1", budget: 9, scope: "tree:t/drafts" }) { id } }',
    );
    await agent.propose({ tree: 't', patch, attempt });
    return { open, claimed, wire, pay, attempt, shadowed: (await shadow.propose({ tool: 'look' })).id };
  });

  const size = await admin.size();
  for (const permit of [
    () => agent.propose({ tool: 'look' }),
    () => agent.propose({ tree: 't', patch }),
    () => shadow.propose({ tool: 'look' }),
    () => shadow.claim(made.shadowed),
    () => claim(made.open),
    () => claim(made.claimed),
    () => review(admin, made.wire),
    () => judge(monitor, made.pay),
    () => admin.ask(`mutation { restartAttempt(attempt: "${made.attempt}", calls: 1, reason: "r") { id } }`),
    () => agent.treeValue('t'),
    () => deny(admin, 'pay', 30 * DAY),
    () => admin.ask('mutation { applyRetention(days: 30, dryRun: true) { events } }'),
  ])
    await expect(permit()).rejects.toMatchObject(BEHIND);
  expect(await admin.size()).toBe(size);

  const { name } = await admin.ask('{ workspace { name } }');
  expect(await (await fetch(`${server.url}/healthz`)).json()).toEqual({
    status: 'degraded',
    problems: [{ kind: 'clock' }],
  });
  expect((await server.admin.get('/metrics')).text).toMatch(
    new RegExp(`^docket_clock_behind_seconds\\{workspace="${name}"\\} 315\\d{5}\\b`, 'm'),
  );

  expect(await review(admin, made.wire, false)).toMatchObject({ code: 'REVIEW' });
  await agent.ask(`mutation { reportOutcome(proposal: "${made.claimed}", outcome: SUCCEEDED) { id } }`);
  await admin.order('suspend', 'shadow');
  await admin.register('newcomer');

  await expect(agent.ask(CORRECT)).rejects.toMatchObject(refusal('FORBIDDEN'));
  await admin.ask(CORRECT);
  await expect(claim(made.open)).rejects.toMatchObject(refusal('CONFLICT', 'before the clock was corrected'));
  await judge(monitor, made.pay);
  await claim(made.pay);
  await expectSound(admin);
});

test("a week's downtime, or a clock that is under a minute behind, needs no action", async () => {
  const { admin, agent } = await workspace();
  server.clock.offsetMs = 7 * DAY;
  await ahead(59_000, () => codeOf(agent, 'look'));
  await agent.claim((await agent.propose({ tool: 'look' })).id);
  await expect(admin.ask(CORRECT)).rejects.toMatchObject(refusal('CONFLICT', 'nothing to correct'));

  await ahead(3 * MINUTE, () => codeOf(agent, 'look'));
  await expect(codeOf(agent, 'look')).rejects.toMatchObject(BEHIND);
  server.clock.offsetMs += 2 * MINUTE;
  expect(await codeOf(agent, 'look')).toBeNull();
});

test('a correction brings back each DENY that expired early, until its own date, and names the ALLOWs', async () => {
  const { admin, agent } = await workspace();
  const [month, ended] = [await deny(admin, 'month', 30 * DAY), await deny(admin, 'ended', 30 * DAY)];
  await deny(admin, 'lasting', 400 * DAY);
  await admin.ask(`mutation { endGrant(id: "${ended.id}", reason: "r") { id } }`);
  const allow = await admin.grant({
    to: 'agent',
    access: ['CALL'],
    resource: 'tool:x',
    expiresAt: dateIn(DAY),
  });
  const misdated = await ahead(YEAR, () => agent.propose({ tool: 'look' }));

  const result = await admin.ask(CORRECT, {}, 'once');
  expect(result).toMatchObject({
    offset: '365 days',
    firstPosition: Number(misdated.id),
    reissued: [{ id: month.id }],
    lapsed: [{ id: allow.id }],
  });
  expect(await admin.ask(CORRECT, {}, 'once')).toEqual(result);
  await deny(admin, 'week', 7 * DAY);
  const denied = async () => {
    const tools = ['ended', 'week', 'month', 'lasting'];
    const codes = await Promise.all(tools.map((tool) => codeOf(agent, tool)));
    return tools.filter((_, index) => codes[index] === 'FORBIDDEN');
  };
  expect(await denied()).toEqual(['week', 'month', 'lasting']);

  await ahead(100 * DAY, denied);
  expect((await admin.ask(CORRECT)).reissued).toHaveLength(2);
  for (const [days, tools] of [
    [6, ['week', 'month', 'lasting']],
    [29, ['month', 'lasting']],
    [399, ['lasting']],
    [401, []],
  ] as const) {
    server.clock.offsetMs = days * DAY;
    expect(await denied()).toEqual(tools);
  }
  await expectSound(admin);
});

test('a reviewer whose DENY of READ seems to have expired is not shown the patch', async () => {
  const { admin, agent } = await workspace();
  const reviewer = await admin.register('reviewer', ['REVIEWER']);
  const terms = { to: 'reviewer', effect: 'DENY', access: ['READ'], resource: 'tree:t/drafts' };
  await admin.grant({ ...terms, expiresAt: dateIn(30 * DAY) });
  const { id } = await agent.propose({
    tree: 't',
    patch: [{ op: 'add', path: '/drafts/a', value: 'private' }],
  });
  await ahead(YEAR, () => codeOf(agent, 'any'));
  const seen = () => reviewer.ask(`{ proposal(id: "${id}") { hidden patch } }`);
  expect(await seen()).toEqual({ hidden: true, patch: null });
  await admin.ask(CORRECT);
  expect(await seen()).toEqual({ hidden: true, patch: null });
});

test('a DENY that cannot be issued again halts the workspace', async () => {
  const { admin, agent } = await workspace();
  await admin.register('temp', ['AGENT'], ['temps']);
  const { id } = await deny(admin, 'pay', DAY, 'group:temps');
  await ahead(YEAR, () =>
    admin.ask('mutation { updatePrincipal(principal: "temp", groups: [], reason: "r") { id } }'),
  );
  const { stdout } = await runDocket(['correct-clock', '--reason', 'It jumped'], environmentOf(admin));
  expect(stdout).toMatch(new RegExp(`stays ended: grant ${id}: DENY[^]*HALTED`));
  expect(await codeOf(agent, 'look')).toBe('HALTED');
  expect((await runDocket(['clock'], environmentOf(admin))).stdout).toContain(
    '365 days ahead of the calendar',
  );
});

test('under an offset, deadlines and leases run, and are given by the calendar', async () => {
  const { admin, agent } = await workspace();
  const watchdog = await admin.register('watchdog', ['OBSERVER']);
  await ahead(YEAR, () => codeOf(agent, 'look'));
  await admin.ask(CORRECT);
  await admin.setPolicy({
    tiers: [{ name: 'reviewed', match: ['tool:wire'], review: 'always', reviewDeadlineSeconds: 3600 }],
    observer: { lease: { observer: 'watchdog', seconds: 7200 } },
  });
  const { id, deadline } = await agent.propose({ tool: 'wire' }, 'id deadline');
  near(deadline, 60 * MINUTE);
  near((await admin.ask('{ reviewQueue { nodes { deadline } } }')).nodes[0].deadline, 60 * MINUTE);
  near(await watchdog.ask('mutation { heartbeat }'), 120 * MINUTE);

  server.clock.offsetMs = 61 * MINUTE;
  await eventually(async () => expect(await proposal(admin, id)).toMatchObject({ code: 'DEADLINE' }));
  expect(await codeOf(agent, 'look')).toBeNull();
  server.clock.offsetMs = 121 * MINUTE;
  expect(await codeOf(agent, 'look')).toBe('HALTED');
  await expectSound(admin);
});

test('cards, traces and searches go by the calendar', async () => {
  const { admin, agent } = await workspace();
  await admin.ask(
    'mutation ($card: JSON!) { setCard(agent: "agent", card: $card, reason: "r") { position } }',
    {
      card: card({}, { expires_at: dateIn(30 * DAY) }),
    },
  );
  expect(await ahead(YEAR, () => codeOf(agent, 'order'))).toBe('SUSPENDED');
  await admin.ask(CORRECT);
  await admin.order('resume', 'agent');

  server.clock.offsetMs = 10 * MINUTE;
  const { id, time } = await agent.propose({ tool: 'order', args: {} }, 'id time');
  await agent.claim(id);
  const submit = (ms: number) =>
    agent.ask('mutation ($trace: JSON!) { submitTrace(trace: $trace) { verified } }', {
      trace: trace({}, { timestamp: dateIn(ms) }),
    });
  await expect(submit(DAY)).rejects.toMatchObject(refusal('BAD_INPUT', 'lies in the future'));
  expect(await submit(10 * MINUTE)).toEqual({ verified: true });

  const found = (where: string) => admin.all(`proposals(where: { ${where} },`, 'id');
  expect(await found(`since: "${dateIn(5 * MINUTE)}", until: "${dateIn(DAY)}"`)).toEqual([{ id }]);
  expect(await found(`since: "${time}"`)).toEqual([{ id }]);
  expect(await found(`since: "${dateIn(DAY)}"`)).toEqual([]);

  server.clock.offsetMs = 31 * DAY;
  expect(await codeOf(agent, 'order')).toBe('SUSPENDED');
  await expectSound(admin);
});

test("an incident's deadline is neither put off nor missed, and a report counts no leap as age", async () => {
  const { admin } = await workspace();
  const assessed = async () => {
    const { id } = await admin.ask(
      'mutation { openIncident(input: { title: "t", scope: { agents: ["agent"] } }) { id } }',
    );
    await admin.ask(
      `mutation { assessIncident(incident: "${id}", seriousness: SERIOUS, reason: "r") { id } }`,
    );
    return id;
  };
  const ids = [await assessed(), await ahead(YEAR, assessed)];
  await admin.ask(CORRECT);
  ids.push(await assessed());
  for (const id of ids) {
    const incident = await admin.ask(`{ incident(id: "${id}") { openedAt dueAt notificationStatus } }`);
    expect(incident.notificationStatus).toBe('DUE');
    near(incident.openedAt, 0);
    near(incident.dueAt, 15 * DAY);
    const notify = `mutation { recordNotification(incident: "${id}", input: { name: "n", recipient: AUTHORITY }) { notificationStatus } }`;
    expect(await admin.ask(notify)).toEqual({ notificationStatus: 'IN_TIME' });
  }

  const { id: job } = await admin.ask('mutation { startReport { id } }');
  const report = await eventually(
    async () => (await admin.ask(`{ job(id: "${job}") { result } }`)).result.report,
  );
  const { sections } = await admin.ask(`{ report(id: "${report}") { sections { figures { key value } } } }`);
  const figures = new Map<string, number>(
    sections.flatMap((each: any) => each.figures).map(({ key, value }: any) => [key, value]),
  );
  expect(figures.get('ledger/ageMs')).toBeLessThan(DAY);
  expect(figures.get('ledger/clockCorrections')).toBe(1);
  await expectSound(admin);
});

test('retention drops nothing because of a jump, and goes on by the calendar', async () => {
  const own = await serve('sqlite');
  const { admin, clock } = own;
  const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
  const { id } = await agent.propose({ tool: 'mail', args: { to: 'ada' } });
  await admin.ask('mutation { setRetention(days: 200, reason: "r") { days } }');
  const args = async () => (await proposal(admin, id, 'args')).args;
  const hasSweptAt = (ms: number) =>
    eventually(() =>
      expect(readFileSync(join(own.storage.folder, 'clock.readings'), 'utf8')).toContain(
        `\n${dateIn(ms).slice(0, 4)}`,
      ),
    );

  await ahead(
    5 * YEAR,
    () =>
      codeOf(agent, 'look')
        .then(() => hasSweptAt(5 * YEAR))
        .then(() => sleep(300)),
    own,
  );
  await admin.ask(CORRECT);
  expect(await admin.ask('mutation { applyRetention { events } }')).toEqual({ events: 0 });
  expect(await args()).toEqual({ to: 'ada' });

  // On a ledger that records nothing more.
  clock.offsetMs = 2 * YEAR;
  await hasSweptAt(2 * YEAR);
  clock.offsetMs += 2 * DAY;
  await eventually(async () => expect(await args()).toBeNull());
});

describeWithPostgres('with two servers', () => {
  test('only the one that is behind refuses, and a correction holds on both, after a restart, and in evidence', async () => {
    const first = await serve('postgres');
    const second = await serve(first.storage);
    const agent = await first.admin.agentWith('agent', ['CALL', 'tool:*']);
    await deny(first.admin, 'pay', 30 * DAY);
    first.clock.offsetMs = YEAR;
    expect(await codeOf(agent, 'look')).toBeNull();
    await expect(codeOf(agent.at(second.url), 'look')).rejects.toMatchObject(BEHIND);

    first.clock.offsetMs = 0;
    await second.admin.ask(CORRECT);
    await second.stop();
    const third = await serve(first.storage);
    for (const each of [agent, agent.at(third.url)])
      expect([await codeOf(each, 'look'), await codeOf(each, 'pay')]).toEqual([null, 'FORBIDDEN']);

    const file = join(scratchFolder(), 'evidence.jsonl');
    writeFileSync(file, (await third.admin.get('/evidence')).text);
    const { verifierKey } = await third.admin.ask('{ checkpoint { verifierKey } }');
    const { status, stdout } = await runDocket(['verify', file, '--key', verifierKey, '--replay', '--json']);
    expect([status, JSON.parse(stdout).replay.matched]).toEqual([0, 5]);
  });
});
