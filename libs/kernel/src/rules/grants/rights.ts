import { GROUP_PREFIX } from '@docket/events';
import { UNMETERED, type Path, type WorkMeter } from '@docket/json';
import { isInForce } from '../../model/grant-book';
import type { Principal, WorkspaceState } from '../../model/state';
import { rulesOf, type Rule, type RuleIndex } from './rule-index';

const STEPS_PER_LOOK_UP = 8;
const STEPS_PER_RULE = 6;

export type Holder = Pick<Principal, 'id' | 'groups'>;

/** The names under which a principal can hold grants. */
export function granteesOf({ id, groups }: Holder): string[] {
  return groups.length === 0 ? [id] : [id, ...new Set(groups.map((group) => GROUP_PREFIX + group))];
}

/** The rules that bind one principal at one time. Each answer is in the order of issue. */
export class Rights {
  private readonly indexes: RuleIndex[];

  constructor(
    { grants, formerRules }: WorkspaceState,
    principal: Holder,
    private readonly time: string,
    /** Pays for each look-up, and for whatever is done with these rights. */
    readonly work: WorkMeter = UNMETERED,
  ) {
    this.indexes = granteesOf(principal)
      .map((grantee) => rulesOf(grants, grantee, formerRules))
      .filter((index) => index !== undefined);
  }

  forTool(name: string): Rule[] {
    const found: Rule[] = [];
    for (const index of this.indexes) index.collectForTool(name, found);
    return this.current(found);
  }

  covering(tree: string, path: Path): Rule[] {
    const found: Rule[] = [];
    for (const index of this.indexes) index.collectCovering([tree, ...path], found);
    return this.charged(this.current(found));
  }

  beneath(tree: string, path: Path): Rule[] {
    const found: Rule[] = [];
    for (const index of this.indexes) index.collectBeneath([tree, ...path], found);
    return this.charged(this.current(found));
  }

  hasAnyOn(tree: string): boolean {
    const allows = ({ grant }: Rule): boolean => grant.effect === 'ALLOW';
    return this.covering(tree, []).some(allows) || this.beneath(tree, []).some(allows);
  }

  private charged(rules: Rule[]): Rule[] {
    this.work.spend(STEPS_PER_LOOK_UP + STEPS_PER_RULE * rules.length);
    return rules;
  }

  private current(rules: Rule[]): Rule[] {
    const inForce = rules.filter(({ grant }) => isInForce(grant, this.time));
    const isInOrder = inForce.every(
      ({ grant }, index) => grant.id >= (inForce[index - 1]?.grant.id ?? -Infinity),
    );
    return isInOrder ? inForce : inForce.sort((a, b) => a.grant.id - b.grant.id);
  }
}
