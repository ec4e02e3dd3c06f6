// An erasure must not open what a rule keeps shut. A rule is in a leaf, so it keeps a text that the trees lose;
// and a rule that looks a name up in a tree, such as in a blocklist, finds the token there.
import { Refusal } from '@docket/events';
import {
  formatPointer,
  MalformedPatchError,
  materialize,
  nodeAt,
  parsePatch,
  parsePointer,
  PatchConflictError,
  Patcher,
  UNMETERED,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import { policyOf, type PolicyDocument } from '../gate/policy';
import type { SchemaCheck } from '../model/checks';
import type { Grant } from '../model/grant-book';
import type { WorkspaceState } from '../model/state';
import { StepMeter } from '../model/step-meter';
import { OutOfWork, WorkBudget } from '../model/work-budget';
import { cardRuleTexts } from '../rules/cards/card-rules';
import { KeySpellings } from '../rules/resources/key-spellings';
import { foldName } from '../rules/resources/names';
import { matchesBeneath, WILDCARD } from '../rules/resources/pattern';
import {
  afterErasure,
  erasedPlaceReadBy,
  hasRenamedKey,
  isChanged,
  membersOf,
  type Place,
  type Scope,
} from './reads';
import type { ErasedPlaces } from './person/erased-places';
import type { Spellings } from './spellings';

export interface AffectedRule {
  /** One sentence. */
  problem: string;
  /** Whether it would no longer guard what it guards today. */
  loosens: boolean;
}

/** What an erasure takes beside the texts that it takes from trees. */
export interface MoreErased {
  /** Finds what goes from all other content. */
  elsewhere?: Spellings;
  places?: ErasedPlaces;
}

const NAMES = 'names one of the texts, and will not match its token.';

/** During a halt there is time to mend the rules, so only then may an erasure loosen one. */
export function refuseLoosening(rules: AffectedRule[], { halted }: WorkspaceState): void {
  const [first, ...others] = rules.filter(({ loosens }) => loosens);
  if (!first || halted) return;
  const more = others.length > 0 ? ` A dry run lists ${others.length} more.` : '';
  throw new Refusal('CONFLICT', `${first.problem}${more} Halt, erase, mend the rule, and lift the halt.`);
}

/** The rules in force that would work otherwise after the erasure. */
export function rulesAffected(
  spellings: Spellings,
  state: WorkspaceState,
  more: MoreErased = {},
): AffectedRule[] {
  const survey = new RuleSurvey(spellings, state, more.elsewhere ?? spellings, more.places);
  return [
    ...state.grants.inForce(state.time).flatMap((grant) => survey.ofGrant(grant)),
    ...survey.ofPolicy(),
    ...survey.ofCards(),
    ...survey.ofWebhooks(),
  ];
}

class RuleSurvey {
  private readonly keys = new KeySpellings(UNMETERED);
  private readonly trees: [name: string, root: JsonNode][];

  constructor(
    private readonly spellings: Spellings,
    private readonly state: WorkspaceState,
    private readonly elsewhere: Spellings,
    private readonly erased: ErasedPlaces | undefined,
  ) {
    this.trees = treesToCome(state);
  }

  ofGrant({ id, effect, resource, when }: Grant): AffectedRule[] {
    const rule = `Grant ${id}, ${effect === 'DENY' ? 'a DENY' : 'an ALLOW'},`;
    const place = placeOf(resource);
    const isNamedInCondition = when !== undefined && this.spellings.occurIn(when);
    // An ALLOW on a tool sees only a call's arguments, which still come as they did.
    if (isNamedInCondition)
      return [{ problem: `${rule} ${NAMES}`, loosens: effect === 'DENY' || place !== undefined }];
    if (place && this.isNamedIn(place.tree, place.pattern))
      return [{ problem: `${rule} ${NAMES}`, loosens: effect === 'DENY' }];
    return place && when !== undefined ? this.ofCondition(rule, when, place.tree, place.pattern) : [];
  }

  ofPolicy(): AffectedRule[] {
    const document = this.state.policy?.document ?? {};
    const { ruleMonitors = [], tiers = [], budgets = [], trees = {} } = document as PolicyDocument;
    const namesText = ({ match = [], when = '' }: { match?: string[]; when?: string }): boolean =>
      match.some((resource) => {
        const place = placeOf(resource);
        return (
          place !== undefined && (this.isNamedIn(place.tree, place.pattern) || this.spellings.occurIn(when))
        );
      });
    const rules = [
      ...tiers.filter(namesText).flatMap(({ name }) => loosening(`The tier ${name} ${NAMES}`)),
      ...budgets.filter(namesText).flatMap(({ name }) => loosening(`The budget ${name} ${NAMES}`)),
      ...ruleMonitors.flatMap(({ id, expr }) => this.ofMonitor(`The rule monitor ${id}`, expr)),
      ...Object.entries(trees).flatMap(([tree, { schemas = {}, invariants = [] }]) => [
        ...Object.entries(schemas).flatMap(([at, schema]) => this.ofSchema(tree, at, schema)),
        ...invariants.flatMap(({ name, at, expr }) => {
          const [rule, pattern] = [`The invariant ${name} of the tree ${tree}`, parsePointer(at) ?? []];
          const isNamed = this.isNamedIn(tree, pattern) || this.spellings.occurIn(expr);
          return isNamed ? loosening(`${rule} ${NAMES}`) : this.ofInvariant(rule, expr, tree, pattern);
        }),
      ]),
    ];
    const isOnlyMentioned = rules.length === 0 && isChanged(document, this.spellings);
    return isOnlyMentioned
      ? [{ problem: 'The policy holds one of the texts, which stays there.', loosens: false }]
      : rules;
  }

  /** A card is content, so its rules would lose the text. The gate then denies every call until it is set again. */
  ofCards(): AffectedRule[] {
    return [...this.state.cards]
      .filter(([, entry]) => cardRuleTexts(entry).some((text) => this.elsewhere.occurIn(text)))
      .flatMap(([agent]) =>
        loosening(`A trigger or limit of the card of ${agent} holds one of the texts, and would lose it.`),
      );
  }

  ofWebhooks(): AffectedRule[] {
    return [...this.state.webhooks.values()]
      .filter(({ path }) => this.elsewhere.occurIn(path))
      .map(({ name }) => ({
        problem: `The URL of the webhook ${name} holds one of the texts, and will have its token. Register the webhook again.`,
        loosens: false,
      }));
  }

  private ofMonitor(rule: string, expr: string): AffectedRule[] {
    if (this.spellings.occurIn(expr)) return loosening(`${rule} ${NAMES}`);
    const trees = this.trees.map(([name, root]) => ({ node: { [name]: root } as Json, path: [] }));
    return this.ofReading(rule, expr, { trees });
  }

  private ofCondition(rule: string, expr: string, tree: string, pattern: Path): AffectedRule[] {
    const places = this.placesAt(tree, pattern);
    return this.ofReading(rule, expr, { before: places, after: places });
  }

  private ofInvariant(rule: string, expr: string, tree: string, pattern: Path): AffectedRule[] {
    const places = this.placesAt(tree, pattern);
    return this.ofReading(rule, expr, { before: places, after: places, tree: this.placesAt(tree, []) });
  }

  private ofReading(rule: string, expr: string, scope: Scope): AffectedRule[] {
    const path = erasedPlaceReadBy(expr, scope, this.spellings, this.erased);
    if (!path) return [];
    const place = formatPointer(
      (this.erased?.masked(path) ?? path).map((segment) =>
        this.spellings.occurIn(segment) ? WILDCARD : segment,
      ),
    );
    return loosening(
      `${rule} reads tree:${place.slice(1) || WILDCARD}, which holds ${this.erased ? "something of the person's" : 'one of the texts'}, and will find its token there. A name that is erased from a blocklist no longer blocks.`,
    );
  }

  private ofSchema(tree: string, at: string, schema: Json): AffectedRule[] {
    const { spellings } = this;
    const [rule, pattern] = [`The schema for tree:${tree}${at}`, parsePointer(at) ?? []];
    if (this.isNamedIn(tree, pattern) || isChanged(schema, spellings)) return loosening(`${rule} ${NAMES}`);
    const [text, places] = [JSON.stringify(schema), this.placesAt(tree, pattern)];
    const isRenamedWithin = (node: JsonNode): boolean =>
      hasRenamedKey(node, spellings) || membersOf(node).some(isRenamedWithin);
    if (
      text.includes('"patternProperties"') &&
      places.some(({ node, path }) => isRenamedWithin(node) || this.erased?.hasRenamedKeyWithin(path))
    )
      return loosening(`${rule} goes by the names of keys, and one of those would become a token.`);
    const { check } =
      policyOf(this.state)
        .trees.get(tree)
        ?.schemas.find((each) => each.at === at) ?? {};
    if (typeof check !== 'function') return [];
    const isBroken = ({ node, path }: Place): boolean => {
      const erased = this.erased?.isChanged(path) ? this.erased.after(path) : undefined;
      if (erased === undefined && !isChanged(node, spellings)) return false;
      return (
        this.meets(check, materialize(node)) && !this.meets(check, erased ?? afterErasure(node, spellings))
      );
    };
    if (!places.some(isBroken)) return [];
    const problem = `${rule} does not take the token. A patch there will be denied unless it also replaces the token, or the schema is changed.`;
    return [{ problem, loosens: false }];
  }

  private meets(check: SchemaCheck, value: Json): boolean {
    const { expressionSteps, treeBytes } = this.state.limits;
    try {
      return check(value, new StepMeter(expressionSteps), new WorkBudget(treeBytes)) === undefined;
    } catch (error) {
      if ((error as Error).name !== 'RangeError' && !(error instanceof OutOfWork)) throw error;
      return false;
    }
  }

  private isNamedIn(tree: string, pattern: Path): boolean {
    const { erased } = this;
    const isRenamed = (depth: number): boolean =>
      erased !== undefined &&
      this.placesAt(tree, pattern.slice(0, depth + 1)).some(({ path }) => erased.isRenamed(path));
    return pattern.some(
      (segment, depth) => this.spellings.occurIn(segment) || (segment !== WILDCARD && isRenamed(depth)),
    );
  }

  /** In any spelling of the keys, as a DENY, a schema and an invariant match. */
  private placesAt(tree: string, pattern: Path): Place[] {
    return this.trees
      .filter(([name]) => tree === WILDCARD || foldName(tree) === foldName(name))
      .flatMap(([name, root]) =>
        matchesBeneath(pattern.map(foldName), [], root, undefined, undefined, this.keys).map((path) => ({
          node: nodeAt(root, path) ?? null,
          path: [name, ...path],
        })),
      );
  }
}

function loosening(problem: string): AffectedRule[] {
  return [{ problem, loosens: true }];
}

function placeOf(resource: string): { tree: string; pattern: Path } | undefined {
  const [, tree, pointer = ''] = /^tree:([^/]*)(.*)$/s.exec(resource) ?? [];
  return tree === undefined ? undefined : { tree, pattern: parsePointer(pointer) ?? [] };
}

/** Each tree as it is, and as each waiting patch or clean restart would leave it: those are erased too. */
function treesToCome({ trees, undecided, attempts }: WorkspaceState): [string, JsonNode][] {
  const patched = (name: string | undefined, patch: Json | undefined): [string, JsonNode][] => {
    const tree = trees.get(name ?? '');
    if (name === undefined || !tree) return [];
    const patcher = new Patcher(tree.value);
    try {
      // Whether its tests hold is for the moment at which it commits.
      for (const operation of parsePatch(patch)) if (operation.op !== 'test') patcher.apply(operation);
    } catch (error) {
      if (!(error instanceof MalformedPatchError || error instanceof PatchConflictError)) throw error;
    }
    return [[name, patcher.root]];
  };
  return [
    ...[...trees].map(([name, { value }]): [string, JsonNode] => [name, value]),
    ...[...undecided.values()].flatMap(({ data, content }) =>
      data.drill ? [] : patched(data.tree, content.patch),
    ),
    ...attempts.all().flatMap(({ scope }) => {
      const value = scope?.original?.value;
      return scope && value !== undefined
        ? patched(scope.tree, [{ op: 'add', path: formatPointer(scope.path), value }])
        : [];
    }),
  ];
}
