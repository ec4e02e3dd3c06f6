import type { At } from '@docket/contract';
import { Refusal } from '@docket/events';
import { freezeOf, type Freeze, type Tree, type WorkspaceState } from '@docket/kernel';
import type { Moment } from '@docket/ledger';
import { isOnlyMonitor, type Caller } from '../workspaces/caller';

export interface StateAtTime {
  state: WorkspaceState;
  time: string;
}

type Look<T> = (then: StateAtTime, now: StateAtTime) => T;

/**
 * Looks at the state now or at a past moment. `look` also gets the present, which the reader's rights come from.
 * A past state knows the trees by name only.
 */
export async function readState<T>(caller: Caller, at: At | null | undefined, look: Look<T>): Promise<T> {
  const moment = pastMoment(caller, at);
  if (!moment) return readPresent(caller, (now) => look(now, now));

  const { ledger, pastReads } = caller.workspace;
  return pastReads.run(caller.principal.id, async () => {
    const past = await ledger.history.stateAt(await ledger.history.sizeAt(moment, caller.size));
    return readPresent(caller, (now) => {
      const meant = 'time' in moment ? ledger.calendar.timeMeantBy(moment.time) : past.time;
      return look({ state: past, time: meant < now.time ? meant : now.time }, now);
    });
  });
}

/** The same for one tree. No other is loaded, and nor is this one if it has not changed since. */
export async function readTreeAt<T>(
  caller: Caller,
  name: string,
  at: At | null | undefined,
  look: (tree: Tree | undefined, now: StateAtTime, freeze: Freeze | undefined) => T,
): Promise<T> {
  const moment = pastMoment(caller, at);
  const lookIn = (state: WorkspaceState, now: StateAtTime): T =>
    look(state.trees.get(name), now, freezeOf(state, name));
  if (!moment) return readPresent(caller, (now) => lookIn(now.state, now));

  const { ledger, pastReads } = caller.workspace;
  return pastReads.run(caller.principal.id, async () => {
    const size = await ledger.history.sizeAt(moment, caller.size);
    const unchanged = await readPresent(caller, (now) => {
      const tree = now.state.trees.get(name);
      const { position = 0, thawedAt = position } = now.state.freezes.get(name) ?? {};
      return !tree || Math.max(tree.version, thawedAt) < size ? { seen: lookIn(now.state, now) } : undefined;
    });
    if (unchanged) return unchanged.seen;
    const past = await ledger.history.stateAt(size, [name]);
    return readPresent(caller, (now) => lookIn(past, now));
  });
}

function readPresent<T>({ workspace, principal }: Caller, look: (now: StateAtTime) => T): Promise<T> {
  return workspace.ledger.read((state, time) => look({ state, time }), principal.id);
}

function pastMoment(caller: Caller, at: At | null | undefined): Moment | undefined {
  const moment = toMoment(at);
  // A refusal would tell a monitor the ledger's length, which can tell a real proposal from a drill.
  const isPresent = moment && 'position' in moment && moment.position >= caller.size && isOnlyMonitor(caller);
  return isPresent ? undefined : moment;
}

export function toMoment(at: At | null | undefined): Moment | undefined {
  if (!at) return undefined;
  const [position, time] = [at.position ?? undefined, at.time ?? undefined];
  if (position !== undefined && time === undefined) return { position };
  if (time !== undefined && position === undefined) return { time };
  throw new Refusal('BAD_INPUT', 'A moment has exactly one of "position" and "time".');
}
