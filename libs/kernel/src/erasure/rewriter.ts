import type { LedgerEvent } from '@docket/events';
import type { Json, Path } from '@docket/json';
import type { WorkspaceState } from '../model/state';

/** A place in an event that holds what is to be erased. */
export interface Occurrence {
  /** From the event's root, such as `content`, `args`, `to`. */
  path: Path;
  /** What a dry run may show of the place. */
  text: string;
  /** What stands there afterwards, if `text` may not be shown then. */
  rewritten?: string;
  /** More than a text goes there, so nothing of the place may be shown afterwards. */
  isHidden?: boolean;
  /** Where in both the find begins. */
  at?: number;
  /** The indexes of the texts that it holds. */
  texts?: number[];
  /** Why it stays, if it does. */
  kept?: 'DATA' | 'NUMBER' | 'SYNTAX' | 'STATE' | 'HELD';
}

/** A longer word, address or number that holds one of the texts, and is taken for someone else's. */
export interface Spared {
  text: number;
  word: string;
}

export interface Rewritten {
  /** Absent if nothing changes. */
  content?: Json;
  occurrences: Occurrence[];
  spared?: Spared[];
}

/** What one erasure takes out of the ledger: a person's texts, or secrets. */
export interface Rewriter {
  /** `state` is the fold of the rewritten events before this one. */
  rewrite(event: LedgerEvent, state: WorkspaceState): Rewritten;
  /** For words that go with the erasure, such as the paths in its result. */
  clean(text: string): string;
  /** For its reason, if that loses more. */
  cleanReason?(text: string): string;
}
