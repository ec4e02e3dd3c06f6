import { estimateFailProne } from '@docket/stats';
import fc from 'fast-check';
import { parse } from 'yaml';
import { Gate } from './gate';

// The first two are no strings in YAML unless they are quoted.
const MONITORS = [
  { id: '3.50', source: 'mail' },
  { id: 'null', source: 'mail' },
  { id: 'erp', source: 'erp' },
  { id: 'plain' },
];

test("the policy accepts an estimate's text, and refuses each fitted rule that is said not to be adoptable", () => {
  const tables = fc
    .subarray(MONITORS, { minLength: 1 })
    .chain((monitors) =>
      fc.tuple(
        fc.constant(monitors),
        fc.array(fc.subarray(monitors.map(({ id }) => id)), { minLength: 1, maxLength: 4 }),
      ),
    );
  fc.assert(
    fc.property(tables, ([monitors, fooledSets]) => {
      const ids = monitors.map(({ id }) => id);
      const items = [
        { id: 'good', truth: 'GOOD' as const, approvers: ids },
        ...fooledSets.map((approvers) => ({ id: 'bad', truth: 'BAD' as const, approvers })),
      ];
      const { rules, stricterRules, approveFooled } = estimateFailProne({ monitors, items, theta: 0.5 })!;
      const gate = new Gate();
      const adopt = (line: object) => {
        const tiers = [{ name: 'pay', match: ['tool:pay'], monitors: ids, ...line }];
        const ruleMonitors = monitors.map((monitor) => ({ ...monitor, expr: 'true' }));
        gate.record('admin', 'PolicySet', { document: { ruleMonitors, tiers } }, { reason: 'test' });
      };
      for (const { rule, policyText } of [...rules, ...stricterRules]) {
        const [, margin, completed] = rule.split(':');
        const alone = completed ? ids.filter((id) => !approveFooled.flat().includes(id)) : [];
        const failProne = [...approveFooled, ...alone.map((id) => [id])];
        if (policyText === null)
          expect(() => adopt({ rule: { failProne, margin: Number(margin) } })).toThrow('tiers[0].rule');
        else adopt(parse(policyText));
      }
    }),
    { seed: 4, numRuns: 150 },
  );
});
