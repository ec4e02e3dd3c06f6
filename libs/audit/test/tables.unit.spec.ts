import { hash } from 'node:crypto';
import fc from 'fast-check';
import { problemWithSeed, TABLES, type Scope, type Table } from '../src';

const day = (number: number) => `2027-01-${String(number).padStart(2, '0')}T00:00:00.000Z`;
const SCOPE = { start: day(10), end: day(20), seed: 's', sampleSize: 3 };

function rowsOf(table: Table, steps: [day: number, type: string, data: object][], scope: Scope = SCOPE) {
  const tabulator = table.begin(scope);
  const events = steps.map(([at, type, data], position): any => ({
    position,
    time: day(at),
    type,
    actor: 'ana',
    data,
  }));
  return [...events.filter(table.reads).flatMap((event) => tabulator.add(event)), ...tabulator.finish()];
}

test('a grant is listed if it was in force for any part of the period, though no event marks its expiry', () => {
  const grant = (expires: number) => ({
    to: 'bot',
    effect: 'ALLOW',
    access: ['CALL'],
    resource: 'tool:pay',
    expiresAt: day(expires),
  });
  const rows = rowsOf(TABLES.access, [
    ...[5, 15, 20, 25].map((expires): [number, string, object] => [1, 'GrantIssued', grant(expires)]),
    [20, 'GrantIssued', grant(30)],
  ]);
  expect(rows.map(({ event, heldAtEnd, until, ending }) => [event, heldAtEnd, until, ending])).toEqual([
    [1, false, day(15), 'EXPIRED'],
    [2, true, day(20), 'EXPIRED'],
    [3, true, undefined, undefined],
  ]);
});

test('a role that the identity provider takes and gives again has a row for each stretch', () => {
  const signIn = (...roles: string[]) => ({
    principal: 'p',
    issuer: 'i',
    issuedAt: day(1),
    roles,
    groups: [],
  });
  const rows = rowsOf(TABLES.access, [
    [1, 'PersonIdentified', signIn('ADMIN', 'AUDITOR')],
    [12, 'PersonIdentified', signIn('AUDITOR')],
    [14, 'PersonIdentified', signIn('ADMIN', 'AUDITOR')],
  ]);
  expect(rows.map(({ access, from, until }) => [access, from, until])).toEqual([
    ['ADMIN', day(1), day(12)],
    ['AUDITOR', day(1), undefined],
    ['ADMIN', day(14), undefined],
  ]);
});

test('a decision belongs to the period in which it was made, and a drill to none', () => {
  const rows = rowsOf(TABLES.decisions, [
    ...Array(3).fill([9, 'ProposalSubmitted', { agent: 'bot' }]),
    [9, 'ProposalReviewed', { proposal: 0, approve: true }],
    [10, 'ProposalDecided', { proposal: 0, status: 'APPROVED' }],
    [11, 'ProposalDecided', { proposal: 1, status: 'APPROVED', drill: true }],
    [20, 'ProposalDecided', { proposal: 2, status: 'DENIED' }],
  ]);
  expect(rows).toMatchObject([{ event: 4, proposal: 0, proposedAt: day(9), agent: 'bot', reviewers: 'ana' }]);
});

test('the sample is the lowest tickets of the whole population', () => {
  const sizes = [fc.nat(60), fc.integer({ min: 1, max: 20 })] as const;
  const property = fc.property(fc.string(), ...sizes, (seed, population, sampleSize) => {
    const steps = Array.from({ length: population }, (_, index): [number, string, object][] => [
      [10, 'ProposalSubmitted', { agent: 'bot' }],
      [10, 'ProposalDecided', { proposal: 2 * index, status: 'APPROVED' }],
    ]).flat();
    const tickets = rowsOf(TABLES.decisions, steps).map(({ event }) => hash('sha256', `${seed}:${event}`));
    const drawn = rowsOf(TABLES.sample, steps, { ...SCOPE, seed, sampleSize });
    expect(drawn.map(({ ticket }) => ticket)).toEqual(tickets.sort().slice(0, sampleSize));
  });
  fc.assert(property, { seed: 1 });
});

test('a seed must be text that someone could type again', () => {
  const refused = ['', 'x'.repeat(101), ' a', 'a ', 'a  b', 'a\nb', 'a\u200bb', 'a\u00a0b', '\ud800'];
  expect(refused.filter((seed) => !problemWithSeed(seed))).toEqual([]);
  expect(['0', '=1+1', 'Prüfung 2027', '監査'].filter(problemWithSeed)).toEqual([]);
});
