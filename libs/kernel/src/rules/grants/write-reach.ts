import type { Path } from '@docket/json';
import { foldName } from '../resources/names';
import { WILDCARD } from '../resources/pattern';
import type { Rights } from './rights';
import type { Rule } from './rule';

/** How much of the nodes that a pattern matches may be written: one of them throughout, only parts, or nothing. */
export type Reach = 'all' | 'some' | 'none';

/** Where a principal may write in a tree, whatever the tree holds. So a conditional ALLOW counts, and such a DENY does not. */
export class WriteReach {
  private readonly allows: Rule[];
  private readonly denials: Rule[];

  constructor(rights: Rights, tree: string) {
    const rules = [...rights.covering(tree, []), ...rights.beneath(tree, [])]
      .filter(({ grant }) => grant.access.some((access) => access !== 'READ'))
      .map((rule) => ({ ...rule, pattern: rule.pattern.map(foldName) }));
    this.allows = rules.filter(({ grant }) => grant.effect === 'ALLOW');
    this.denials = rules.filter(({ grant, condition }) => grant.effect === 'DENY' && !condition);
  }

  of(pattern: Path): Reach {
    const open = this.openAt(pattern);
    const isWhole = ({ allow, place }: (typeof open)[number]): boolean =>
      allow.pattern.length <= pattern.length &&
      !this.denials.some((denial) => denial.pattern.length > place.length && meet(denial.pattern, place));
    if (open.some(isWhole)) return 'all';
    return open.length > 0 ? 'some' : 'none';
  }

  /** The folded keys of such a node through which something may be written. The wildcard stands for any. */
  keysOf(pattern: Path): string[] {
    return this.openAt(pattern).map(({ place }) => place[pattern.length] ?? WILDCARD);
  }

  private openAt(pattern: Path): { allow: Rule; place: Path }[] {
    const folded = pattern.map(foldName);
    return this.allows.flatMap((allow) => {
      const place = meet(allow.pattern, folded);
      if (!place) return [];
      const denied = this.denials.flatMap((denial) =>
        covers(denial.pattern, place) ? denial.grant.access : [],
      );
      const isOpen = allow.grant.access.some((access) => access !== 'READ' && !denied.includes(access));
      return isOpen ? { allow, place } : [];
    });
  }
}

/** The pattern of what lies under both, if anything does. */
function meet(left: Path, right: Path): Path | undefined {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  const agree = short.every((key, index) => key === WILDCARD || [WILDCARD, key].includes(long[index] ?? ''));
  return agree ? long.map((key, index) => (key === WILDCARD ? (short[index] ?? key) : key)) : undefined;
}

function covers(outer: Path, inner: Path): boolean {
  return (
    outer.length <= inner.length && outer.every((key, index) => key === WILDCARD || key === inner[index])
  );
}
