import { Patcher, type Difference } from '@docket/json';
import type { Grant } from '../../model/grant-book';
import type { Submitted } from '../../model/pending-proposal';
import type { Principal, Tree, WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { WorkBudget } from '../../model/work-budget';
import { Rights } from '../../rules/grants/rights';
import { KeySpellings } from '../../rules/resources/key-spellings';
import type { CallAction, PatchAction } from './action';
import { PatchGrants } from './patch-grants';
import { ProposerView } from './proposer-view';

export interface GateRequest {
  agent: Principal;
  time: string;
  /** A proposal as it was recorded, or a patch that the kernel makes in the agent's name. */
  proposal: Submitted | PatchAction;
  /** For a proposal that has passed before: where something that it touches was changed since, if anywhere. */
  again?: { changedAt?: number };
}

/** One request on its way through the stages. Each reads what earlier ones have found, and none changes the state. */
export class GateContext {
  readonly work: WorkBudget;
  readonly meter: StepMeter;
  readonly rights: Rights;
  /** The shape stage sets one of these two. */
  call?: CallAction;
  patch?: PatchContext;
  readonly allowedBy = new Set<Grant>();
  /** The names of the tiers that it falls in. */
  tiers: string[] = [];

  constructor(
    readonly state: WorkspaceState,
    readonly request: GateRequest,
  ) {
    this.work = new WorkBudget(state.limits.treeBytes);
    this.meter = new StepMeter(state.limits.expressionSteps);
    this.rights = new Rights(state, request.agent, request.time, this.work);
  }
}

/** A patch, which is tried on an overlay of its tree. */
export class PatchContext {
  readonly tree: Tree | undefined;
  readonly view: ProposerView;
  readonly grants: PatchGrants;
  readonly spellings: KeySpellings;
  /** These two are known once it has been applied. */
  changes: Difference[] = [];
  blindOverwrites: Difference[] = [];

  constructor(
    readonly action: PatchAction,
    { state, rights, work, meter, allowedBy }: GateContext,
  ) {
    this.tree = state.trees.get(action.tree);
    const before = this.tree?.value;
    this.view = new ProposerView(action, rights, before, new Patcher(before ?? null, 'trial', work), meter);
    this.grants = new PatchGrants(action, rights, this.view, allowedBy);
    this.spellings = new KeySpellings(work);
  }
}
