// The budgets of a what-if, and which of them history has already counted.
import { Refusal } from '@docket/events';
import type { Json } from '@docket/json';
import { GateContext } from '../../gate/context/context';
import { Denial } from '../../gate/context/denial';
import type { Passed } from '../../gate/gate';
import { policyOf, type PolicyDocument } from '../../gate/policy';
import { budgetTermsOf, shareIn, type Budget } from '../../gate/stages/budgets';
import { applyPatch } from '../../gate/stages/patch';
import { checkShape } from '../../gate/stages/shape';
import type { Submitted } from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { CLAIM_WINDOW_MS } from '../../model/time';

export type WrittenBudget = NonNullable<PolicyDocument['budgets']>[number];
export type Shares = Passed['shares'];

export function budgetsIn(document: Json | undefined): WrittenBudget[] {
  return (document as PolicyDocument | undefined)?.budgets ?? [];
}

/** The recorded budget that counts all that this one does, and no more. Its limit may differ. */
export function counterpartOf(own: WrittenBudget, { policy }: WorkspaceState): WrittenBudget | undefined {
  const recorded = budgetsIn(policy?.document).find(({ name }) => name === own.name);
  if (!recorded || recorded.when !== own.when || matchOf(recorded) !== matchOf(own)) return undefined;
  const [mine, theirs] = [budgetTermsOf(own), budgetTermsOf(recorded)];
  const isAlike = mine.definition === theirs.definition && mine.countsFailures === theirs.countsFailures;
  return isAlike && mine.windowMs <= theirs.windowMs ? recorded : undefined;
}

function matchOf({ match }: WrittenBudget): string {
  return JSON.stringify([...new Set(match)].sort());
}

/** How far before this state the events must start, for the budgets that history has not counted. */
export function leadInMs(documents: (Json | undefined)[], state: WorkspaceState): number {
  const uncounted = documents.flatMap(budgetsIn).filter((budget) => !counterpartOf(budget, state));
  return Math.max(0, ...uncounted.map((budget) => budgetTermsOf(budget).windowMs + CLAIM_WINDOW_MS));
}

export interface Measured {
  shares: Shares;
  /** Whether some share could not be worked out. */
  isPartial: boolean;
}

/** What a proposal takes of the named budgets if it runs, whatever the rules say of it. */
export function measure(state: WorkspaceState, submitted: Submitted, names: ReadonlySet<string>): Measured {
  const policy = policyOf(state);
  const agent = requirePrincipal(state, submitted.data.agent);
  const context = new GateContext(state, { agent, time: submitted.time, proposal: submitted }, policy);
  const shares: Shares[number][] = [];
  const isRead = succeeds(() => [checkShape, applyPatch].forEach((stage) => stage(context)));
  if (!isRead) return { shares, isPartial: true };
  const failed = policy.budgetIndex.at(context.targets).filter((name) => {
    const take = (): void => {
      const share = shareIn(context, policy.budgets.get(name) as Budget);
      if (share) shares.push([name, share]);
    };
    return names.has(name) && !succeeds(take);
  });
  return { shares, isPartial: failed.length > 0 };
}

function succeeds(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof Denial || error instanceof Refusal) return false;
    throw error;
  }
}
