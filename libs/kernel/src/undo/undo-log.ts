import { Refusal, type LedgerEvent } from '@docket/events';
import { formatPointer, jsonEqual, measure, parsePatch, type Json, type Path } from '@docket/json';
import type { TreeWrite, Writer } from '../concepts/trees/tree-write';
import { Slot, type Edit } from './traced-tree';
import { Tracer } from './tracer';
import { Undoing, type Restoration, type Work } from './undoing';

/** About what a kept step takes besides its values. */
const BYTES_PER_STEP = 500;

export interface Conflict {
  proposal: number;
  path: Path;
  by: Writer;
}

/** What undoing some proposals would do. Each list is in the order in which the patches took effect. */
export interface Undo {
  reverted: number[];
  conflicted: number[];
  conflicts: Conflict[];
  restorations: Restoration[];
  patch: Json[];
}

interface KeptPatch {
  by: string;
  /** Those that no revert has undone yet. */
  edits: Edit[];
  bytes: number;
}

/**
 * Follows every write to one tree from some moment on, and keeps what it takes to undo the named proposals. A revert
 * that it meets is carried out in the same way, so what that one undid is as if never written. For that, the names
 * must include all that such a revert names. Then no result depends on how far back the log begins.
 */
export class UndoLog {
  /** Rises with each write that may have changed what `plan` gives, other than who is named in a conflict. */
  revision = 0;
  /** How many it has met. */
  reverts = 0;
  /** The positions of the reverts that do not say or do what this log works out. */
  readonly misfits: number[] = [];
  private readonly root: Slot;
  private readonly kept = new Map<number, KeptPatch>();
  private bytes = 0;

  /** `value` must not change afterwards. */
  constructor(
    value: Json,
    private readonly named: ReadonlySet<number>,
    private readonly maxBytes: number = Infinity,
  ) {
    this.root = new Slot(undefined, '', value);
  }

  /** Whether the proposal's patch has taken effect, and some of it may still be undone. */
  holds(proposal: number): boolean {
    return this.kept.has(proposal);
  }

  *add({ patch, writer, event }: TreeWrite): Work<void> {
    if (event.type === 'PatchesReverted' && (yield* this.repeat(event, writer))) return;
    const { proposal = -1 } = writer;
    const isKept = this.named.has(proposal);
    const tracer = new Tracer(this.root, writer, isKept);
    for (const operation of parsePatch(patch)) {
      tracer.apply(operation);
      yield;
    }
    if (isKept || tracer.bearsOnKept) this.revision++;
    if (isKept) this.keep(proposal, writer.by, tracer.edits);
  }

  /** It changes nothing. */
  *plan(proposals: ReadonlySet<number>): Work<Undo> {
    return (yield* this.tryUndo(proposals)).undo;
  }

  private keep(proposal: number, by: string, edits: Edit[]): void {
    let bytes = 0;
    for (const { before, after } of edits.flatMap(({ steps }) => steps))
      bytes += BYTES_PER_STEP + measure(before?.base ?? null).bytes + measure(after?.base ?? null).bytes;
    this.kept.set(proposal, { by, edits, bytes });
    this.bytes += bytes;
    if (this.bytes <= this.maxBytes) return;
    throw new Refusal(
      'TOO_LARGE',
      `What those patches wrote and overwrote is over the limit of ${this.maxBytes} bytes. Undo them in parts, the latest first.`,
    );
  }

  private *tryUndo(proposals: ReadonlySet<number>): Work<{ undo: Undo; commit: () => void }> {
    const undoing = new Undoing(this.root, proposals);
    const undo: Undo = { reverted: [], conflicted: [], conflicts: [], restorations: [], patch: [] };
    const staying = new Map<number, Edit[]>();
    for (const [proposal, { edits }] of [...this.kept].reverse()) {
      if (!proposals.has(proposal)) continue;
      const stays: Edit[] = [];
      for (const edit of edits.toReversed()) {
        const obstacle = yield* undoing.undo(edit);
        if (!obstacle) continue;
        stays.push(edit);
        undo.conflicts.push({ proposal, path: undoing.pathOf(obstacle.step), by: obstacle.by });
      }
      staying.set(proposal, stays.reverse());
      if (stays.length > 0) undo.conflicted.push(proposal);
      if (stays.length < edits.length || edits.length === 0) undo.reverted.push(proposal);
      yield;
    }
    for (const list of [undo.reverted, undo.conflicted, undo.conflicts]) list.reverse();
    undo.restorations = yield* undoing.restorations();
    for (const restoration of undo.restorations) {
      undo.patch.push(operationFor(restoration));
      yield;
    }
    const commit = (): void => {
      undoing.commit();
      for (const [proposal, edits] of staying) this.leave(proposal, edits);
    };
    return { undo, commit };
  }

  /** Gives false if the revert's own patch is not the one that this log works out, as after an erasure it may not be. */
  private *repeat({ data, content }: LedgerEvent<'PatchesReverted'>, writer: Writer): Work<boolean> {
    this.revision++;
    this.reverts++;
    const proposals = new Set([...data.reverted, ...data.conflicted]);
    const isOfAgent = [...proposals].every(
      (id) => (data.agent ?? this.kept.get(id)?.by) === this.kept.get(id)?.by,
    );
    const { undo, commit } = yield* this.tryUndo(proposals);
    const isSame = jsonEqual(
      [undo.reverted, undo.conflicted, undo.patch],
      [data.reverted, data.conflicted, content.patch],
    );
    if (!isSame || !isOfAgent) this.misfits.push(writer.position);
    if (isSame) commit();
    else
      for (const id of data.reverted) for (const edit of this.kept.get(id)?.edits ?? []) edit.lostAt = writer;
    return isSame;
  }

  private leave(proposal: number, edits: Edit[]): void {
    const kept = this.kept.get(proposal) as KeptPatch;
    kept.edits = edits;
    if (edits.length > 0) return;
    this.kept.delete(proposal);
    this.bytes -= kept.bytes;
  }
}

function operationFor({ path, before, after }: Restoration): Json {
  if (after === undefined) return { op: 'remove', path: formatPointer(path) };
  return { op: before === undefined ? 'add' : 'replace', path: formatPointer(path), value: after };
}
