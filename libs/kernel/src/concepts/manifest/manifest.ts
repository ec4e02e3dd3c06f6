// Works out the inputs that take a workspace to what a manifest declares.
import { badInputAt, formatPlace, Refusal, refusingAt, type GrantTerms, type Place } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { compileNewPolicy, policyOf } from '../../gate/policy';
import { Calendar } from '../../model/calendar';
import { isInForce, type Grant } from '../../model/grant-book';
import { isRevoked } from '../../model/permissions';
import type { WorkspaceState } from '../../model/state';
import { refusalOfTerms } from '../../rules/grants/rule';
import { refusalOfRule } from '../../rules/policy/rule-compiler';
import { withoutChangeControl } from '../policy/policy';
import { mayReadSession } from '../sessions/memory-names';
import { identifyTarget, identifyTerms } from './comparing';
import { reviewPolicy, revokedInPolicy, type GrantAfter, type PrincipalAfter } from './consequences';
import { GrantOrder } from './grant-order';
import { placeOfGrant, readManifest, type Manifest } from './manifest-format';
import type { ManifestOptions, ManifestPlan } from './manifest-plan';
import { mergePolicy, rulesOfPolicy, type PolicyRule } from './manifest-policy';
import { notesOnLostPacks } from './lost-packs';
import { planPrincipals } from './manifest-principals';
import { checkOldPlaces, oldPlacesIn } from './old-places';

/** It yields often, so that its caller can let other work go on. The state must not change meanwhile. */
export function* planManifest(
  state: WorkspaceState,
  document: unknown,
  options: ManifestOptions,
): Generator<void, ManifestPlan> {
  const manifest = readManifest(document);
  if (options.prune && !manifest.grants && manifest.policy === undefined)
    throw badInputAt(['grants'], 'pruning needs a list, if only an empty one, or a policy');
  const plan: ManifestPlan = { steps: [], notes: [] };
  yield* planPrincipals(plan, state, manifest.principals ?? [], options);
  // The document's own trees, since zod's copy would drop one named `__proto__` without a word.
  yield* planTrees(plan, state, (document as Manifest).trees ?? {});
  const sessionGrants = yield* planGrants(plan, state, manifest, options);
  if (options.prune) plan.notes.push(...notesOnLostPacks(state, manifest, plan));
  planPolicy(plan, state, manifest.policy, sessionGrants, options);
  const oldPlaces = oldPlacesIn(state, manifest, options.time);
  plan.notes.unshift(
    ...checkOldPlaces(
      oldPlaces,
      plan.steps.map(({ payload }) => payload),
    ),
  );
  // After the policy, since the memories that they name may be new. The grants below them keep their places.
  const first = plan.steps.findIndex(
    ({ payload }) => payload.type === 'GrantIssued' && mayReadSession(payload.data),
  );
  const isLate = ({ payload }: ManifestPlan['steps'][number], index: number): boolean =>
    first !== -1 && index >= first && payload.type === 'GrantIssued';
  const steps = [...plan.steps.filter((step, index) => !isLate(step, index)), ...plan.steps.filter(isLate)];
  return { ...plan, steps: first === -1 ? steps : withControlLast(state, steps) };
}

/** Or else a manifest that switches change control on would refuse its own last grants. */
function withControlLast(state: WorkspaceState, steps: ManifestPlan['steps']): ManifestPlan['steps'] {
  const policy = steps.find(({ payload }) => payload.type === 'PolicySet');
  if (policy?.payload.type !== 'PolicySet' || policyOf(state).changeControl) return steps;
  const { document } = policy.payload.data;
  const data = { document: withoutChangeControl(document) };
  if (jsonEqual(data.document, document)) return steps;
  const before = { ...policy, payload: { ...policy.payload, data } };
  return [...steps.map((step) => (step === policy ? before : step)), policy];
}

