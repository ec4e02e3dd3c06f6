import { rulesOfPolicy } from '@docket/kernel';
import { ruleInFull, ruleTitle } from '../src/core/sentences/policy-rules';

const tier = (terms: object) => ({ tiers: [{ name: 'pay', match: ['tool:pay'], ...terms }] });

test.each<[any, string]>([
  [tier({}), 'Tier pay: covers tool:pay; has no monitors; needs no review'],
  [
    tier({ monitors: ['a', 'b'], rule: { sources: 2 }, deadlineSeconds: 90, review: 'always' }),
    'Tier pay: covers tool:pay; is judged by a and b within 90 seconds; requires approval from 2 sources of evidence; needs a review within 1 day, every time',
  ],
  [
    tier({ monitors: ['a', 'b', 'c'], rule: { failProne: [['a', 'b'], ['c']] } }),
    'requires 1 approval from outside each group that is fooled together (a and b / c)',
  ],
  [tier({ monitors: ['a'] }), "requires every monitor's approval"],
  [
    tier({ review: 'untilMature', maturity: { tolerance: 0.07 } }),
    'fewer than 7% of its proposals are bad, with 95%',
  ],
  [
    { observer: { loops: { count: 3, withinSeconds: 60, then: 'SUSPEND' } } },
    'Stop on a loop: suspends the agent after 3 denials of the same proposal within 1 minute',
  ],
  [{ observer: { findings: { high: 'HALT' } } }, 'Stop on a high finding: halts the workspace'],
  [{ observer: { lease: { observer: 'dog', seconds: 30 } } }, 'if dog sends no heartbeat for 30 seconds'],
  [
    { trees: { books: { invariants: [{ name: 'sum', at: '', expr: 'after.n > 0' }] } } },
    'Invariant sum of the tree books: at the root, requires after.n > 0',
  ],
  [{ redact: { patterns: ['acme_\\w+'] } }, 'Secret to mask: acme_\\w+'],
])('the policy %j is put into words', (policy, words) => {
  const told = rulesOfPolicy(policy).map(
    ({ name, place, value }) => `${ruleTitle(name, place)}: ${ruleInFull(place, value)}`,
  );
  expect(told).toEqual([expect.stringContaining(words)]);
});
