import { badInputAt, Refusal, refusingAt, type GrantTerms } from '@docket/events';
import type { Path } from '@docket/json';
import type { Condition } from '../../model/checks';
import type { FormerRules } from '../../model/former-rules';
import { isHeldBy, type Grant, type GrantBook, type Issued } from '../../model/grant-book';
import { CALL_VARIABLES, compileCondition, NODE_VARIABLES } from '../expressions/condition';
import { foldName } from '../resources/names';
import { matchesGlob, WILDCARD } from '../resources/pattern';
import { PatternTrie } from '../resources/pattern-trie';
import { parseResource, type Resource } from '../resources/resource';
import { restrictionOf } from '../resources/restrictions';

/** A grant, ready to be checked. */
export interface Rule {
  grant: Grant;
  /** Within the tree; empty for a tool. */
  pattern: Path;
  isFolded?: true;
  condition?: Condition;
}

export interface CompiledTerms {
  places: Resource[];
  condition?: Condition;
  /** Why these terms cannot be saved. Their condition then always fails. */
  refusal?: Refusal;
}

const compiled = new WeakMap<GrantTerms, CompiledTerms & { former?: FormerRules }>();

/** Throws only for a resource that no version of the rules would have stored. */
export function compileTerms(terms: GrantTerms, former?: FormerRules): CompiledTerms {
  const known = compiled.get(terms);
  if (known && known.former === former) return known;
  const fresh = { ...compileAfresh(terms, former), former };
  compiled.set(terms, fresh);
  return fresh;
}

function compileAfresh({ effect, resource: text, when }: GrantTerms, former?: FormerRules): CompiledTerms {
  const resource = refusingAt('resource', () => parseResource(text));
  const { places, problem } = effect === 'DENY' ? restrictionOf(resource, former) : { places: [resource] };
  const variables = resource.kind === 'tool' ? CALL_VARIABLES : NODE_VARIABLES;
  try {
    if (problem) throw badInputAt(['resource'], `${JSON.stringify(text)} ${problem}`);
    if (when === undefined) return { places };
    const compile = former?.compileCondition ?? compileCondition;
    return { places, condition: refusingAt('when', () => compile(when, variables)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { places, condition: failingCondition(error), refusal: error };
  }
}

/** Stands for a stored rule that would now be refused. */
export function failingCondition({ message }: Refusal): Condition {
  return () => ({ problem: 'is no longer valid, and must be written again', detail: message });
}

/** A what-if's own grant means what it would mean if it were issued today. */
export function rulesFor({ id }: Grant, former: FormerRules | undefined): FormerRules | undefined {
  return id < 0 ? undefined : former;
}

/** By the grantee's exact name, under the rules that were last asked for. */
const indexes = new WeakMap<Issued, { former?: FormerRules; byName: Map<string, RuleIndex> }>();

export function rulesOf(grants: GrantBook, grantee: string, former?: FormerRules): RuleIndex | undefined {
  const issued = grants.issuedTo(grantee);
  if (!issued) return undefined;
  let known = indexes.get(issued);
  if (!known || known.former !== former) indexes.set(issued, (known = { former, byName: new Map() }));
  let index = known.byName.get(grantee);
  if (!index) {
    const isBound = (grant: Grant): boolean =>
      rulesFor(grant, former)?.matchesNamesExactly ? grant.to === grantee : isHeldBy(grant, grantee);
    index = new RuleIndex([...issued.grants].filter(isBound), former);
    known.byName.set(grantee, index);
  }
  return index;
}

/** One grantee's rules, by what they apply to. Each look-up adds to `found`. */
export class RuleIndex {
  private readonly spellings: Places[];

  constructor(grants: Iterable<Grant>, former?: FormerRules) {
    const [exact, folded] = [new Places((name) => name), new Places(foldName)];
    for (const grant of grants) {
      const { places, condition } = compileTerms(grant, rulesFor(grant, former));
      for (const place of places) {
        const pattern = place.kind === 'tree' ? place.pattern : [];
        (place.isFolded ? folded : exact).add(place, { grant, pattern, isFolded: place.isFolded, condition });
      }
    }
    this.spellings = [exact, folded].filter(({ isEmpty }) => !isEmpty);
  }

  collectForTool(name: string, found: Rule[]): void {
    for (const places of this.spellings) places.collectForTool(name, found);
  }

  /** A path starts with the tree's name. */
  collectCovering(path: Path, found: Rule[]): void {
    for (const { trees } of this.spellings) trees.collectCovering(path, found);
  }

  collectBeneath(path: Path, found: Rule[]): void {
    for (const { trees } of this.spellings) trees.collectBeneath(path, found);
  }
}

class Places {
  isEmpty = true;
  readonly trees: PatternTrie<Rule>;
  private readonly toolsByName = new Map<string, Rule[]>();
  private readonly toolGlobs: { glob: string; rule: Rule }[] = [];

  constructor(private readonly spell: (name: string) => string) {
    this.trees = new PatternTrie(spell);
  }

  add(place: Resource, rule: Rule): void {
    this.isEmpty = false;
    if (place.kind === 'tree') this.trees.add([place.tree, ...place.pattern], rule);
    else if (place.glob.includes(WILDCARD)) this.toolGlobs.push({ glob: place.glob, rule });
    else this.toolsByName.set(place.glob, [...(this.toolsByName.get(place.glob) ?? []), rule]);
  }

  collectForTool(written: string, found: Rule[]): void {
    const name = this.spell(written);
    for (const rule of this.toolsByName.get(name) ?? []) found.push(rule);
    for (const { glob, rule } of this.toolGlobs) if (matchesGlob(glob, name)) found.push(rule);
  }
}
