import type { Period, ProposalCount, ProposalFilter } from '@docket/contract';
import { Signer } from '@docket/ledger';
import { matchingProposals, type ProposalRow } from '@docket/views';
import { checkNames } from '../../core/reading/known-names';
import { positionRange } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { criteriaOf } from '../../gate/proposals/search-proposals';
import { PeriodCounts, startOf, type Tally } from './period-counts';

const BLOCK_EVENTS = 2048;
const MAX_KEPT_TALLIES = 100_000;
/** So that counts taken from damaged views do not long outlast their rebuild. */
const KEPT_FOR_MS = 10 * 60_000;

interface Kept {
  blocks: Map<string, Tally[]>;
  tallies: number;
  sinceMs: number;
}

/** By the signer, of which a server has one, so that the bound holds for all its workspaces together. */
const keptByServer = new WeakMap<Signer, Kept>();

/** A chart asks again and again. A block of the ledger counts the same until one of its proposals is decided. */
export async function countProposals(
  caller: Caller,
  filter: ProposalFilter,
  period: Period,
): Promise<ProposalCount[]> {
  await checkNames(caller, filter);
  const { name: workspace, ledger, projector, views } = caller.workspace;
  const { size, origin, pending } = await ledger.read(({ size, origin, undecided }) => ({
    size,
    origin,
    pending: countByBlock(undecided.keys()),
  }));
  await projector.reach(size);
  const range = await positionRange({ ...caller, size }, {}, filter);
  const criteria = {
    ...criteriaOf(caller, filter),
    since: undefined,
    until: undefined,
    drill: filter.drill ?? false,
  };
  // An erasure changes what most of these match, and they may hold what it erases. A label can come at any time.
  const { search: sought, reference, resource, text, sessions, people, label } = criteria;
  const mayKeep = [sought, reference, resource, text, sessions, people, label].every(
    (each) => each === undefined,
  );
  const question = mayKeep ? JSON.stringify([origin, period, criteria]) : '';
  const counts = new PeriodCounts(period);
  const pace = caller.workspace.pacer.begin();

  for (let from = range.from; from < range.to;) {
    const block = Math.floor(from / BLOCK_EVENTS);
    const to = mayKeep ? Math.min(range.to, (block + 1) * BLOCK_EVENTS) : range.to;
    const isKept = mayKeep && to - from === BLOCK_EVENTS;
    const key = `${question} ${block} ${pending.get(block) ?? 0}`;
    let tallies = isKept ? keptFor(caller.workspace).blocks.get(key) : undefined;
    if (!tallies) {
      const search = { ...criteria, workspace, size, from, to, newestFirst: false, limit: Infinity };
      tallies = await tally(matchingProposals(views, search), period, pace);
      if (isKept) keep(keptFor(caller.workspace), key, tallies);
    }
    for (const each of tallies) counts.add(each);
    from = to;
  }
  return counts.finish();
}

function keptFor({ signer }: Workspace): Kept {
  const [kept, nowMs] = [keptByServer.get(signer), performance.now()];
  if (kept && kept.tallies <= MAX_KEPT_TALLIES && nowMs - kept.sinceMs <= KEPT_FOR_MS) return kept;
  const fresh: Kept = { blocks: new Map(), tallies: 0, sinceMs: nowMs };
  keptByServer.set(signer, fresh);
  return fresh;
}

function keep(kept: Kept, key: string, tallies: Tally[]): void {
  kept.blocks.set(key, tallies);
  // A key takes memory too.
  kept.tallies += tallies.length + key.length / 50;
}

function countByBlock(positions: Iterable<number>): Map<number, number> {
  const counts = new Map<number, number>();
  for (const position of positions) {
    const block = Math.floor(position / BLOCK_EVENTS);
    counts.set(block, (counts.get(block) ?? 0) + 1);
  }
  return counts;
}

async function tally(
  pages: AsyncIterable<ProposalRow[]>,
  period: Period,
  pace: () => Promise<void>,
): Promise<Tally[]> {
  const tallies = new Map<string, Tally>();
  for await (const rows of pages) {
    for (const { time_ms, status, code, shadow, would_wait } of rows) {
      const startMs = startOf(period, time_ms);
      const key = `${startMs} ${code ?? status} ${shadow} ${would_wait}`;
      const found = tallies.get(key);
      if (found) found.count++;
      else
        tallies.set(key, {
          startMs,
          status,
          code,
          isShadow: shadow !== null,
          wouldWait: would_wait !== null,
          count: 1,
        });
    }
    await pace();
  }
  return [...tallies.values()];
}