function* planTrees(
  { steps, notes }: ManifestPlan,
  state: WorkspaceState,
  trees: Record<string, Json>,
): Generator<void> {
  for (const [name, value] of Object.entries(trees)) {
    yield;
    const current = state.trees.get(name);
    if (!current) {
      const place = ['trees', name];
      steps.push({ place, payload: { type: 'TreeCreated', data: { name }, content: { value } } });
    } else if (!jsonEqual(value, current.value)) {
      notes.push(`The tree ${name} has another value, which stays: only proposals change a tree.`);
    }
  }
}

/** Gives the grants that will then be in force and may read a session. */
function* planGrants(
  { steps, notes }: ManifestPlan,
  state: WorkspaceState,
  manifest: Manifest,
  options: ManifestOptions,
): Generator<void, GrantAfter[]> {
  const { grants } = manifest;
  if (!grants) {
    if (options.prune) notes.push('The manifest has no list of grants, so none is pruned.');
    return state.grants
      .inForce(options.time)
      .filter(mayReadSession)
      .map((terms) => ({ terms, id: terms.id }));
  }
  const inForce = new Map<Grant, string>();
  const held = new Map<string, number>();
  for (const grant of state.grants.inForce(options.time)) {
    const identity = identifyTerms(grant);
    inForce.set(grant, identity);
    if (!held.has(identity)) held.set(identity, grant.id);
    yield;
  }
  const sessionGrants: GrantAfter[] = [];
  const order = new GrantOrder();
  const reissued = new Set<string>();
  const listed = new Set<string>();
  const listedRules = new Set<string>();
  // ALLOWs add up, so an older one would undo whatever the manifest narrows. An older DENY can only deny.
  const allowed = new Set<string>();
  for (const [index, { reason = options.reason, ...terms }] of grants.entries()) {
    yield;
    const [place, identity] = [placeOfGrant(manifest, index), identifyTerms(terms)];
    if (isRevoked(state, terms.to)) {
      checkUnissued(terms, place);
      notes.push(`${formatPlace(place)} is not issued, since ${terms.to} is REVOKED.`);
      continue;
    }
    const isRepeat = listed.has(identity);
    listed.add(identity);
    listedRules.add(identifyTerms({ ...terms, message: undefined }));
    if (terms.effect === 'ALLOW') allowed.add(identifyTarget(terms));
    const hasExpired = !isInForce(terms, Calendar.of(state).dateOf(options.time));
    if (!hasExpired && mayReadSession(terms)) sessionGrants.push({ terms, place });
    if (!hasExpired && !isRepeat) {
      const id = held.get(identity);
      if (id !== undefined && order.isTooEarly(terms, id)) {
        reissued.add(identity);
        held.delete(identity);
        notes.push(
          `${formatPlace(place)} is issued again, since the first grant to stop a proposal gives the message.`,
        );
      }
      refusingAt(place, () => refusingAt('resource', () => order.add(terms, held.get(identity) ?? Infinity)));
    }
    if (!hasExpired && !held.has(identity)) {
      held.set(identity, Infinity);
      steps.push({ place, payload: { type: 'GrantIssued', data: terms, content: { reason } } });
      continue;
    }
    checkUnissued(terms, place);
    if (hasExpired) notes.push(`${formatPlace(place)} has expired, and is not issued.`);
  }

  for (const [grant, identity] of inForce) {
    yield;
    if (listed.has(identity) && !reissued.has(identity)) continue;
    const isReworded = listedRules.has(identifyTerms({ ...grant, message: undefined }));
    if (options.prune || isReworded || (grant.effect === 'ALLOW' && allowed.has(identifyTarget(grant)))) {
      const content = { reason: options.reason };
      steps.push({ place: ['grants'], payload: { type: 'GrantEnded', data: { grant: grant.id }, content } });
      continue;
    }
    if (mayReadSession(grant)) sessionGrants.push({ terms: grant, id: grant.id });
    if (refusalOfTerms(grant)) {
      notes.push(
        `Grant ${grant.id} to ${grant.to} on ${grant.resource} could not be saved today, and denies whatever falls under it until you end it or prune.`,
      );
    } else {
      notes.push(
        `Grant ${grant.id} to ${grant.to} on ${grant.resource} is not listed, and goes on ${grant.effect === 'ALLOW' ? 'allowing' : 'denying'} ${grant.access.join(', ')} unless you prune.`,
      );
    }
  }
  return sessionGrants;
}

