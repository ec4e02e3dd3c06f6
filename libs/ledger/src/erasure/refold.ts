import {
  decodeEvent,
  Refusal,
  UnreadableEventError,
  type ErasedEntry,
  type LedgerEvent,
  type StoredEvent,
} from '@docket/events';
import type { Json } from '@docket/json';
import type { WorkspaceState } from '@docket/kernel';
import { hashContent } from '@docket/proof';
import { Fold } from '../fold';
import { randomSalt } from '../salts';
import type { Replacement } from '../store';

/** How many positions one `ContentErased` names. An excerpt carries such a leaf whole. */
const PART_ENTRIES = 1000;

/** Gives an event's new content: null to drop it, undefined to leave it. `state` is the rewritten past. */
export type Rewrite = (event: LedgerEvent, state: WorkspaceState, stored: StoredEvent) => Json | undefined;

/** What takes effect in one commit, as an erasure of its own. */
export interface Instalment {
  readonly id: number;
  /** The entries of each `ContentErased` to come. */
  readonly parts: ErasedEntry[][];
  /** For the caller to take away. */
  readonly unstaged: Replacement[];
}

/** Folds history as it would be after an erasure, which shows that it still can be folded. */
export class Refold {
  /** As the last instalment will leave it. */
  readonly fold: Fold;
  readonly instalments: Instalment[];
  count = 0;

  /** Each of the `erasures` but the last takes `eventsEach` of the changed events, in their order. */
  constructor(
    erasures: number[],
    private readonly rewrite: Rewrite,
    private readonly eventsEach: number = Infinity,
  ) {
    this.instalments = erasures.map((id) => ({ id, parts: [], unstaged: [] }));
    this.fold = new Fold(erasures.at(-1));
  }

  add(original: StoredEvent): void {
    const event = decodeEvent(original);
    const content = this.rewrite(event, this.fold.state, original);
    const stored = content === undefined ? original : this.replace(original, content);
    const place = `the ${event.type} at position ${event.position}`;
    const rewritten =
      stored === original ? event : refusing(`${place} would no longer be valid`, () => decodeEvent(stored));
    refusing(`history would no longer fold at ${place}`, () => this.fold.add(stored, rewritten));
  }

  private replace({ position, leaf }: StoredEvent, value: Json): StoredEvent {
    const sealed = value === null ? undefined : { salt: randomSalt(), content: JSON.stringify(value) };
    const contentHash = sealed ? hashContent(sealed.salt, sealed.content) : null;
    const index = Math.min(Math.floor(this.count++ / this.eventsEach), this.instalments.length - 1);
    const { parts, unstaged } = this.instalments[index] as Instalment;
    if ((parts.at(-1)?.length ?? PART_ENTRIES) === PART_ENTRIES) parts.push([]);
    parts.at(-1)?.push({ position, contentHash });
    unstaged.push({ position, part: parts.length - 1, ...sealed });
    // Where the erasure will stand is not known yet, and no fold depends on it.
    return { position, leaf, ...sealed, erasure: { position: Infinity, contentHash } };
  }
}

function refusing<T>(problem: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UnreadableEventError)) throw error;
    throw new Refusal('CONFLICT', `Nothing was erased: ${problem}.`);
  }
}
