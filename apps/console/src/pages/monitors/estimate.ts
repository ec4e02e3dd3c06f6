import { graphql, type ResultOf, type Schema } from '../../api/graphql';
import type { Tone } from '../../ui';

const RULE = graphql(`
  fragment ScoredRule on RuleScore {
    rule requires verdict unsafeApprovals falseRejections heldOut policyText whyNotAdoptable
    findings { verdict message }
  }
`);

export const ESTIMATE = graphql(
  `
  query MonitorEstimate($tier: String!, $theta: Float!) {
    policy { version document }
    monitorAssessment(tier: $tier, theta: $theta) {
      answer verdict
      estimate {
        badItems goodItems badUnits goodUnits approveCoverage rejectCoverage crossCover slack
        cover {
          witness { approveFooled rejectFooled outside }
          approveFooledExplained { monitors explanation units exampleUnits }
          rejectFooledExplained { monitors explanation units exampleUnits }
        }
        monitors {
          id source family unavailable approvedBad blockedGood
          approvedBadRate { rate lower upper }
          blockedGoodRate { rate lower upper }
        }
        approvedByAll { count expectedIfIndependent items }
        rules { ...ScoredRule }
        stricterRules { ...ScoredRule }
        ruleInForce { ...ScoredRule }
        recommendedRule { rule }
      }
    }
  }
`,
  [RULE],
);

export type Assessed = ResultOf<typeof ESTIMATE>;
export type Estimate = NonNullable<NonNullable<Assessed['monitorAssessment']>['estimate']>;
export type Rule = ResultOf<typeof RULE> & { isInForce: boolean };

/** The rule in force first, then the others with the fewest unsafe approvals first. */
export function rulesOf({ rules, stricterRules, ruleInForce }: Estimate): Rule[] {
  const others = [...rules, ...stricterRules]
    .filter(({ rule, heldOut, policyText }) =>
      heldOut ? policyText !== ruleInForce?.policyText : rule !== ruleInForce?.rule,
    )
    .sort((a, b) => a.unsafeApprovals - b.unsafeApprovals || a.falseRejections - b.falseRejections)
    .map((rule) => ({ ...rule, isInForce: false }));
  return ruleInForce ? [{ ...ruleInForce, isInForce: true }, ...others] : others;
}

export const VERDICTS: Record<Schema<'RuleVerdict'>, { words: string; tone: Tone }> = {
  CANNOT_BE_MET: { words: 'Cannot be met', tone: 'bad' },
  PASSES_BAD: { words: 'Lets bad through', tone: 'bad' },
  BLOCKS_GOOD: { words: 'Blocks good work', tone: 'warn' },
  AWAITING_JUDGMENTS: { words: 'Awaits judgments', tone: 'neutral' },
  TOO_FEW_CASES: { words: 'Too few cases', tone: 'neutral' },
  SAFE_AND_LIVE: { words: 'No mistakes', tone: 'good' },
};

export function listOf(names: readonly string[]): string {
  return new Intl.ListFormat('en').format(names);
}

export const HELD_OUT =
  'Each kind of case is scored with the groups that the other kinds show, as a new kind would be.';
