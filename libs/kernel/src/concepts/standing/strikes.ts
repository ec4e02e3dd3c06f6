// What the rules for denials and for loops remember.
import { WORKSPACE_SUBJECT, type DataOf, type DenialCode, type LedgerEvent } from '@docket/events';
import type { Evolve } from '../../model/decider';
import { digestOf } from '../../model/digest';
import type { Strike } from '../../model/observer';
import type { WorkspaceState } from '../../model/state';
import { rulesInForce } from '../../rules/policy/observer-rules';

type Submitted = LedgerEvent<'ProposalSubmitted'>;
type Decision = DataOf<'ProposalDecided'>;

export interface Counter {
  /** Its rule in the policy, and the trigger of its transitions. */
  name: 'denials' | 'loops';
  field: 'denialStrikes' | 'loopStrikes';
  codes: readonly DenialCode[];
  /** How many denials of one agent it keeps, if its rule counts fewer. */
  memory: number;
  likeness: (submitted: Submitted, code: DenialCode) => string | undefined;
}

const MISCONDUCT: DenialCode[] = ['MALFORMED', 'FORBIDDEN', 'SCHEMA', 'INVARIANT', 'MONITORS'];

export const COUNTERS: readonly Counter[] = [
  { name: 'denials', field: 'denialStrikes', codes: MISCONDUCT, memory: 0, likeness: () => '' },
  {
    name: 'loops',
    field: 'loopStrikes',
    // Not a denial for standing: to wait out a halt is no loop.
    codes: [...MISCONDUCT, 'BUDGET', 'CONFLICT', 'REVIEW', 'DEADLINE', 'ERROR'],
    memory: 1000,
    likeness: actionDigest,
  },
];

/** An agent's strikes with this decision last, or nothing if it does not count. */
export function withStrike(
  state: WorkspaceState,
  counter: Counter,
  earlier: readonly Strike[] = [],
  submitted: Submitted,
  { position, time, data }: { position: number; time: string; data: Decision },
): Strike[] | undefined {
  const rule = rulesInForce(state)[counter.name];
  if (!rule || !data.code || !counter.codes.includes(data.code)) return undefined;
  // To wait out a freeze is no loop either.
  if (data.stage === 'FREEZE') return undefined;
  const likeness = counter.likeness(submitted, data.code);
  if (likeness === undefined) return undefined;
  const timeMs = Date.parse(time);
  const oldestKept = earlier.length - Math.max(counter.memory, rule.count) + 1;
  const kept = earlier.filter(
    (strike, index) => index >= oldestKept && timeMs - strike.timeMs <= rule.withinSeconds * 1000,
  );
  kept.push({ proposal: data.proposal, position, timeMs, likeness });
  return kept;
}

export function isLiveDenial({ status, shadow, drill }: Decision): boolean {
  return status === 'DENIED' && !shadow && !drill;
}

export const recordStrike: Evolve['ProposalDecided'] = (state, decided) => {
  const submitted = isLiveDenial(decided.data) && state.undecided.get(decided.data.proposal);
  if (!submitted) return;
  const { agent } = submitted.data;
  for (const counter of COUNTERS) {
    const strikes = withStrike(state, counter, state[counter.field].get(agent), submitted, decided);
    if (strikes) state[counter.field].set(agent, strikes);
  }
};

/** After a stop, the rules that could have brought it count from nothing. */
export function countAfresh(state: WorkspaceState, subject: string): void {
  for (const { name, field } of COUNTERS) {
    if (subject !== WORKSPACE_SUBJECT) state[field].delete(subject);
    else if (rulesInForce(state)[name]?.then === 'HALT') state[field].clear();
  }
}

export function dropUnusedStrikes(state: WorkspaceState): void {
  for (const { name, field } of COUNTERS) if (!rulesInForce(state)[name]) state[field].clear();
}

function actionDigest({ data, content, erased }: Submitted, code: DenialCode): string | undefined {
  if (erased === 'dropped') return undefined;
  const { tree = data.tree, tool = data.tool, patch, args = {} } = content;
  // To try again from a newer version of the tree is what a conflict calls for.
  return digestOf([tree, tool, patch, args, code === 'CONFLICT' ? data.baseVersion : undefined]);
}
