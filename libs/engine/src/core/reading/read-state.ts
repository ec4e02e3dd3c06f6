import type { At } from '@docket/contract';
import { Refusal } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Moment } from '@docket/ledger';
import { isOnlyMonitor, type Caller } from '../workspaces/caller';

export interface StateAtTime {
  state: WorkspaceState;
  time: string;
}

/** Looks at the state now or at a past moment. `look` also gets the present, which the reader's rights come from. */
export async function readState<T>(
  caller: Caller,
  at: At | null | undefined,
  look: (then: StateAtTime, now: StateAtTime) => T,
): Promise<T> {
  const { ledger, pastReads } = caller.workspace;
  const moment = toMoment(at);
  // A refusal would tell a monitor the ledger's length, which can tell a real proposal from a drill.
  const isPresent = moment && 'position' in moment && moment.position >= caller.size && isOnlyMonitor(caller);
  if (!moment || isPresent) return ledger.read((state, time) => look({ state, time }, { state, time }));

  return pastReads.run(caller.principal.id, async () => {
    const past = await ledger.history.stateAt(await ledger.history.sizeAt(moment, caller.size));
    return ledger.read((state, now) => {
      const meant = 'time' in moment ? ledger.calendar.timeMeantBy(moment.time) : past.time;
      const time = meant < now ? meant : now;
      return look({ state: past, time }, { state, time: now });
    });
  });
}

export function toMoment(at: At | null | undefined): Moment | undefined {
  if (!at) return undefined;
  const [position, time] = [at.position ?? undefined, at.time ?? undefined];
  if (position !== undefined && time === undefined) return { position };
  if (time !== undefined && position === undefined) return { time };
  throw new Refusal('BAD_INPUT', 'A moment has exactly one of "position" and "time".');
}
