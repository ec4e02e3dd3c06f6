import type { LedgerEvent } from '@docket/events';
import type { Path } from '@docket/json';
import type { WorkspaceState } from '../model/state';
import { ContentRewriter } from './content-rewriter';
import type { ErasedShares } from './erased-shares';
import { textsOf } from './matching/finds';
import type { Rewriter, Rewritten, Occurrence } from './rewriter';
import type { Spellings } from './spellings';

/** Random letters and digits, which hold a short text now and then by chance. */
const DIGEST_FIELDS = [
  'requestKey',
  'requestDigest',
  'sessionKey',
  'claimKey',
  'keyHash',
  'keySalt',
  'leafHash',
  'stepsDigest',
  'basis',
  'contentHash',
  'signature',
  'publicKey',
];

/** Erases a person's texts from content, and notes where they stay in leaves. */
export class TextRewriter implements Rewriter {
  constructor(
    private readonly spellings: Spellings,
    private readonly shares: ErasedShares,
  ) {}

  rewrite(event: LedgerEvent, state: WorkspaceState): Rewritten {
    const inLeaf = occurrencesInLeaf(this.spellings, event);
    const rewriter = new ContentRewriter(this.spellings, state, event);
    const content = this.shares.rewrite(event, rewriter.rewrite());
    return { content, occurrences: inLeaf.concat(rewriter.occurrences), spared: rewriter.spared };
  }

  clean(text: string): string {
    return this.spellings.replace(text);
  }
}

export function occurrencesInLeaf(spellings: Spellings, { actor, data }: LedgerEvent): Occurrence[] {
  const occurrences: Occurrence[] = [];
  const search = (value: unknown, path: Path): void => {
    if (typeof value === 'string') {
      const { finds } = spellings.search(value);
      if (finds[0])
        occurrences.push({ path, text: value, at: finds[0].start, texts: textsOf(finds), kept: 'DATA' });
    }
    // Only a policy's keys and numbers are someone's own.
    const isPolicy = path[1] === 'document';
    if (isPolicy && typeof value === 'number') search(String(value), path);
    if (typeof value !== 'object' || value === null) return;
    for (const [key, item] of Object.entries(value)) {
      if (DIGEST_FIELDS.includes(key)) continue;
      if (isPolicy && !Array.isArray(value)) search(key, [...path, key]);
      search(item, [...path, key]);
    }
  };
  search({ actor, data }, []);
  return occurrences;
}
