// What the latest version of the kernel's rules makes of the rules that were stored under an earlier one.
import type { Place } from '@docket/events';
import { policyOf, type PolicyDocument } from '../../gate/policy';
import type { Grant } from '../../model/grant-book';
import type { Policy, WorkspaceState } from '../../model/state';
import { cardChanges, isCardRefused } from '../../rules/cards/card-changes';
import { expressionChanges } from '../../rules/expressions/changes';
import { compileTerms } from '../../rules/grants/rule';
import { refusalOfRule } from '../../rules/policy/rule-compiler';
import { parseResource } from '../../rules/resources/resource';
import { schemaChanges } from '../../rules/schemas/schema-changes';
import { unknownTreeReadBy } from '../tiers/monitors';

export interface RuleChange {
  kind: 'GRANT' | 'POLICY' | 'CARD';
  /** Of the event that stored it. */
  position: number;
  /** Names it for a person. */
  rule: string;
  /** It could not be saved today, and is an ERROR where it applies. */
  refused: boolean;
  changes: string[];
}

type Verdict = Pick<RuleChange, 'refused' | 'changes'>;

const HIDES_PATCHES =
  'It now also keeps any reviewer or monitor that it binds from seeing, reviewing or judging a patch to that place.';

const known = new WeakMap<Grant | Policy, RuleChange[]>();

/** Those that are refused come first. A rule leaves the list once it is ended or saved again. */
export function ruleChanges(state: WorkspaceState, time: string): RuleChange[] {
  const { policy, grants, rulesAdoptedAt } = state;
  const once = <Stored extends Grant | Policy>(
    stored: Stored,
    find: (stored: Stored) => RuleChange[],
  ): RuleChange[] => {
    if (!known.has(stored)) known.set(stored, find(stored));
    return known.get(stored) ?? [];
  };
  return [
    ...grants.inForce(time).flatMap((grant) => (grant.id < rulesAdoptedAt ? once(grant, ofGrant) : [])),
    // Its rule monitors depend on which trees there are.
    ...(policy && policy.version < rulesAdoptedAt
      ? [...once(policy, ofPolicy), ...ofRuleMonitors(state, policy)]
      : []),
    ...ofCards(state),
  ]
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => Number(b.refused) - Number(a.refused));
}

function ofGrant(grant: Grant): RuleChange[] {
  const { id, to, effect, access, resource, when } = grant;
  const terms = `${effect} ${access.join(', ')} on ${resource} to ${to}${when === undefined ? '' : ` when ${when}`}`;
  const verdict = verdictOn(compileTerms(grant).refusal?.message, () => [
    ...(when === undefined ? [] : expressionChanges(when)),
    ...(effect === 'DENY' ? spellingChanges([resource]) : []),
    ...(effect === 'DENY' && access.includes('READ') ? [HIDES_PATCHES] : []),
    ...(effect === 'DENY' && resource.startsWith('tree:') ? [keepsValues(access.includes('READ'))] : []),
  ]);
  return [{ kind: 'GRANT', position: id, rule: `Grant ${id} (${terms})`, ...verdict }];
}

function keepsValues(deniesReading: boolean): string {
  return `No patch may now ${deniesReading ? 'move or copy' : 'move'} a value out from under it, whoever proposes it.`;
}

function ofPolicy(policy: Policy): RuleChange[] {
  const { tiers = [], trees = {} } = policy.document as PolicyDocument;
  return [
    ...tiers.map(({ name, match = [] }, index) =>
      inPolicy(policy, `The tier ${name}`, ['tiers', index], () => spellingChanges(match)),
    ),
    ...Object.entries(trees).flatMap(([tree, { schemas = {}, invariants = [] }]) => [
      ...Object.entries(schemas).map(([at, schema]) =>
        inPolicy(policy, `The schema for tree:${tree}${at}`, ['trees', tree, 'schemas', at], () => [
          ...schemaChanges(schema),
          ...spellingChanges([`tree:*${at}`], [at]),
        ]),
      ),
      ...invariants.map(({ name, at, expr }, index) =>
        inPolicy(
          policy,
          `The invariant ${name} of the tree ${tree}`,
          ['trees', tree, 'invariants', index],
          () => [...expressionChanges(expr), ...spellingChanges([`tree:*${at}`], [at])],
        ),
      ),
    ]),
  ];
}

function ofRuleMonitors(state: WorkspaceState, policy: Policy): RuleChange[] {
  const { ruleMonitors = [] } = policy.document as PolicyDocument;
  return ruleMonitors.map(({ id, expr }, index) => {
    const change = inPolicy(policy, `The rule monitor ${id}`, ['ruleMonitors', index], () =>
      expressionChanges(expr),
    );
    const tree = unknownTreeReadBy(state, policyOf(state).ruleMonitors.get(id));
    return tree === undefined ? change : { ...change, refused: true, changes: [`There is no tree ${tree}.`] };
  });
}

function ofCards({ cards, principals, rulesAdoptedAt }: WorkspaceState): RuleChange[] {
  return [...cards]
    .filter(
      ([agent, { position }]) =>
        position < rulesAdoptedAt && principals.get(agent)?.ownStanding !== 'REVOKED',
    )
    .map(([agent, entry]) => ({
      kind: 'CARD',
      position: entry.position,
      rule: `The alignment card of ${agent}`,
      refused: isCardRefused(entry),
      changes: cardChanges(entry),
    }));
}

function inPolicy(policy: Policy, rule: string, path: Place, findChanges: () => string[]): RuleChange {
  return {
    kind: 'POLICY',
    position: policy.version,
    rule,
    ...verdictOn(refusalOfRule(policyOf({ policy }), path)?.message, findChanges),
  };
}

function verdictOn(refusal: string | undefined, findChanges: () => string[]): Verdict {
  return refusal === undefined
    ? { refused: false, changes: findChanges() }
    : { refused: true, changes: [refusal] };
}

/** Only where a tool or a key is named: a tree's own name had to exist as it was spelled. */
function spellingChanges(resources: string[], shown: string[] = resources): string[] {
  const named = shown.filter((_, index) => {
    const resource = parseResource(resources[index] ?? '');
    return /[^*\d]/.test(resource.kind === 'tool' ? resource.glob : resource.pattern.join(''));
  });
  return named.length === 0 ? [] : [`It now binds ${named.join(', ')} in any letter case or Unicode form.`];
}
