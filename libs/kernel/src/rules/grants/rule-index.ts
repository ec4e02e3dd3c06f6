import { GROUP_PREFIX } from '@docket/events';
import type { FormerRules } from '../../model/former-rules';
import { isHeldBy, type Grant, type GrantBook, type Issued } from '../../model/grant-book';
import type { Principal } from '../../model/state';
import type { Resource } from '../resources/resource';
import { ResourceIndex } from '../resources/resource-index';
import { compileTerms, type Rule } from './rule';

/** An ended grant leaves empty nodes behind, so an index is built afresh once this many more have come and gone. */
const SPARE_CHANGES = 1000;

export type Holder = Pick<Principal, 'id' | 'groups'>;

interface Filed {
  issued?: Issued;
  entries: Map<Grant, { place: Resource; rule: Rule }[]>;
}

const indexes = new WeakMap<GrantBook, RuleIndex>();

/** The names under which a principal can hold grants. */
export function granteesOf({ id, groups }: Holder): string[] {
  return groups.length === 0 ? [id] : [id, ...new Set(groups.map((group) => GROUP_PREFIX + group))];
}

/**
 * The grants of a workspace, by what they apply to. There is one index for all grantees, so a look-up costs no more
 * for a principal with many groups. A grantee's grants are compiled and filed when it is first asked for.
 */
export class RuleIndex {
  readonly allows = new ResourceIndex<Rule>();
  readonly denials = new ResourceIndex<Rule>();
  /** Those of the denials that forbid reading. */
  readonly readDenials = new ResourceIndex<Rule>();
  private readonly filed = new Map<string, Filed>();
  /** A principal is replaced whenever it changes. */
  private readonly prepared = new WeakMap<Holder, { changes: number; grantees: Set<string> }>();
  private readonly builtAt: number;

  private constructor(
    private readonly book: GrantBook,
    readonly former: FormerRules | undefined,
  ) {
    this.builtAt = book.changes;
  }

  static of(book: GrantBook, former?: FormerRules): RuleIndex {
    const known = indexes.get(book);
    if (known && known.former === former && book.changes - known.builtAt <= 2 * book.size + SPARE_CHANGES)
      return known;
    const index = new RuleIndex(book, former);
    indexes.set(book, index);
    return index;
  }

  /** Brings a principal's grants up to date, and gives the owners under which they are filed. */
  prepare(holder: Holder): ReadonlySet<string> {
    const { changes } = this.book;
    const known = this.prepared.get(holder);
    if (known?.changes === changes) return known.grantees;
    const grantees = new Set(granteesOf(holder));
    for (const grantee of grantees) this.update(grantee);
    this.prepared.set(holder, { changes, grantees });
    return grantees;
  }

  private update(grantee: string): void {
    const issued = this.book.issuedTo(grantee);
    const known = this.filed.get(grantee);
    if (known?.issued === issued) return;
    const entries: Filed['entries'] = known?.entries ?? new Map<Grant, []>();
    this.filed.set(grantee, { issued, entries });
    for (const [grant, filed] of entries) {
      if (issued?.grants.has(grant)) continue;
      for (const { place, rule } of filed)
        for (const index of this.indexesFor(grant)) index.remove(place, grantee, rule);
      entries.delete(grant);
    }
    for (const grant of issued?.grants ?? []) {
      if (entries.has(grant)) continue;
      const filed = this.entriesOf(grant, grantee);
      for (const { place, rule } of filed)
        for (const index of this.indexesFor(grant)) index.add(place, grantee, rule);
      entries.set(grant, filed);
    }
  }

  private entriesOf(grant: Grant, grantee: string): { place: Resource; rule: Rule }[] {
    // A what-if's own grant means what it would mean if it were issued today.
    const former = grant.id < 0 ? undefined : this.former;
    if (former?.matchesNamesExactly ? grant.to !== grantee : !isHeldBy(grant, grantee)) return [];
    const { places, condition } = compileTerms(grant, former);
    return places.map((place) => ({
      place,
      rule: {
        grant,
        pattern: place.kind === 'tree' ? place.pattern : [],
        isFolded: place.isFolded,
        condition,
      },
    }));
  }

  private indexesFor({ effect, access }: Grant): ResourceIndex<Rule>[] {
    if (effect === 'ALLOW') return [this.allows];
    return access.includes('READ') ? [this.denials, this.readDenials] : [this.denials];
  }
}
