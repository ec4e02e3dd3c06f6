import { createHash } from 'node:crypto';
import type { Erasure, ErasureText } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { formatPointer } from '@docket/json';
import { HeldPatches, type Occurrence, type Rewriter, type WorkspaceState } from '@docket/kernel';
import type { Rewrite } from '@docket/ledger';
import type { Holds } from './holds';

const MAX_PLACES_SHOWN = 10_000;
/** A request for this very erasure, what its approvers say, and their searches all come after the dry run. */
const AFTER_DRY_RUN: readonly string[] = ['ChangeRequested', 'ChangeApproved', 'ChangeRejected', 'DataRead'];
const MAX_WORDS_SHOWN = 10;
const CONTEXT_CHARACTERS = 30;
const EXCERPT_CHARACTERS = 120;

export type Found = Pick<Erasure, 'texts' | 'placeCount' | 'places' | 'keptCount' | 'kept'>;

/** Runs a rewriter over events, and keeps count of what it finds. */
export class Findings {
  readonly found: Found;
  /** The fold of what has been rewritten so far. */
  erasedState: WorkspaceState | undefined;
  /** Of the places that stay, those under a legal hold. */
  heldPlaces = 0;
  private readonly erasable = createHash('sha256');
  private readonly patches = new HeldPatches();
  private readonly rewriter: Rewriter;

  /** `request` is the position of the request for this erasure, which no hold keeps. */
  constructor(
    private readonly target: { rewriter: Rewriter; noteHeld?(event: LedgerEvent): void },
    private readonly holds: Holds,
    texts: number,
    private readonly isDryRun: boolean,
    private readonly request?: number,
  ) {
    this.rewriter = target.rewriter;
    const nothingOf = (index: number): ErasureText => ({
      index,
      placeCount: 0,
      keptCount: 0,
      sparedCount: 0,
      longerWords: [],
    });
    this.found = {
      texts: Array.from({ length: texts }, (_, index) => nothingOf(index)),
      placeCount: 0,
      places: [],
      keptCount: 0,
      kept: [],
    };
  }

  readonly rewrite: Rewrite = (event, state) => {
    this.erasedState = state;
    const { content, occurrences, spared = [] } = this.rewriter.rewrite(event, state);
    const { holds } = this;
    holds.follow(event);
    const incident = event.position === this.request ? undefined : holds.incidentOf(event.position);
    if (holds.isAny) this.patches.see(event, state, content, incident);
    for (const occurrence of occurrences)
      this.note(event, incident === undefined ? occurrence : this.asHeld(occurrence));
    for (const { text, word } of spared) this.noteSpared(this.found.texts[text], word);
    if (incident === undefined) return content;
    this.target.noteHeld?.(event);
    if (content !== undefined) holds.count(incident);
    return undefined;
  };

  /** Of the places to be erased so far. Those that stay are left out, since an id gains one with each event. */
  digest(): string {
    return this.erasable.copy().digest('hex');
  }

  private asHeld(occurrence: Occurrence): Occurrence {
    if (occurrence.kept) return occurrence;
    this.heldPlaces++;
    return { ...occurrence, kept: 'HELD', isHidden: true };
  }

  private note(
    { position, type }: LedgerEvent,
    { path, text, rewritten = text, at = 0, texts = [], kept: keptAs, isHidden }: Occurrence,
  ): void {
    const { found, rewriter, isDryRun } = this;
    for (const counts of [found, ...texts.flatMap((index) => found.texts[index] ?? [])])
      counts[keptAs ? 'keptCount' : 'placeCount']++;
    if (!keptAs && !AFTER_DRY_RUN.includes(type))
      this.erasable.update(JSON.stringify([position, path, text]));
    const places = keptAs ? found.kept : found.places;
    if (places.length >= MAX_PLACES_SHOWN) return;
    // What has just been erased is not repeated; what stays is shown as it stays.
    const shown = isHidden ? path.slice(0, 2) : path;
    const segments = isDryRun || path[0] !== 'content' ? path : shown.map((each) => rewriter.clean(each));
    places.push({
      position,
      type,
      path: formatPointer(segments),
      excerpt: isDryRun ? around(text, at) : isHidden ? '' : around(rewritten, at),
      keptAs,
    });
  }

  private noteSpared(counts: ErasureText | undefined, word: string): void {
    if (!counts) return;
    counts.sparedCount++;
    const { longerWords } = counts;
    if (this.isDryRun && longerWords.length < MAX_WORDS_SHOWN && !longerWords.includes(word))
      longerWords.push(word);
  }
}

function around(text: string, index: number): string {
  const from = Math.max(0, index - CONTEXT_CHARACTERS);
  const to = from + EXCERPT_CHARACTERS;
  // Through bytes, since a slice would keep the whole of a long text alive.
  const part = Buffer.from(text.slice(from, to)).toString();
  return `${from > 0 ? '…' : ''}${part}${to < text.length ? '…' : ''}`;
}