/** No decision will look at these terms, and an earlier release may have stored them as they are. */
function checkUnissued(terms: GrantTerms, place: Place): void {
  const refusal = refusingAt(place, () => refusalOfTerms(terms));
  if (refusal) throw refusal.within(place);
}

function planPolicy(
  { steps, notes }: ManifestPlan,
  state: WorkspaceState,
  declared: Json | undefined,
  sessionGrants: GrantAfter[],
  { prune, reason }: ManifestOptions,
): void {
  const current = state.policy?.document;
  if (declared === undefined) {
    if (prune && current !== undefined)
      notes.push('The manifest has no policy, so the policy is not pruned.');
    return;
  }
  const document = mergePolicy(prune ? undefined : current, declared);
  const given = new Set(rulesOfPolicy(declared).map(({ name }) => name));
  const kept = rulesOfPolicy(document).filter(({ name }) => !given.has(name));
  const newTrees = steps.flatMap(({ payload }) =>
    payload.type === 'TreeCreated' ? [payload.data.name] : [],
  );
  refuseKeepingInvalid(state, kept, newTrees);
  if (!jsonEqual(document, current))
    steps.push({
      place: ['policy'],
      payload: { type: 'PolicySet', data: { document }, content: { reason } },
    });
  // As with a grant that an earlier release stored.
  else refusingAt('policy', () => compileNewPolicy(document));

  for (const { name } of kept) notes.push(`The policy's ${name} is not listed, and stays unless you prune.`);
  notes.push(
    ...reviewPolicy({ current, declared, document }, sessionGrants, () => principalsAfter(state, steps)),
    ...revokedInPolicy(state, document),
  );
}

function principalsAfter(state: WorkspaceState, steps: ManifestPlan['steps']): PrincipalAfter[] {
  const byId = new Map<string, PrincipalAfter>(state.principals);
  for (const { payload } of steps) {
    if (payload.type !== 'PrincipalRegistered' && payload.type !== 'PrincipalUpdated') continue;
    const {
      principal: id,
      roles = byId.get(id)?.roles ?? [],
      groups = byId.get(id)?.groups ?? [],
    } = payload.data;
    byId.set(id, { id, roles, groups });
  }
  return [...byId.values()].filter(({ id }) => !isRevoked(state, id));
}

/** The policy is checked as a whole, so such a rule would otherwise be blamed on the manifest. */
function refuseKeepingInvalid(state: WorkspaceState, kept: PolicyRule[], newTrees: string[]): void {
  const policy = policyOf(state);
  const isInvalid = ({ place, value }: PolicyRule): boolean => {
    if (refusalOfRule(policy, place)) return true;
    const monitor =
      place[0] === 'ruleMonitors' ? policy.ruleMonitors.get((value as { id: string }).id) : undefined;
    return monitor?.trees.some((name) => !state.trees.has(name) && !newTrees.includes(name)) ?? false;
  };
  const names = new Set(kept.map(({ name }) => name));
  const invalid = rulesOfPolicy(state.policy?.document).filter(
    (rule) => names.has(rule.name) && isInvalid(rule),
  );
  if (invalid.length === 0) return;
  throw new Refusal(
    'BAD_INPUT',
    `The policy in force has rules that could not be saved today: ${invalid.map(({ name }) => `the ${name}`).join('; ')}. ` +
      'Rewrite them in this manifest, or first. "docket rule-changes" says what is wrong with each.',
  );
}
