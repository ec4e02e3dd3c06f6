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
  [
    tier({
      when: 'args.n > 9',
      review: 'always',
      reviewers: { from: ['group:leads', 'ann'], count: 2 },
      confirm: true,
      message: 'No.',
    }),
    "covers tool:pay when args.n > 9; has no monitors; needs 2 reviews by the group leads or ann within 1 day, every time; needs the user's confirmation within 1 day; says “No.” when it denies",
  ],
  [
    tier({ match: [], monitors: ['a'], showSession: true }),
    "covers only what is over a budget; is judged by a within 30 seconds; requires every monitor's approval; shows monitors the session",
  ],
  [
    {
      budgets: [
        {
          name: 'daily',
          match: ['tool:pay'],
          sum: 'args.n',
          max: 1000.0005,
          per: 'user',
          withinSeconds: 86400,
          over: 'big',
        },
      ],
    },
    'Budget daily: covers tool:pay; allows args.n to add up to 1,000.0005 within 1 day; is counted apart for each user; counts calls that fail too; puts what is over it in the tier big',
  ],
  [
    {
      budgets: [
        {
          name: 'once',
          match: ['tool:pay'],
          when: 'args.n > 0',
          max: 1,
          withinSeconds: 60,
          counts: 'succeeded',
          message: 'Wait.',
        },
      ],
    },
    'covers tool:pay when args.n > 0; allows 1 proposal within 1 minute; is shared by the whole workspace; leaves out calls that fail; denies what is over it; says “Wait.”',
  ],
  [
    { remember: [{ name: 'mail', match: ['tool:read'] }] },
    'Memory mail: covers tool:read; is set when such a call is claimed',
  ],
  [
    { remember: [{ name: 'known', match: ['tool:get'], values: 'fields(result)' }] },
    'collects fields(result) when such a call succeeds',
  ],
  [
    { remember: [{ name: 'orders', match: ['tool:get'], key: 'args.id', value: 'result' }] },
    'keeps the latest result for each args.id',
  ],
  [
    { record: { results: ['tool:a'] } },
    'Results to record: keeps the results of tool:a, and of tools that a memory covers',
  ],
  [{ record: { messages: true } }, 'Messages to record: asks harnesses for all messages'],
  [{ sessions: { idleSeconds: 7200 } }, 'Idle sessions: closes a session after 2 hours without use'],
  [
    { ruleMonitors: [{ id: 'small', expr: 'true', message: 'Too much.' }] },
    'approves when true; otherwise says “Too much.”',
  ],
  [{ redact: { patterns: ['acme_\\w+'] } }, 'Secret to mask: acme_\\w+'],
])('the policy %j is put into words', (policy, words) => {
  const told = rulesOfPolicy(policy).map(
    ({ name, place, value }) => `${ruleTitle(name, place)}: ${ruleInFull(place, value)}`,
  );
  expect(told).toEqual([expect.stringContaining(words)]);
});
