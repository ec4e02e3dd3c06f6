import type { Access } from '@docket/events';
import {
  formatPointer,
  isArrayNode,
  isObjectNode,
  keysOfEither,
  kindOfChange,
  nodeAt,
  WORK,
  type ChangeKind,
  type JsonNode,
  type Path,
} from '@docket/json';
import type { Bindings, ConditionFailure } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { KeySpellings } from '../resources/key-spellings';
import { PLAIN } from '../resources/names';
import { matchesBeneath, workOfVisit } from '../resources/pattern';
import type { DenialsBeneath, Rights } from './rights';
import type { Rule } from './rule';
import { weighMatches, type Match, type Ruling } from './ruling';

const MANY_DENIALS = 8;

/** Rules on access to one tree as it goes from `before` to `after`. For a read, the two are the same. */
export class TreeAccess {
  private readonly results = new Map<string, boolean | ConditionFailure>();

  /** Many operations may name the same wide node. */
  private readonly denials = new Map<string, Match[]>();

  private spellings: KeySpellings | undefined;

  constructor(
    private readonly rights: Rights,
    private readonly tree: string,
    private readonly before: JsonNode | undefined,
    private readonly after: JsonNode | undefined,
    private readonly meter: () => StepMeter,
    private readonly secrets: string[] = [],
  ) {}

  /** On the node itself, whatever may be denied beneath it. */
  ruleOnNode(access: Access, path: Path): Ruling {
    return this.weigh(this.covering(access, path));
  }

  /** On the node and all that is beneath it, before or after. */
  ruleOnSubtree(access: 'READ' | ChangeKind, path: Path): Ruling {
    return this.weigh(this.covering(access, path).concat(this.denialsBeneath(access, path)));
  }

  /** The topmost nodes at or beneath the path that may not be read. */
  unreadable(path: Path): Path[] {
    if (this.ruleOnNode('READ', path).outcome !== 'allowed') return [path];
    return this.denialsBeneath('READ', path)
      .filter((match) => this.holds(match) !== false)
      .map((match) => match.path);
  }

  /** What the conditions of READ at and above the node say. While this stays, they hide and show the same beneath it. */
  readConditions(path: Path): string {
    return this.covering('READ', path)
      .map((match) => this.holds(match))
      .map((result) => (typeof result === 'boolean' ? result : 'failed'))
      .join();
  }

  private covering(access: Access, path: Path): Match[] {
    return this.rights
      .covering(this.tree, path)
      .filter(({ grant }) => grant.access.includes(access))
      .map((rule) => ({ rule, path: path.slice(0, rule.pattern.length) }));
  }

  private denialsBeneath(access: 'READ' | ChangeKind, path: Path): Match[] {
    const denials = this.rights.denialsBeneath(this.tree, path, access === 'READ');
    if (denials.count === 0) return [];
    const key = access + formatPointer(path);
    const matches = this.denials.get(key) ?? this.matchDenials(this.worthTrying(denials, path), access, path);
    this.denials.set(key, matches);
    this.rights.work.spend(WORK.member * matches.length);
    return matches;
  }

  /** Leaves out those that name a key which the node lacks. They are paid for all the same, as the rules count them. */
  private worthTrying({ count, areFolded, all, through }: DenialsBeneath, path: Path): Rule[] {
    const [before, after] = [nodeAt(this.before, path), nodeAt(this.after, path)];
    const nodes = [before, after].filter((node) => node !== undefined);
    if (nodes.length === 0) return [];
    const isLong = nodes.some((node) => isArrayNode(node) && node.length > count);
    if (count < MANY_DENIALS || !areFolded || isLong) return all();
    const keys = keysOfEither(before, after);
    // Beside a value that is no object, a key that is spelled just as a pattern's segment matches it too.
    if (keys.length > count || (keys.some((key) => !PLAIN.test(key)) && !nodes.every(isObjectNode)))
      return all();

    const rules = through(keys);
    if (rules.length === count) return rules;
    const { work } = this.rights;
    work.spend((count - rules.length) * workOfVisit(path));
    this.spellings ??= new KeySpellings(work);
    for (const node of nodes) this.spellings.keysLike('', node);
    return rules;
  }

  private matchDenials(rules: Rule[], access: 'READ' | ChangeKind, path: Path): Match[] {
    return rules.flatMap((rule) => {
      const denied = rule.grant.access;
      // Replacing a parent by a scalar removes its children, so a DENY on removing them counts too.
      const isDenied = (node: Path): boolean =>
        denied.includes(access) ||
        denied.includes(kindOfChange(nodeAt(this.before, node), nodeAt(this.after, node)));
      return matchesBeneath(
        rule.pattern,
        path,
        nodeAt(this.before, path),
        nodeAt(this.after, path),
        this.rights.work,
        rule.isFolded && (this.spellings ??= new KeySpellings(this.rights.work)),
      )
        .filter(isDenied)
        .map((node) => ({ rule, path: node }));
    });
  }

  private weigh(matches: Match[]): Ruling {
    return weighMatches(
      matches,
      (match) => this.holds(match),
      ({ rule, path }) => rule.condition?.valuesRead?.(this.bindingsAt(path), this.rights.facts),
    );
  }

  private holds({ rule, path }: Match): boolean | ConditionFailure {
    if (!rule.condition) return true;
    const key = `${rule.grant.id}${formatPointer(path)}`;
    const result =
      this.results.get(key) ?? rule.condition(this.bindingsAt(path), this.meter(), this.rights.facts);
    this.results.set(key, result);
    return result;
  }

  private bindingsAt(path: Path): Bindings {
    return { before: nodeAt(this.before, path), after: nodeAt(this.after, path), secrets: this.secrets };
  }
}
