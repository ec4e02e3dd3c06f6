import type { WhatIf } from '@docket/contract';
import type { Caller } from '../../core/workspaces/caller';
import { replayRange } from './replay';
import { replayView, type ReplayView } from './replay-view';

/** A preview over as much of the latest history as a query may replay. */
export async function latestFlips(reader: Caller, whatIf: WhatIf): Promise<ReplayView> {
  const { ledger, limits } = reader.workspace;
  const caller = { ...reader, size: ledger.size };
  const skipped = caller.size - limits.replayEvents;
  const from = skipped > 0 ? { position: skipped } : undefined;
  const replayed = await replayRange(caller, { from, whatIf: { ...whatIf, against: 'TODAY' } });
  if (from)
    replayed.notes.push(`This covers the events after position ${skipped}. Start a replay for the rest.`);
  return replayView(caller, replayed, () => replayed.differences);
}
