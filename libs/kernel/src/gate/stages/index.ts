import type { Standing } from '@docket/events';
import type { Path } from '@docket/json';
import type { Grant } from '../../model/grant-book';
import { standingOf } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { WorkBudget } from '../../model/work-budget';
import { Rights } from '../../rules/grants/rights';
import { weighMatches } from '../../rules/grants/ruling';
import type { CallAction, PatchAction } from '../action';
import { Denial, denyByRuling } from '../denial';
import { judgePatch } from '../patch';
import { checkCardAllows } from './card';

const STANDING_EXPLANATIONS = {
  REVOKED: 'The proposer has been revoked, which is final.',
  HALTED: 'The workspace is halted. Nothing is approved until an operator lifts the halt.',
  SUSPENDED: 'The proposer is suspended. Nothing of theirs is approved until an operator resumes them.',
};

export interface Passed {
  action: PatchAction | CallAction;
  /** The ids of the grants. */
  allowedBy: number[];
  /** Where a patch changes its tree. */
  changed: Path[];
}

export function standingDenial(standing: Exclude<Standing, 'ACTIVE'>): Denial {
  return new Denial(standing, STANDING_EXPLANATIONS[standing]);
}

/** The first five stages. Throws the denial of the first that fails. Standing comes before `read`. */
export function runStages(
  state: WorkspaceState,
  agent: Principal,
  time: string,
  read: () => PatchAction | CallAction,
): Passed {
  const standing = standingOf(state, agent);
  if (standing !== 'ACTIVE') throw standingDenial(standing);
  const action = read();
  if (action.kind === 'call') checkCardAllows(state, agent, action, time);
  const work = new WorkBudget(state.limits.treeBytes);
  const rights = new Rights(state, agent, time, work);
  const meter = new StepMeter(state.limits.expressionSteps);
  const { grants, changed } =
    action.kind === 'call'
      ? { grants: judgeCall(action, rights, meter), changed: [] }
      : judgePatch(state, action, rights, meter);
  return { action, allowedBy: grants.map(({ id }) => id).sort((a, b) => a - b), changed };
}

function judgeCall({ tool, args, secrets = [] }: CallAction, rights: Rights, meter: StepMeter): Grant[] {
  const matches = rights.forTool(tool).map((rule) => ({ rule, path: [] }));
  const ruling = weighMatches(matches, ({ rule }) => rule.condition?.({ args, secrets }, meter) ?? true);
  if (ruling.outcome === 'allowed') return ruling.grants;
  const act = `calling tool:${tool}`;
  throw denyByRuling(ruling, { full: act, shown: act }, true);
}
