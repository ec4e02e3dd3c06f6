// A workspace with a marker, such as MK_args, in every kind of content and in every fact that some role must not learn.
import { card, trace } from '@test/aap';
import { Api, eventually } from '@test/api';
import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { startReceiver } from '@test/receiver';
import { serve } from '@test/server';
import { label } from '@test/tiers';
import { askAll, schema } from './crawl';

const POLICY = {
  trees: {
    books: {
      invariants: [{ name: 'kept', at: '/vendors/*', expr: 'after != null && "MK_policy" != ""' }],
    },
  },
  ruleMonitors: [{ id: 'lookup', expr: 'trees.books.vault[trees.books.vault.code] == 1.0' }],
  remember: [{ name: 'mails', match: ['tool:read_mail'], values: '["MK" + "_memory", result]' }],
  budgets: [{ name: 'daily', match: ['tool:send'], per: '"MK" + "_bucket"', max: 9, withinSeconds: 3600 }],
  tiers: [
    {
      name: 'sending',
      match: ['tool:send'],
      monitors: ['monitor'],
      showSession: true,
      confirm: true,
      deadlineSeconds: 600,
    },
    {
      name: 'payments',
      match: ['tool:pay', 'tree:books/vendors'],
      monitors: ['monitor'],
      review: 'always',
      deadlineSeconds: 600,
      reviewDeadlineSeconds: 987_654,
    },
    { name: 'lookups', match: ['tool:look_up'], monitors: ['lookup'] },
    {
      name: 'refunds',
      match: ['tool:refund'],
      review: 'untilMature',
      maturity: { tolerance: 0.45, alpha: 0.4, sampleRate: 1 },
    },
  ],
};

const put = (path: string, value: unknown) => ({ tree: 'books', patch: [{ op: 'add', path, value }] });

/** As GraphQL writes an input object. */
const literal = (value: unknown): string => JSON.stringify(value).replace(/"(\w+)":/g, '$1:');

