import { UNMETERED, type Path, type WorkMeter } from '@docket/json';
import type { Facts } from '../../model/checks';
import { factsAbout } from '../../model/facts';
import { isInForce } from '../../model/grant-book';
import type { WorkspaceState } from '../../model/state';
import type { ByOwner } from '../resources/resource-index';
import type { Rule } from './rule';
import { RuleIndex, type Holder } from './rule-index';

const STEPS_PER_LOOK_UP = 8;
const STEPS_PER_RULE = 6;

export interface DenialsBeneath {
  count: number;
  /** Whether each binds every spelling of its keys. */
  areFolded: boolean;
  all: () => Rule[];
  /** Those whose pattern goes on through one of the keys. */
  through: (keys: string[]) => Rule[];
}

/** The rules that bind one principal at one time. Each answer is in the order of issue. */
export class Rights {
  private readonly index: RuleIndex;
  private readonly grantees: ReadonlySet<string>;
  private readonly mayHaveLapsed: boolean;

  constructor(
    state: WorkspaceState,
    principal: Holder,
    private readonly time: string,
    /** Pays for each look-up, and for whatever is done with these rights. */
    readonly work: WorkMeter = UNMETERED,
    /** What their conditions see. A read has no user, context or session. */
    readonly facts: Facts = factsAbout(state, principal, time),
  ) {
    const { grants, formerRules } = state;
    this.index = RuleIndex.of(grants, formerRules);
    this.grantees = this.index.prepare(principal);
    this.mayHaveLapsed = grants.mayHaveLapsed(time);
  }

  forTool(name: string): Rule[] {
    const { allows, denials } = this.index;
    return inOrder(this.own(allows.forTool(name), denials.forTool(name)));
  }

  covering(tree: string, path: Path): Rule[] {
    const { allows, denials } = this.index;
    return inOrder(this.charged(this.own(allows.covering(tree, path), denials.covering(tree, path))));
  }

  beneath(tree: string, path: Path): Rule[] {
    return inOrder(this.listsBeneath(tree, path).flat());
  }

  /** It pays as much as `beneath` does, since that is part of the rules, but goes through none of them. */
  denialsBeneath(tree: string, path: Path, ofReadAlone: boolean): DenialsBeneath {
    const [, denials] = this.listsBeneath(tree, path);
    const index = ofReadAlone ? this.index.readDenials : this.index.denials;
    const lists = ofReadAlone && denials.length > 0 ? this.own(index.beneath(tree, path)) : denials;
    return {
      count: countOf(lists),
      areFolded: !this.index.former?.matchesNamesExactly,
      all: () => inOrder(lists),
      through: (keys) => inOrder(this.own(index.through(tree, path, keys))),
    };
  }

  hasRuleBeneath(tree: string, path: Path): boolean {
    return this.listsBeneath(tree, path).some((lists) => lists.length > 0);
  }

  hasAnyOn(tree: string): boolean {
    if (this.covering(tree, []).some(({ grant }) => grant.effect === 'ALLOW')) return true;
    return this.listsBeneath(tree, [])[0].length > 0;
  }

  private listsBeneath(tree: string, path: Path): [allows: Rule[][], denials: Rule[][]] {
    const allows = this.own(this.index.allows.beneath(tree, path));
    const denials = this.own(this.index.denials.beneath(tree, path));
    this.charged([...allows, ...denials]);
    return [allows, denials];
  }

  /** The lists of the principal's rules that are in force at some places. None is empty. */
  private own(places: ByOwner<Rule>[], more: ByOwner<Rule>[] = []): Rule[][] {
    const { grantees } = this;
    const lists: Rule[][] = [];
    for (const place of more.length === 0 ? places : [...places, ...more]) {
      for (const grantee of place.size < grantees.size ? place.keys() : grantees) {
        const rules = grantees.has(grantee) && place.get(grantee);
        if (rules) lists.push(rules);
      }
    }
    if (!this.mayHaveLapsed) return lists;
    return lists
      .map((rules) => rules.filter(({ grant }) => isInForce(grant, this.time)))
      .filter((rules) => rules.length > 0);
  }

  private charged(lists: Rule[][]): Rule[][] {
    this.work.spend(STEPS_PER_LOOK_UP + STEPS_PER_RULE * countOf(lists));
    return lists;
  }
}

function countOf(lists: Rule[][]): number {
  return lists.reduce((sum, { length }) => sum + length, 0);
}

function inOrder(lists: Rule[][]): Rule[] {
  const rules: Rule[] = [];
  for (const list of lists) for (const rule of list) rules.push(rule);
  return rules.length < 2 ? rules : rules.sort((a, b) => a.grant.id - b.grant.id);
}
