import type { Share } from '@docket/events';
import { Patcher, type Difference, type Json } from '@docket/json';
import type { Bindings, Facts } from '../../model/checks';
import { factsAbout } from '../../model/facts';
import type { Grant } from '../../model/grant-book';
import type { Submitted } from '../../model/pending-proposal';
import type { Principal, Tree, WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { WorkBudget } from '../../model/work-budget';
import { Rights } from '../../rules/grants/rights';
import { KeySpellings } from '../../rules/resources/key-spellings';
import type { Target } from '../../rules/resources/resource';
import type { MemoryRules } from '../../rules/sessions/remember';
import type { CallAction, PatchAction } from './action';
import { DenyEscapes } from './deny-escapes';
import { bindingsOf, factsOf } from './facts';
import { PatchGrants } from './patch-grants';
import { ProposerView } from './proposer-view';

export interface GateRequest {
  agent: Principal;
  time: string;
  /** A proposal as it was recorded, or a patch that the kernel makes in the agent's name. */
  proposal: Submitted | (PatchAction & { written: Json });
  /** For a proposal that has passed before. `changedAt` is where something that it touches was changed since. */
  again?: { changedAt?: number; isClaimed?: boolean };
  isShadow?: boolean;
}

/** One request on its way through the stages. Each reads what earlier ones have found, and none changes the state. */
export class GateContext {
  readonly work: WorkBudget;
  readonly meter: StepMeter;
  readonly facts: Facts;
  readonly rights: Rights;
  /** The shape stage sets one of these two. */
  call?: CallAction;
  patch?: PatchContext;
  readonly allowedBy = new Set<Grant>();
  /** The names of the tiers that it falls in. */
  tiers: string[] = [];
  /** The budgets that it is over, and the tiers in which they put it. */
  readonly overflows: { budget: string; tier: string }[] = [];
  /** Those that it must take, by budget. */
  readonly shares: [budget: string, share: Share][] = [];

  constructor(
    readonly state: WorkspaceState,
    readonly request: GateRequest,
    rules: MemoryRules,
  ) {
    const { agent, time, proposal } = request;
    this.facts =
      'kind' in proposal ? factsAbout(state, agent, time) : factsOf(state, rules, agent, proposal, time);
    this.work = new WorkBudget(state.limits.treeBytes);
    this.meter = new StepMeter(state.limits.expressionSteps);
    this.rights = new Rights(state, agent, time, this.work, this.facts);
  }

  /** What a `match` is held against. A blind overwrite counts, or skipping a rule would confirm a guess. */
  get targets(): Target[] {
    const { call, patch } = this;
    if (!patch) return call ? [call] : [];
    return patch.changes.concat(patch.blindOverwrites).map(({ path }) => ({ tree: patch.action.tree, path }));
  }

  /** For a rule that can meet both calls and patches. */
  get bindings(): Bindings {
    const { proposal } = this.request;
    return 'kind' in proposal ? { tree: proposal.tree, patch: proposal.written } : bindingsOf(proposal);
  }
}

/** A patch, which is tried on an overlay of its tree. */
export class PatchContext {
  readonly tree: Tree | undefined;
  readonly view: ProposerView;
  readonly grants: PatchGrants;
  readonly escapes: DenyEscapes;
  readonly spellings: KeySpellings;
  /** These two are known once it has been applied. */
  changes: Difference[] = [];
  blindOverwrites: Difference[] = [];

  constructor(
    readonly action: PatchAction,
    context: GateContext,
  ) {
    const { state, rights, work, meter, allowedBy } = context;
    this.tree = state.trees.get(action.tree);
    const before = this.tree?.value;
    this.view = new ProposerView(action, rights, before, new Patcher(before ?? null, 'trial', work), meter);
    this.grants = new PatchGrants(action, rights, this.view, allowedBy);
    this.escapes = new DenyEscapes(context, this.view);
    this.spellings = new KeySpellings(work);
  }
}
