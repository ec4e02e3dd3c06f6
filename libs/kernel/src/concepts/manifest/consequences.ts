// What a manifest's policy would do to the rules around it: those that it breaks, and those that it leaves idle.
import { badInputAt, Refusal, refusingAt, type GrantTerms, type Place } from '@docket/events';
import type { Json } from '@docket/json';
import { compilePolicy, type CompiledPolicy, type PolicyDocument } from '../../gate/policy';
import { budgetTermsOf } from '../../gate/stages/budgets';
import { isRevoked } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';
import { compileTerms } from '../../rules/grants/rule';
import { memoryDefinitionOf } from '../../rules/sessions/remember';
import { checkMemoriesOf, problemWithMemoriesOf } from '../sessions/memory-names';
import { isAmong } from '../tiers/reviewers';
import { rulesOfPolicy } from './manifest-policy';

/** A grant that the manifest lists has its place there. One that stays without being listed has its id. */
export type GrantAfter = { terms: GrantTerms } & ({ place: Place } | { id: number });

export type PrincipalAfter = Pick<Principal, 'id' | 'roles' | 'groups'>;

interface Policies {
  current: Json | undefined;
  declared: Json;
  /** The two together. */
  document: Json;
}

/** Refuses a policy that would break a rule, with what to do about it. Gives notes. */
export function reviewPolicy(
  policies: Policies,
  sessionGrants: GrantAfter[],
  principals: () => PrincipalAfter[],
): string[] {
  const policy = compileMerged(policies);
  if (!policy) return [];
  for (const grant of sessionGrants) {
    if ('place' in grant) refusingAt(grant.place, () => checkMemoriesOf(grant.terms, policy));
    else refuseBreaking(grant.id, grant.terms, policy);
  }
  return [
    ...idleRules(policy, sessionGrants),
    ...shortOfReviewers(policy, principals),
    ...freshStarts(policies.current, policy),
  ];
}

/** They keep their places, since a rule without them might let more through. */
export function revokedInPolicy(state: WorkspaceState, document: Json): string[] {
  const policy = compileMerged({ current: undefined, declared: document, document });
  if (!policy) return [];
  const revoked = (ids: string[] = []): string[] => ids.filter((id) => isRevoked(state, id));
  const { lease } = policy.observer;
  return [
    ...[...policy.tiers.values()].flatMap(({ name, monitors, reviewers }) => [
      ...revoked(monitors).map(
        (id) => `The tier ${name} lists the monitor ${id}, which is REVOKED and approves nothing.`,
      ),
      ...revoked(reviewers?.from).map(
        (id) => `The tier ${name} lists the reviewer ${id}, who is REVOKED and approves nothing.`,
      ),
    ]),
    ...revoked(lease && [lease.observer]).map(
      (id) => `The lease is held by ${id}, which is REVOKED and sends no heartbeat, so it will run out.`,
    ),
  ];
}

/** A fault at the place where the manifest has it is left for the kernel to refuse. */
function compileMerged({ declared, document }: Policies): CompiledPolicy | undefined {
  try {
    return compilePolicy(document);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { path = [], message = '' } = error.issues[0] ?? {};
    const rule = rulesOfPolicy(document).find(({ place }) => startsWith(path, place));
    if (!rule) return undefined;
    const places = rulesOfPolicy(declared).flatMap(({ name, place }) => (name === rule.name ? [place] : []));
    if (places.some((place) => startsWith(path, place))) return undefined;
    if (places[0]) throw badInputAt(['policy', ...places[0], ...path.slice(rule.place.length)], message);
    const problem = `the ${rule.name} is not listed, so it stays, and would no longer work: ${message}`;
    throw badInputAt(['policy'], `${problem}. Rewrite it in this manifest, or remove it with --prune`);
  }
}

function startsWith(path: Place, start: Place): boolean {
  return start.every((step, index) => step === path[index]);
}

function refuseBreaking(id: number, terms: GrantTerms, policy: CompiledPolicy): void {
  const problem = problemWithMemoriesOf(terms, policy);
  if (problem === undefined) return;
  throw badInputAt(
    ['policy', 'remember'],
    `grant ${id} (${terms.effect} on ${terms.resource} to ${terms.to}) is not listed, so it stays, and would always fail: ${problem}. ` +
      'List every grant that you want and apply with --prune, or end that grant first, or keep the memory as it was',
  );
}

function idleRules(policy: CompiledPolicy, sessionGrants: GrantAfter[]): string[] {
  const tiers = [...policy.tiers.values()];
  const asked = new Set(tiers.flatMap(({ monitors }) => monitors));
  const uses = sessionGrants.flatMap(({ terms }) => compileTerms(terms).condition?.memories ?? []);
  const read = new Set([...policy.memoriesRead, ...uses.map(({ name }) => name)]);
  return [
    ...tiers
      .filter(({ monitors, review, confirm }) => monitors.length === 0 && review === 'never' && !confirm)
      .map(({ name }) => `The tier ${name} has neither monitors nor review, so it stops nothing.`),
    ...[...policy.ruleMonitors.keys()]
      .filter((id) => !asked.has(id))
      .map((id) => `No tier lists the rule monitor ${id}, so it judges nothing.`),
    ...[...policy.remember.keys()]
      .filter((name) => !read.has(name))
      .map((name) => `No rule reads the memory ${name}, so it decides nothing.`),
  ];
}

function shortOfReviewers({ tiers }: CompiledPolicy, principals: () => PrincipalAfter[]): string[] {
  return [...tiers.values()].flatMap(({ name, reviewers }) => {
    if (!reviewers) return [];
    const found = principals().filter((principal) => isAmong(reviewers, principal)).length;
    if (found >= reviewers.count) return [];
    const where = reviewers.from ? ` in ${reviewers.from.join(' or ')}` : '';
    return `The tier ${name} needs ${reviewers.count} with the role REVIEWER${where}, and has ${found}. Nothing in it can be approved until there are enough.`;
  });
}

/** What looks like a small edit can forget what was spent or remembered. */
function freshStarts(current: Json | undefined, policy: CompiledPolicy): string[] {
  const { budgets = [], remember = [] } = (current ?? {}) as PolicyDocument;
  const differs = (now: { definition: string } | undefined, definition: string): boolean =>
    now !== undefined && now.definition !== definition;
  return [
    ...budgets
      .filter((old) => differs(policy.budgets.get(old.name), budgetTermsOf(old).definition))
      .map(({ name }) => `The budget ${name} starts again from nothing, since its "sum" or "per" changes.`),
    ...remember
      .filter((old) => differs(policy.remember.get(old.name), memoryDefinitionOf(old)))
      .map(
        ({ name }) =>
          `The memory ${name} changes, so in a session that is already open, reading it may be an ERROR.`,
      ),
  ];
}