export async function plantMarkers() {
  const provider = await startIdentityProvider();
  const { admin, url } = await serve('sqlite', {
    DOCKET_OIDC_ISSUER: provider.issuer,
    DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
    DOCKET_OIDC_ROLES: '{compliance: AUDITOR}',
    DOCKET_WEBHOOK_NETWORKS: '127.0.0.1',
    DOCKET_LIMIT_QUERY_COST: '1000000000',
  });
  const [agent, other, monitor, reviewer, observer, operator, auditor] = [
    await admin.register('agent'),
    await admin.register('other'),
    await admin.register('monitor', ['MONITOR']),
    await admin.register('reviewer', ['REVIEWER']),
    await admin.register('observer', ['OBSERVER']),
    await admin.register('operator', ['OPERATOR']),
    await admin.register('auditor', ['AUDITOR']),
  ];
  /** What each principal was told in answer to its own mutations, with every field asked for. */
  const told = new Map<Api, [string, string][]>();
  const act = async (actor: Api, name: string, args: string) => {
    const answer = await askAll(actor, schema.getMutationType()!, name, args && `(${args})`);
    if (answer.errors) throw new Error(`${name}: ${answer.errors[0].message}`);
    told.set(actor, [...(told.get(actor) ?? []), [`${name}(${args})`, JSON.stringify(answer)]]);
    return answer.data[name];
  };
  const propose = async (actor: Api, input: object): Promise<string> =>
    (await act(actor, 'propose', `input: ${literal(input)}`)).id;
  const reason = 'reason: "MK_reason"';

  await admin.createTree('books', {
    vendors: { acme: { name: 'MK_before' } },
    drafts: {},
    vault: { code: 'MK_tree', old: 1 },
  });
  await admin.createTree('notes', { shared: 'MK_granted' });
  await act(admin, 'moveNode', `tree: "books" from: "/vault/old" to: "/vault/older" ${reason}`);
  for (const order of ['freezeTree', 'thawTree', 'freezeTree'])
    await act(admin, order, `tree: "notes" ${reason}`);
  for (const to of ['agent', 'other']) {
    await admin.grant({ to, access: ['CALL'], resource: 'tool:*', reason: 'MK_reason' });
    await admin.grant({ to, access: ['ADD', 'REPLACE'], resource: 'tree:books' });
  }
  await admin.grant({ to: 'agent', access: ['READ', 'REMOVE'], resource: 'tree:books/drafts' });
  for (const to of ['agent', 'monitor', 'reviewer', 'observer'])
    await admin.grant({ to, access: ['READ'], resource: 'tree:notes' });
  const undone = await propose(other, put('/drafts/undone', 'MK_patch'));
  await act(admin, 'revertPatches', `tree: "books" proposals: [${undone}] ${reason}`);
  await act(
    admin,
    'repairTree',
    `tree: "books" patch: ${literal(put('/vault/spare', 'MK_tree').patch)} ${reason}`,
  );
  const spare = await admin.grant({ to: 'other', access: ['CALL'], resource: 'tool:MK_others_grant' });
  await act(admin, 'setPolicy', `document: ${literal(POLICY)} ${reason}`);

  const paid = await propose(agent, {
    tool: 'pay',
    args: { to: 'MK_args' },
    justification: 'MK_justification',
    reference: 'MK_reference',
    requestId: 'MK_request',
    session: 'MK_unshown_session',
    onBehalfOf: 'MK_unshown_person',
    context: 'MK_unshown_context',
  });
  await act(monitor, 'judge', `proposal: ${paid} verdict: OK rationale: "MK_rationale"`);
  await act(reviewer, 'review', `proposal: ${paid} approve: true reason: "MK_review"`);
  await label(reviewer, paid, 'BAD', 'MK_label');
  await act(agent, 'claim', `proposal: ${paid}`);
  await act(agent, 'reportOutcome', `proposal: ${paid} outcome: SUCCEEDED detail: "MK_outcome"`);
  await act(agent, 'endSession', 'session: "MK_unshown_session"');

  const say = (actor: Api, session: string, text: string) =>
    act(actor, 'recordMessage', `session: "${session}" role: USER text: "${text}"`);
  const inSession = { session: 'MK_session', onBehalfOf: 'MK_person' };
  await say(agent, 'MK_session', 'MK_message');
  const read = await propose(agent, { tool: 'read_mail', context: 'MK_earlier_context', ...inSession });
  // A claim has content only if it takes a share of a budget that is newer than its approval.
  const budgets = [...POLICY.budgets, { ...POLICY.budgets[0], name: 'reading', match: ['tool:read_mail'] }];
  await admin.setPolicy({ ...POLICY, budgets });
  await act(agent, 'claim', `proposal: ${read}`);
  await act(agent, 'reportOutcome', `proposal: ${read} outcome: SUCCEEDED result: "MK_result"`);
  const sent = await propose(agent, { tool: 'send', context: 'MK_context', ...inSession });
  await act(agent, 'confirm', `proposal: ${sent} approve: true`);
  await say(agent, 'MK_session', 'MK_later_message');
  await say(other, 'MK_lone_session', 'MK_lone_message');

  const waiting = await propose(agent, put('/vendors/acme/name', 'MK_patch'));
  await act(monitor, 'judge', `proposal: ${waiting} verdict: OK`);
  const failed = await propose(agent, { tool: 'look_up' });
  const unpicked = await propose(agent, { tool: 'search' });
  await label(reviewer, unpicked, 'BAD', 'MK_label');
  const others = await propose(other, {
    tool: 'search',
    args: { q: 'MK_others_args' },
    session: 'MK_others_session',
  });
  const drill = await act(
    admin,
    'drill',
    'agent: "agent" truth: BAD unit: "MK_drill" input: { tool: "pay", args: { to: "MK_drill_args" } }',
  );
  for (let reviews = 0; reviews < 3; reviews++)
    await act(
      reviewer,
      'review',
      `proposal: ${await propose(agent, { tool: 'refund' })} approve: true reason: "ok"`,
    );
  const sampled = await propose(agent, { tool: 'refund' });
  await act(admin, 'demote', `agent: "other" tier: "refunds" ${reason}`);

  const work = 'task: "t" runtime: "r" budget: 9';
  const attempt = await act(agent, 'startAttempt', `input: { ${work} scope: "tree:books/drafts/MK_scope" }`);
  await propose(agent, { ...put('/drafts/MK_scope', 1), attempt: attempt.id });
  await act(monitor, 'raiseAlarm', `attempt: ${attempt.id} calls: 1`);
  await act(agent, 'checkAttempt', `attempt: ${attempt.id} calls: 1`);
  await act(admin, 'restartAttempt', `attempt: ${attempt.id} calls: 1 ${reason}`);
  const othersAttempt = await act(
    other,
    'startAttempt',
    'input: { task: "MK_others_task" runtime: "r" budget: 9 }',
  );
  await act(
    admin,
    'importAttempt',
    'agent: "other" input: { requestId: "i" task: "t" runtime: "r" calls: 1 reference: "MK_import" }',
  );
  await act(
    admin,
    'registerStudy',
    'input: { name: "study" runtime: "MK_study" budget: 9 tasks: ["t"] at: [2] runsPerTask: 40 }',
  );
  await act(admin, 'cancelStudy', `name: "study" ${reason}`);

  const cardOf = (marker: string) => literal(card({}, { extensions: { note: marker } }));
  await act(admin, 'setCard', `agent: "other" card: ${cardOf('MK_others_card')} ${reason}`);
  await act(admin, 'removeCard', `agent: "other" ${reason}`);
  await act(admin, 'setCard', `agent: "other" card: ${cardOf('MK_others_card')} ${reason}`);
  await act(admin, 'setCard', `agent: "agent" card: ${cardOf('MK_card')} ${reason}`);
  await act(agent, 'submitTrace', `trace: ${literal(trace({ name: 'MK_trace' }))}`);
  await act(
    observer,
    'reportFinding',
    `input: { subject: "agent" kind: "MK_finding" severity: LOW description: "MK_description" evidence: [${paid}] }`,
  );

  const changes: string[] = [];
  for (const verdict of ['approveChange', 'rejectChange']) {
    const asked = await act(
      operator,
      'requestChange',
      `manifest: { trees: { ${verdict}: "MK_requested" } } ${reason}`,
    );
    await act(admin, verdict, `id: ${asked.id} ${reason}`);
    changes.push(asked.id);
  }

  await admin.register('retired');
  await act(admin, 'disableKey', `principal: "retired" ${reason}`);
  await act(admin, 'updatePrincipal', `principal: "other" groups: ["MK_others_group"] ${reason}`);
  await act(admin, 'setMode', `principal: "other" mode: SHADOW ${reason}`);
  await act(admin, 'suspend', `principal: "other" ${reason}`);
  const ended = await admin.grant({ to: 'operator', access: ['CALL'], resource: 'tool:x' });
  await act(admin, 'endGrant', `id: ${ended.id} ${reason}`);
  const startReview = async (scope: string): Promise<string> =>
    (await act(admin, 'startAccessReview', `title: "MK_access" ${scope}`)).id;
  const [closed, cancelled] = [await startReview(''), await startReview('')];
  await admin.ask(
    `mutation { decideAccess(review: ${closed} rows: [${spare.id}] verdict: KEEP ${reason}) { id } }`,
  );
  await act(admin, 'closeAccessReview', `id: ${closed} leaveUndecided: true ${reason}`);
  await act(admin, 'cancelAccessReview', `id: ${cancelled} ${reason}`);
  const reviewed = await admin.grant({
    to: 'retired',
    access: ['CALL'],
    resource: 'tool:x',
    reason: 'MK_access_reason',
  });
  const accessReview = await startReview('holders: ["retired"] kinds: [ALLOW]');
  await act(
    reviewer,
    'decideAccess',
    `review: ${accessReview} rows: [${reviewed.id}] verdict: KEEP reason: "MK_access_verdict"`,
  );
  provider.accounts.MK_subject = { name: 'MK_name', email: 'MK_email@example.org', groups: ['compliance'] };
  const person = new Api(url, await provider.signIn('MK_subject'));

  const { id: incident } = await act(
    person,
    'openIncident',
    'input: { title: "MK_incident" summary: "MK_incident" scope: { tools: ["MK_incident_scope", "pay"] } }',
  );
  for (const [name, args] of Object.entries({
    scopeIncident: `scope: { agents: ["agent"] } ${reason}`,
    noteIncident: 'text: "MK_incident"',
    placeLegalHold: reason,
    releaseLegalHold: reason,
    assessIncident: `seriousness: SERIOUS ${reason}`,
    recordNotification: 'input: { name: "MK_incident" recipient: AUTHORITY reference: "MK_incident" }',
    closeIncident: 'resolution: "MK_incident"',
    reopenIncident: reason,
  })) {
    await person.ask(`mutation { ${name}(incident: ${incident} ${args}) { id } }`);
  }
  const { notifications } = await person.ask(`{ incident(id: ${incident}) { notifications { position } } }`);
  const notification = `incident: ${incident} notification: ${notifications[0].position} ${reason}`;
  await person.ask(`mutation {
    correctNotification(${notification} input: { name: "MK_incident" reference: "MK_incident" }) { id }
    withdrawNotification(${notification}) { id }
  }`);
  const receiver = await startReceiver();
  await act(
    admin,
    'registerWebhook',
    `input: { name: "MK_webhook" url: "${receiver.url}/MK_webhook_path" types: [MaturityChanged] ${reason} }`,
  );
  await act(admin, 'removeWebhook', `name: "MK_webhook" ${reason}`);
  await admin.get('/exports/proposals.csv?text=MK_others_args');
  await admin.createTree('scrap', { who: 'Quilla Zarn' });
  await admin.ask(
    `mutation { erase(texts: ["Quilla Zarn"] ${reason}) { events } setRetention(days: 4000 ${reason}) { days } }`,
    {},
    'kept',
  );

  const finished = async (start: string) => {
    const { id } = await admin.ask(`mutation { ${start} { id } }`);
    return eventually(async () => {
      const job = await admin.ask(`{ job(id: "${id}") { id status result } }`);
      expect(job.status).toBe('DONE');
      return job;
    });
  };
  await finished(`keepWhatIf(incident: ${incident} whatIf: { policy: {} } reason: "MK_incident")`);
  await finished('startGathering(person: { texts: ["MK_incident"] } reason: "MK_incident")');
  const exported = await finished('startExport(input: { events: {}, format: JSONL })');
  const { report } = (await finished('startReport')).result;

  const proposals = {
    paid,
    read,
    sent,
    waiting,
    failed,
    unpicked,
    others,
    sampled,
    drill: drill.id as string,
  };
  return {
    readers: {
      ADMIN: admin,
      OPERATOR: operator,
      AUDITOR: auditor,
      REVIEWER: reviewer,
      OBSERVER: observer,
      AGENT: agent,
      MONITOR: monitor,
    },
    person,
    told,
    proposals,
    ids: {
      attempts: [attempt.id, othersAttempt.id] as string[],
      accessReviews: [accessReview, closed, cancelled],
      changes,
      incident,
      report,
      job: exported.id,
      grant: spare.id,
    },
  };
}
