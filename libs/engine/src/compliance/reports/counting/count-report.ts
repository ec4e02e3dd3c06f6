import { leafOf } from '../../incidents/leaves';
import type { Subject } from '../pin';
import { countAccessReviews } from './access-reviews';
import { countChanges } from './changes';
import type { Count } from './counter';
import { countDecisions } from './decisions';
import { countFollowUps } from './follow-ups';
import { countHolds } from './holds';
import { countIncidents } from './incidents';
import { countIntegrity, Proof } from './integrity';
import { countMaturity } from './maturity';
import { countMonitors } from './monitors';
import { countOversight } from './oversight';
import { countPersonalData } from './personal-data';
import { countReads } from './reads';
import { countRestarts } from './restarts';
import { countSessions } from './sessions';
import { countStops } from './stops';
import { countTreeOrders } from './tree-orders';

const COUNTERS = [
  countDecisions,
  countFollowUps,
  countOversight,
  countAccessReviews,
  countChanges,
  countTreeOrders,
  countSessions,
  countStops,
  countMonitors,
  countMaturity,
  countRestarts,
  countIncidents,
  countHolds,
  countPersonalData,
  countReads,
  countIntegrity,
];

/** One pass over all that the checkpoint covers, a page at a time. */
export async function countReport(
  given: Omit<Count, 'state'>,
  { endSize, isInside }: Subject,
  progress?: (done: number, total: number) => void,
): Promise<void> {
  const { workspace, pin, tally, pace } = given;
  const { history } = workspace.ledger;
  const count = { ...given, state: await history.stateAt(endSize) };
  const counters = COUNTERS.map((counter) => counter(count));
  // Hashing takes most of the time, and tracing another figure has no use for it.
  const proof = (tally.tracedKey ?? 'ledger/damaged') === 'ledger/damaged' ? new Proof(count) : undefined;
  let done = 0;
  for await (const page of history.scan(0, pin.size)) {
    for (const stored of page) {
      const event = leafOf(stored);
      const inside = isInside(event);
      proof?.add(stored, event);
      for (const counter of counters) counter.add(event, inside);
    }
    progress?.((done += page.length), pin.size);
    await pace();
  }
  proof?.finish();
  for (const counter of counters) await counter.finish?.();
}
