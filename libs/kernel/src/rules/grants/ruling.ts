import type { Path } from '@docket/json';
import type { ConditionFailure } from '../../model/checks';
import type { Grant } from '../../model/grant-book';
import type { Rule } from './rule';

/** A rule, and the node at which its pattern matched. */
export interface Match {
  rule: Rule;
  path: Path;
}

export type Ruling =
  | { outcome: 'allowed'; grants: Grant[] }
  | { outcome: 'denied'; grant: Grant }
  /** `unmet` holds the ALLOW grants whose condition was false. */
  | { outcome: 'ungranted'; unmet: Grant[] }
  | { outcome: 'failed'; grant: Grant; failure: ConditionFailure; path: Path };

/** A DENY wins. A condition that fails never lets anything through, even beside an ALLOW that holds. */
export function weighMatches(matches: Match[], holds: (match: Match) => boolean | ConditionFailure): Ruling {
  const allowing: Grant[] = [];
  const unmet: Grant[] = [];
  let failed: Ruling | undefined;
  for (const match of matches) {
    const { grant, condition } = match.rule;
    const result = condition ? holds(match) : true;
    if (typeof result !== 'boolean')
      failed ??= { outcome: 'failed', grant, failure: result, path: match.path };
    else if (grant.effect === 'ALLOW') (result ? allowing : unmet).push(grant);
    else if (result) return { outcome: 'denied', grant };
  }
  if (failed && matches.some(({ rule }) => rule.grant.effect === 'ALLOW')) return failed;
  return allowing.length > 0 ? { outcome: 'allowed', grants: allowing } : { outcome: 'ungranted', unmet };
}
