import type { JsonObject, Path } from '@docket/json';
import type { ConditionFailure } from '../../model/checks';
import type { Grant } from '../../model/grant-book';
import type { Rule } from './rule';

/** A rule, and the node at which its pattern matched. */
export interface Match {
  rule: Rule;
  path: Path;
}

/** What the condition that stands in the way has read. It is worked out only if a denial is recorded. */
type ValuesRead = () => JsonObject | undefined;

export type Ruling =
  | { outcome: 'allowed'; grants: Grant[] }
  | { outcome: 'denied'; grant: Grant; values?: ValuesRead }
  /** `unmet` is an ALLOW whose condition was false. */
  | { outcome: 'ungranted'; unmet?: Grant; values?: ValuesRead }
  | { outcome: 'failed'; grant: Grant; failure: ConditionFailure; path: Path; values?: ValuesRead };

/** A DENY wins. A condition that fails never lets anything through, even beside an ALLOW that holds. */
export function weighMatches(
  matches: Match[],
  holds: (match: Match) => boolean | ConditionFailure,
  valuesOf: (match: Match) => JsonObject | undefined,
): Ruling {
  const allowing: Grant[] = [];
  let unmet: Match | undefined;
  let failed: Ruling | undefined;
  for (const match of matches) {
    const { grant, condition } = match.rule;
    const result = condition ? holds(match) : true;
    if (typeof result !== 'boolean')
      failed ??= {
        outcome: 'failed',
        grant,
        failure: result,
        path: match.path,
        values: () => valuesOf(match),
      };
    else if (grant.effect === 'DENY' && result)
      return { outcome: 'denied', grant, values: () => valuesOf(match) };
    else if (result) allowing.push(grant);
    else if (grant.effect === 'ALLOW' && isMoreTelling(grant, unmet?.rule.grant)) unmet = match;
  }
  if (failed && matches.some(({ rule }) => rule.grant.effect === 'ALLOW')) return failed;
  if (allowing.length > 0) return { outcome: 'allowed', grants: allowing };
  return { outcome: 'ungranted', unmet: unmet?.rule.grant, values: () => unmet && valuesOf(unmet) };
}

function isMoreTelling(grant: Grant, earlier: Grant | undefined): boolean {
  return !earlier || (earlier.message === undefined && grant.message !== undefined);
}
