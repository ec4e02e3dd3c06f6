import { readFileSync } from 'node:fs';
import { readDocument } from '@docket/formats';
import { card } from '@test/aap';
import { refusal, type Api } from '@test/api';
import { serve } from '@test/server';

const APPLY = `mutation ($manifest: JSON!, $dryRun: Boolean, $prune: Boolean) {
  apply(manifest: $manifest, reason: "test", dryRun: $dryRun, prune: $prune) { changes { summary } keys { key } }
}`;
const DRIFT = `query ($manifests: [JSON!]!, $partial: Boolean) {
  drift(manifests: $manifests, partial: $partial) { kind summary }
}`;
const EXAMPLE: any = readDocument('a.yaml', readFileSync('examples/bike-hire.yaml', 'utf8')).value;
const { principals, grants, policy, tests } = EXAMPLE;
const ANY_TOOL = { to: 'support', access: ['CALL'], resource: 'tool:*' };

let root: Api, admin: Api;
beforeAll(async () => ({ admin: root } = await serve('sqlite')));
beforeEach(async () => (admin = await root.newWorkspace()));

const apply = (manifest: object, more: object = {}) => admin.ask(APPLY, { manifest, ...more });

test('the schema is served with no key', async () => {
  const response = await fetch(`${root.url}/manifest.schema.json`);
  expect(await response.json()).toEqual(JSON.parse(readFileSync('manifest.schema.json', 'utf8')));
});

describe('apply', () => {
  test.each([true, false])('refuses failing tests and records nothing (dry run: %s)', async (dryRun) => {
    const size = await admin.size();
    await expect(apply({ ...EXAMPLE, grants: grants.slice(0, 3) }, { dryRun })).rejects.toMatchObject(
      refusal('BAD_INPUT', `1 of the manifest's 5 tests failed`),
    );
    expect(await admin.size()).toBe(size);
  });

  test('stores nothing of tests that pass, and shows the message of a grant', async () => {
    const { changes } = await apply(EXAMPLE);
    expect(changes.at(-1).summary).toContain('saying "Only the rider');
    expect(JSON.stringify(await admin.all('events(', 'type data content'))).not.toMatch(/R7|noor/);
  });

  test('runs tests under the rules that stay', async () => {
    await apply(EXAMPLE);
    expect((await apply({ tests })).changes).toEqual([]);
    const { id } = await admin.grant({ ...ANY_TOOL, effect: 'DENY', resource: 'tool:get_*' });
    await expect(apply(EXAMPLE)).rejects.toMatchObject(
      refusal('BAD_INPUT', `grant ${id}, which this manifest does not list`),
    );
    expect((await apply(EXAMPLE, { prune: true })).changes).toHaveLength(1);
  });

  test('lets another workspace work while its tests run', async () => {
    const steps = [{ call: 'get_rental', args: { rental: 'R7' }, result: {}, repeat: 1500 }];
    let [isDone, answers] = [false, 0];
    const applying = apply({ ...EXAMPLE, tests: [{ name: 'long', steps }] }, { dryRun: true }).finally(
      () => (isDone = true),
    );
    for (; !isDone; answers++) await root.size();
    await applying;
    expect(answers).toBeGreaterThan(3);
  });
});

