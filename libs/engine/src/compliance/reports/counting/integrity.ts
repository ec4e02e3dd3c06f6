import {
  decodeContent,
  UnreadableEventError,
  type Leaf,
  type LedgerEvent,
  type StoredEvent,
} from '@docket/events';
import { Calendar } from '@docket/kernel';
import { hashLeaf, MerkleFrontier, openCheckpoint, parseVerifierKey } from '@docket/proof';
import { DAY_MS } from '../../erasure/retention';
import type { Count, Counter } from './counter';

/** The longest that six months can be. */
export const SIX_MONTHS_DAYS = 184;

/** Hashes all that the checkpoint covers, as `docket verify` would. */
export class Proof {
  private readonly tree = new MerkleFrontier();

  constructor(private readonly count: Count) {}

  add(stored: StoredEvent, leaf: LedgerEvent): void {
    this.tree.append(hashLeaf(stored.leaf));
    try {
      decodeContent(stored, leaf as unknown as Leaf);
    } catch (error) {
      if (!(error instanceof UnreadableEventError)) throw error;
      this.count.tally.list('ledger/damaged', stored.position);
    }
  }

  finish(): void {
    const { pin, tally } = this.count;
    const { root } = openCheckpoint(pin.checkpoint, parseVerifierKey(pin.verifierKey));
    tally.set('ledger/rootDiffers', Number(!this.tree.root().equals(root)));
  }
}

/** What was taken from the ledger, by its own account. */
export function countIntegrity({ workspace, pin, state, tally }: Count): Counter {
  // A leap of the clock is no age.
  const calendar = Calendar.of(workspace.ledger.unsettledState, pin.size);
  const dateMsOf = (time: string): number => Date.parse(calendar.dateOf(time));
  // What was lost or dropped before this had nothing to do with the report's subject.
  const [start] = pin.span;
  let retention: { position: number; days?: number } | undefined;
  let isRetentionCounted = false;
  return {
    add({ type, position, time, data }, isInside) {
      tally.count('ledger/events', position);
      if (position === 0) tally.set('ledger/ageMs', dateMsOf(pin.asOf) - dateMsOf(time), [position]);
      if (type === 'RestoreAccepted' && (isInside || time >= start)) tally.list('ledger/restores', position);
      if (type === 'ClockCorrected') tally.list('ledger/clockCorrections', position);
      if (type === 'RetentionSet' && position < state.size) {
        retention = { position, days: data.days };
        isRetentionCounted = false;
      }
      if (type === 'ContentErased') {
        tally.count(data.olderThan ? 'ledger/dropped' : 'ledger/erased', position, data.erased.length);
        if (
          data.olderThan &&
          data.olderThan > calendar.dateOf(start) &&
          dateMsOf(time) - Date.parse(data.olderThan) < SIX_MONTHS_DAYS * DAY_MS
        )
          tally.count('ledger/droppedEarly', position, data.erased.length);
      }
      if (isInside && retention && !isRetentionCounted && (retention.days ?? Infinity) < SIX_MONTHS_DAYS) {
        tally.count('ledger/shortRetention', retention.position);
        isRetentionCounted = true;
      }
    },
    finish() {
      if (retention?.days !== undefined)
        tally.set('ledger/retentionDays', retention.days, [retention.position]);
    },
  };
}
