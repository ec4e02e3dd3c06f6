import { decodeLeaf, storedSize, UnreadableEventError, type Leaf, type StoredEvent } from '@docket/events';
import type { WorkspaceLedger } from '@docket/ledger';

const PAGE_EVENTS = 128;
/** Larger content is left out, and each feed that wants it loads it within its own share of memory. */
const SHARED_CONTENT_BYTES = 16 * 1024;
const PAGE_CONTENT_BYTES = 64 * 1024;
const KEPT_PAGES = 32;
/** A leaf is held both as text and decoded. */
const MEMORY_PER_BYTE = 3;

export interface FeedPage {
  /** With no `stored` where the content is large. */
  entries: { leaf: Leaf; contentBytes: number; stored?: StoredEvent }[];
  bytes: number;
  /** The page is outdated once the ledger has a later one. */
  erasure: number;
}

interface Kept {
  ledger: WorkspaceLedger;
  from: number;
  to: number;
  erasure: number;
  page: Promise<FeedPage>;
}

/** The pages that feeds have read lately, so that each is read and decoded once, however many follow the ledger. */
export class FeedPages {
  private kept: Kept[] = [];

  /** A page that holds the committed event at `position`. */
  async at(ledger: WorkspaceLedger, position: number): Promise<FeedPage> {
    for (;;) {
      const kept = this.find(ledger, position) ?? this.load(ledger, position);
      const page = await kept.page;
      if (position < kept.to) return page;
    }
  }

  forget(ledger: WorkspaceLedger): void {
    this.kept = this.kept.filter((each) => each.ledger !== ledger);
  }

  private find(ledger: WorkspaceLedger, position: number): Kept | undefined {
    return this.kept.findLast(
      (each) =>
        each.ledger === ledger &&
        each.from <= position &&
        position < each.to &&
        each.erasure === ledger.lastErasure,
    );
  }

  private load(ledger: WorkspaceLedger, from: number): Kept {
    const to = Math.min(ledger.size, from + PAGE_EVENTS);
    const page = readPage(ledger, from, to).then(
      (read) => {
        kept.to = from + read.entries.length;
        return read;
      },
      (error: unknown) => {
        kept.to = from;
        throw error;
      },
    );
    const kept: Kept = { ledger, from, to, erasure: ledger.lastErasure, page };
    if (this.kept.push(kept) > KEPT_PAGES) this.kept.shift();
    return kept;
  }
}

async function readPage(ledger: WorkspaceLedger, from: number, to: number): Promise<FeedPage> {
  const page: FeedPage = { entries: [], bytes: 0, erasure: ledger.lastErasure };
  const positions = Array.from({ length: to - from }, (_, index) => from + index);
  const [leaves, sizes] = await Promise.all([
    ledger.readLeaves(from, to),
    ledger.history.contentSizes(positions),
  ]);
  const shared: number[] = [];
  let contentBytes = 0;
  for (const position of positions.slice(0, leaves.length)) {
    const bytes = sizes.get(position) ?? 0;
    if (bytes <= SHARED_CONTENT_BYTES) {
      if ((contentBytes += bytes) > PAGE_CONTENT_BYTES) break;
      shared.push(position);
    }
    const text = { position, leaf: leaves[position - from] ?? '' };
    page.entries.push({ leaf: decodeLeaf(text), contentBytes: bytes });
    page.bytes += MEMORY_PER_BYTE * storedSize(text);
  }
  if (page.entries.length === 0) throw new UnreadableEventError(from, 'is missing');
  for (const stored of shared.length > 0 ? await ledger.history.readAt(shared) : []) {
    const entry = page.entries[stored.position - from];
    if (entry) entry.stored = stored;
    page.bytes += stored.content?.length ?? 0;
  }
  return page;
}
