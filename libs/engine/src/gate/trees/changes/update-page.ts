// A page of updates. Before them comes a reset, if the reader's copy may not be what its rights of today would show.
import { hash } from 'node:crypto';
import { jsonEqual, type Path } from '@docket/json';
import { viewVersionOf, type ReadRights, type TreeReader } from '@docket/kernel';
import type { TreeStretch, WorkspaceLedger } from '@docket/ledger';
import { memoryOf } from '../../../core/admission/memory-of';
import { editsWithin, TreePlayback, type Unfinished, type Update } from './tree-playback';

const PAGE_BYTES = 64 * 1024;
const SLICE_MS = 4;
/** How often a view is looked at again if a condition on it reads the time. */
const TIME_CHECK_MS = 1000;

/** How far a reader's copy has come. */
export interface Cursor {
  /** Undefined for the present. */
  position: number | undefined;
  /** The rights that the copy was made under, and when. Not known of a copy that the reader brings along. */
  rights?: { fingerprint: string; time: string };
  /** Of the next change. */
  unfinished?: Unfinished;
}

export interface UpdatePage {
  updates: Update[];
  cursor: Cursor & { position: number };
  /** What the updates take in memory. */
  bytes: number;
  /** Whether the tree has changed past the cursor already. */
  isPartial: boolean;
  /** Whether it begins with a reset that is due to time alone. Asking again from its cursor would give another. */
  isInDoubt: boolean;
  /** Whether the reader's rights may no longer be those that the page was made under. */
  mayHaveOtherRights: () => boolean;
  /**
   * Whether another page could hold anything. If not, it moves the cursor past what has changed elsewhere in the tree.
   * Both are cheap, and look at a state that may not be committed.
   */
  isOutdated: () => boolean;
}

/** A reader, and the tree as it stands, within one read of the ledger. */
export interface Reading {
  ledger: WorkspaceLedger;
  name: string;
  path: Path;
  version: number;
  reader: TreeReader;
  rights: ReadRights;
  hasExpired?: () => boolean;
}

export function pageOf(reading: Reading, cursor: Cursor, stretch: TreeStretch): UpdatePage {
  const { name, path, version, reader, rights } = reading;
  const stopAtMs = performance.now() + SLICE_MS;
  const viewVersion = viewVersionOf(reader.state, reader.principal, name);
  const present = Math.max(version, viewVersion, cursor.position ?? 0);
  const after = cursor.position ?? present;
  const entries = stretch.entries.filter(({ position }) => position > after);
  const rightsThen = rights.asAt(after);
  const moved = reader.state.moves.get(name)?.find(({ position }) => position > after)?.position;
  const move = moved === undefined ? undefined : { position: moved, rights: rights.asAt(moved) };
  const playback = new TreePlayback(rightsThen, path, stretch.tree?.value, entries, move);
  const fingerprintOf = (shown: ReadRights): string =>
    hash('sha256', `${reader.state.lastErasure} ${shown.fingerprintAt(path)}`);

  const versionThen = entries[0] ? entries[0].versionBefore : stretch.tree?.version;
  const isStale = cursor.rights
    ? cursor.rights.fingerprint !== fingerprintOf(rightsThen) ||
      hasChangedWithTime(rightsThen, path, playback, cursor.rights.time)
    : viewVersion > after || (move !== undefined && fingerprintOf(rightsThen) !== fingerprintOf(rights));
  const isInDoubt = !isStale && !cursor.rights && cursor.position !== undefined && mayChangeWithTime(reading);
  const updates: Update[] = [];
  if ((isStale || isInDoubt) && versionThen !== undefined)
    updates.push(playback.reset(versionThen === version ? present : after, versionThen));

  let [bytes, reached, unfinished] = [memoryOf(updates), after, isStale ? undefined : cursor.unfinished];
  for (const entry of entries) {
    const result = playback.step(entry, unfinished);
    unfinished = result && 'seen' in result ? result : undefined;
    bytes += unfinished?.addedBytes ?? (result ? memoryOf(result) : 0);
    if (result && 'seen' in result) break;
    if (result) updates.push(result);
    reached = entry.position;
    if (reached === moved || bytes >= PAGE_BYTES || performance.now() >= stopAtMs) break;
  }
  if (reached === (entries.at(-1)?.position ?? after))
    reached = Math.max(reached, stretch.tree?.version ?? after);
  const isPartial = reached < version;
  const fingerprint = fingerprintOf(rights.asAt(reached));
  const next = {
    position: isPartial ? reached : present,
    rights: { fingerprint, time: reader.time },
    unfinished,
  };
  return {
    updates,
    cursor: next,
    bytes,
    isPartial,
    isInDoubt: isInDoubt && updates[0]?.reset === true,
    ...checksOf(reading, next),
  };
}

/** Two pages in a row as one. */
export function joined(first: UpdatePage, second: UpdatePage): UpdatePage {
  const updates = [...first.updates, ...second.updates];
  return { ...second, updates, bytes: first.bytes + second.bytes, isInDoubt: first.isInDoubt };
}

function hasChangedWithTime(rights: ReadRights, path: Path, playback: TreePlayback, since: string): boolean {
  if (!rights.readsTimeAt(path)) return false;
  const [then, now] = [playback.view(rights.atTime(since)), playback.view()];
  return then === undefined || now === undefined ? then !== now : !jsonEqual(then, now);
}

/** An expiry is noted only by the next event. */
function mayChangeWithTime({ rights, path, reader }: Reading): boolean {
  const lapse = rights.atTime(reader.state.time).nextLapseAt(path);
  return rights.readsTimeAt(path) || (lapse !== undefined && lapse <= reader.time);
}

/** They hold on to no tree, which a reload must be free to drop. */
function checksOf(
  reading: Reading,
  cursor: UpdatePage['cursor'],
): Pick<UpdatePage, 'mayHaveOtherRights' | 'isOutdated'> {
  const { ledger, name, path, rights, hasExpired } = reading;
  const { principal } = reading.reader;
  const { grants, lastErasure } = reading.reader.state;
  const [journal, { changes }, lapse] = [ledger.treeJournal, grants, rights.nextLapseAt(path)];
  const scope = rights.scopeOf(path);
  const checkAtMs = rights.readsTimeAt(path) ? performance.now() + TIME_CHECK_MS : Infinity;
  const mayHaveOtherRights = (): boolean => {
    const state = ledger.unsettledState;
    return (
      ledger.treeJournal !== journal ||
      state.grants !== grants ||
      grants.changes !== changes ||
      state.lastErasure !== lastErasure ||
      state.principals.get(principal.id) !== principal ||
      hasExpired?.() === true ||
      (lapse !== undefined && lapse <= ledger.time) ||
      performance.now() >= checkAtMs
    );
  };
  const isOutdated = (): boolean => {
    const entries = mayHaveOtherRights() ? undefined : journal.since(name, cursor.position);
    if (!entries || entries.some((entry) => editsWithin(scope, entry).length > 0)) return true;
    cursor.position = entries.findLast(({ position }) => position < ledger.size)?.position ?? cursor.position;
    return false;
  };
  return { mayHaveOtherRights, isOutdated };
}
