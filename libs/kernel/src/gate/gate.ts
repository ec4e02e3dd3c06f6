import type { Share } from '@docket/events';
import type { WorkspaceState } from '../model/state';
import { OutOfWork } from '../model/work-budget';
import { GateContext, type GateRequest } from './context/context';
import { Denial } from './context/denial';
import { policyOf, type CompiledPolicy } from './policy';
import { checkBudgets } from './stages/budgets';
import { checkCard } from './stages/card';
import { checkFreeze } from './stages/freeze';
import { checkFreshness } from './stages/freshness';
import { checkGrants, checkGrantsOnChanges } from './stages/grants';
import { checkInvariants } from './stages/invariants';
import { applyPatch } from './stages/patch';
import { checkSchemas } from './stages/schemas';
import { checkSession } from './stages/session';
import { checkShape } from './stages/shape';
import { checkStanding } from './stages/standing';
import { findTiers, type Tier } from './stages/tiers';

/**
 * Each stage returns, or throws a `Denial` with its reason. A new one is a module in `stages`, a line here, and a
 * name in the enum `stage`. If it has rules of its own, it exports their schema and compiler for `policy.ts`.
 */
const STAGES: readonly ((context: GateContext, policy: CompiledPolicy) => void)[] = [
  checkStanding,
  checkShape,
  checkSession,
  checkCard,
  checkFreeze,
  checkGrants,
  applyPatch,
  checkGrantsOnChanges,
  checkFreshness,
  checkSchemas,
  checkInvariants,
  checkBudgets,
  findTiers,
];

export interface Passed {
  /** The ids of the grants. */
  allowedBy: number[];
  /** Those whose monitors and reviewers must still approve it. */
  tiers: Tier[];
  /** Those that it does not hold yet. */
  shares: readonly [budget: string, share: Share][];
  /** The budgets that it is over, each of which has put it in a tier. */
  exceeded: string[];
}

/** Throws the denial of the first stage that fails. */
export function runGate(state: WorkspaceState, request: GateRequest): Passed {
  const policy = policyOf(state);
  const context = new GateContext(state, request, policy);
  try {
    for (const stage of STAGES) stage(context, policy);
  } catch (error) {
    if (!(error instanceof OutOfWork) || !context.patch?.blindOverwrites.length) throw error;
    // The work depends on whether a guess at a hidden value was right. So the attempt goes on record, and under one
    // stage however far it came.
    throw new Denial('PATCH', 'ERROR', error.message);
  }
  return {
    allowedBy: [...context.allowedBy].map(({ id }) => id).sort((a, b) => a - b),
    tiers: context.tiers.flatMap((name) => policy.tiers.get(name) ?? []),
    shares: context.shares,
    exceeded: context.overflows.map(({ budget }) => budget),
  };
}