describe('drift', () => {
  const expired = { ...ANY_TOOL, resource: 'tool:old', expiresAt: '2020-01-01T00:00:00Z' };
  const MANIFEST = { principals, trees: { shop: {} }, grants: [...grants, expired], policy };
  let auditor: Api;
  beforeEach(async () => {
    await apply(MANIFEST);
    auditor = await admin.register('auditor', ['AUDITOR']);
  });

  const driftFrom = async (manifests: object[], partial = false) =>
    (await auditor.ask(DRIFT, { manifests, partial })).map(({ kind, summary }: any) => `${kind} ${summary}`);
  const endGrant = async () => {
    const [{ id }] = await admin.all('grants(', 'id');
    await admin.ask(`mutation { endGrant(id: "${id}", reason: "r") { id } }`);
  };
  const support = (fields: object) => () => apply({ principals: [{ ...principals[0], ...fields }] });
  const budget = (fields: object) => () =>
    apply({ policy: { budgets: [{ ...policy.budgets[0], ...fields }] } });

  test.each([
    [
      () => admin.grant(ANY_TOOL),
      /^UNLISTED grant \d+: ALLOW CALL on tool:\* to support; issued by admin/,
      false,
    ],
    [() => admin.grant({ ...grants[1], when: 'args.amount > 0' }), /^UNLISTED grant/, true],
    [endGrant, /^MISSING grant ALLOW CALL on tool:get_rental/, true],
    [budget({ name: 'more' }), /^UNLISTED budget more/, false],
    [budget({ max: 900 }), /^CHANGED budget daily-refunds: max is 900, and should be 300$/, true],
    [() => apply({ policy: { budgets: [] } }), /^MISSING budget daily-refunds$/, true],
    [() => apply({ policy: { record: { results: true } } }), /^UNLISTED record.results: true$/, false],
    [
      support({ mode: 'SHADOW' }),
      /^CHANGED principal support: mode is "SHADOW", and should be "ENFORCE"$/,
      false,
    ],
    [support({ groups: ['vip'] }), /^CHANGED principal support: groups/, false],
    [support({ card: card() }), /^CHANGED principal support: card/, false],
    [() => apply({ principals: [{ id: 'ana', roles: ['ADMIN'] }] }), /^CHANGED principal ana: roles/, true],
    [() => admin.register('cy', ['REVIEWER'], ['leads']), /^UNLISTED principal cy/, false],
  ])('is found (%#)', async (change, line, isFoundInPart) => {
    await change();
    const found = [expect.stringMatching(line)];
    expect(await driftFrom([MANIFEST])).toEqual(found);
    expect(await driftFrom([MANIFEST], true)).toEqual(isFoundInPart ? found : []);
  });

  test('is not a stop, an order of rules or a value of a tree, and a check records nothing', async () => {
    await admin.order('suspend', 'support');
    await admin.order('halt');
    const size = await admin.size();
    const reordered = { ...policy, tiers: [...policy.tiers].reverse(), ruleMonitors: [] };
    expect(await driftFrom([{ ...MANIFEST, trees: { shop: { a: 1 } }, policy: reordered }])).toEqual([]);
    expect(await admin.size()).toBe(size);
  });

  test('is not a revoked agent, which apply, its tests and a what-if all pass over', async () => {
    await admin.order('revoke', 'support');
    expect(await driftFrom([MANIFEST])).toEqual([]);
    const principals = [{ id: 'support', roles: ['AGENT'], mode: 'SHADOW' }];
    const grants = [{ to: 'support', access: ['CALL'], resource: 'tool:ping' }];
    const manifest = { principals, grants, trees: { more: 1 } };
    const whatIf = 'query ($manifest: JSON) { replay(whatIf: { manifest: $manifest }) { diverged } }';
    expect(await admin.ask(whatIf, { manifest })).toEqual({ diverged: 0 });
    const applied = await admin.ask(
      'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "test") { changes { type } notes } }',
      { manifest: { ...manifest, tests: [{ name: 'runs', steps: [{ call: 'ping', expect: 'APPROVED' }] }] } },
    );
    expect(applied.changes).toEqual([{ type: 'TreeCreated' }]);
    expect(applied.notes).toContain('grants[0] is not issued, since support is REVOKED.');
  });

  test('takes several files together, and one alone for the whole', async () => {
    expect(await driftFrom([{ principals, policy }, { grants }])).toEqual([]);
    expect(await driftFrom([{ principals, policy }])).toHaveLength(grants.length);
    expect(await driftFrom([{ grants }], true)).toEqual([]);
    expect(await driftFrom([{ trees: { other: 1 } }], true)).toEqual(['MISSING tree other']);
  });

  test('is not reported for a file that could never be applied', async () => {
    const wrong = { grants: [{ ...grants[2], when: 'session.has("rental")' }] };
    await expect(driftFrom([MANIFEST, wrong])).rejects.toMatchObject(
      refusal('BAD_INPUT', 'no memory "rental"'),
    );
  });
});
