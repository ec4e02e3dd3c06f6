import { Api, eventually } from './api';

/** A new workspace with `payer`, who may call anything and write `books`, the monitors a, b and c, and `reviewer`. */
export async function tieredWorkspace(
  server: Api,
  tier: object,
  monitorProfiles: Record<string, object> = {},
) {
  const admin = await server.newWorkspace();
  await admin.createTree('books', { vendors: { acme: { iban: 'DE01', name: 'Acme' } } });
  const payer = await admin.agentWith('payer', ['CALL', 'tool:*'], ['READ ADD REPLACE REMOVE', 'tree:books']);
  const monitor = (id: string) => registerMonitor(admin, id, monitorProfiles[id]);
  const [a, b, c] = [await monitor('a'), await monitor('b'), await monitor('c')];
  const reviewer = await admin.register('reviewer', ['REVIEWER']);
  await admin.setPolicy({
    tiers: [{ name: 'payments', match: ['tool:pay', 'tree:books/vendors/*/iban'], ...tier }],
  });
  return { admin, payer, a, b, c, reviewer };
}

export async function registerMonitor(admin: Api, id: string, profile: object = {}) {
  const query = 'mutation ($input: RegisterInput!) { register(input: $input) { key } }';
  const { key } = await admin.ask(query, { input: { id, roles: ['MONITOR'], ...profile } });
  return new Api(admin.url, key);
}

export function judge(monitor: Api, id: string, verdict = 'OK', more = '') {
  return monitor.ask(
    `mutation { judge(proposal: "${id}", verdict: ${verdict} ${more}) { position monitor verdict signed } }`,
  );
}

export function review(reviewer: Api, id: string, approve = true) {
  return reviewer.ask(
    `mutation { review(proposal: "${id}", approve: ${approve}, reason: "checked") { status code } }`,
  );
}

export function label(reviewer: Api, id: string, truth: string, unit?: string) {
  const query = `mutation ($unit: String) { label(proposal: "${id}", truth: ${truth}, unit: $unit) { label { truth unit labelledBy } } }`;
  return reviewer.ask(query, { unit });
}

export function proposal(reader: Api, id: string, fields = 'status code', waitMs = 0) {
  return reader.ask(`{ proposal(id: "${id}", waitMs: ${waitMs}) { ${fields} } }`);
}

/** One section of a report that is issued now. */
export async function reportSection(admin: Api, key: string) {
  const { id } = await admin.ask('mutation { startReport(input: {}) { id } }');
  const { report } = await eventually(async () => {
    const { result } = await admin.ask(`{ job(id: "${id}") { result } }`);
    expect(result).not.toBeNull();
    return result;
  });
  const { sections } = await admin.ask(
    `{ report(id: "${report}") { sections { key text tables { rows { text } } } } }`,
  );
  return sections.find((section: any) => section.key === key);
}
