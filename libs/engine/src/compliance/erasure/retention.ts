import type { Retention, RetentionSweep } from '@docket/contract';
import { decodeEvent, Refusal, SERVER_ACTOR } from '@docket/events';
import {
  Calendar,
  inUseIn,
  refuseUnderLegalHold,
  RetentionSurvey,
  type InUse,
  type WorkspaceState,
} from '@docket/kernel';
import type { Rewrite, WorkspaceLedger } from '@docket/ledger';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { readOnlyRefusal, type Workspace } from '../../core/workspaces/workspaces';

export const DAY_MS = 24 * 60 * 60 * 1000;
/** The longest that six months can be. */
const SIX_MONTHS_DAYS = 184;
/** Bounds the one commit that names them all. */
const PASS_EVENTS = 100_000;

export interface SweepRequest {
  /** Without one, it is the server's own daily sweep. */
  caller?: Caller;
  dryRun?: boolean;
  days?: number;
  /** The date that the period is counted back from, if not today's. */
  asOf?: string;
}

export function retentionView({ retention }: WorkspaceState): Retention | null {
  return retention ? { ...retention, warning: warningFor(retention.days) } : null;
}

/** Drops the content that is older than the retention period, and that the state does not depend on. */
export async function sweep(workspace: Workspace, request: SweepRequest): Promise<RetentionSweep> {
  const { ledger } = workspace;
  const readOnly = readOnlyRefusal(workspace);
  if (readOnly) throw readOnly;
  // The ledger's time lies in the future then, so content would go too early.
  const { problem } = ledger.clock;
  if (problem !== undefined) throw new Refusal('UNAVAILABLE', `Retention must wait: ${problem}.`);
  const { days, olderThan, inUse } = await ledger.read((state, now) => ({
    ...termsOf(state, now, request),
    inUse: inUseIn(state),
  }));
  const positions = await survey(ledger, await ledger.history.sizeBeforeDate(olderThan, ledger.size), inUse);

  const counts = new Map<string, number>();
  const dropping = (part: number[]): Rewrite => {
    const wanted = new Set(part);
    return ({ position, type, erased }) => {
      // Another server may have been quicker.
      if (!wanted.has(position) || erased === 'dropped') return undefined;
      counts.set(type, (counts.get(type) ?? 0) + 1);
      return null;
    };
  };
  let events = 0;
  if (request.dryRun && positions.length > 0) events = await ledger.eraser.rehearse(dropping(positions));
  for (let from = 0; !request.dryRun && from < positions.length; from += PASS_EVENTS) {
    events += await ledger.eraser.erase({
      rewrite: dropping(positions.slice(from, from + PASS_EVENTS)),
      record(batch, parts) {
        const now = termsOf(batch.state, batch.time, request);
        if (
          now.days !== days ||
          [...batch.state.incidents].some(
            ([id, { isOpen }]) => isOpen && id <= (positions.at(-1) ?? 0) && !inUse.incidents.has(id),
          )
        ) {
          throw new Refusal(
            'CONFLICT',
            'The retention period or an old incident changed meanwhile. Try again.',
          );
        }
        const actor = request.caller ? currentPrincipal(batch.state, request.caller).id : SERVER_ACTOR;
        for (const erased of parts)
          batch.record(actor, { type: 'ContentErased', data: { erased, olderThan } });
      },
    });
  }
  const types = [...counts].map(([type, count]) => ({ type, events: count }));
  return { events, olderThan, types, warning: warningFor(days) };
}

function termsOf(
  state: WorkspaceState,
  now: string,
  request: SweepRequest,
): { days: number; olderThan: string } {
  const days = request.days ?? state.retention?.days;
  if (days === undefined) throw new Refusal('CONFLICT', 'Retention is off. Set a period first.');
  refuseUnderLegalHold(state);
  const asOf = request.asOf ?? Calendar.of(state).dateOf(now);
  return {
    days,
    olderThan: new Date(Math.max(0, Date.parse(asOf) - days * DAY_MS)).toISOString(),
  };
}

function survey(ledger: WorkspaceLedger, size: number, inUse: InUse): Promise<number[]> {
  return ledger.history.consistently(async () => {
    const surveyed = new RetentionSurvey(inUse);
    for await (const page of ledger.history.scan(0, size)) {
      ledger.eraser.refuseIfStopping();
      for (const stored of page) surveyed.feed(decodeEvent(stored));
    }
    return surveyed.finish();
  });
}

function warningFor(days: number): string | undefined {
  if (days >= SIX_MONTHS_DAYS) return undefined;
  return (
    `A period of ${days} ${days === 1 ? 'day' : 'days'} can be under six months, the least that Articles 19 and 26 ` +
    "of the EU AI Act set for a high-risk system's logs."
  );
}
