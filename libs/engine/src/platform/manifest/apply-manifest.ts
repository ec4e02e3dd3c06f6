import { hash } from 'node:crypto';
import type { AppliedManifest, IssuedKey, ManifestChange } from '@docket/contract';
import { isInput, Refusal, refusingAt, type Input, type Payload } from '@docket/events';
import { canonicalJson } from '@docket/json';
import {
  asApproved,
  hashKey,
  planManifest,
  redactInput,
  refuseUnfitManifest,
  type ManifestPlan,
  type WorkspaceState,
} from '@docket/kernel';
import { runSteps, type Steps } from '@docket/ledger';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { stateBefore } from '../../core/writing/first-result';
import type { Planner } from '../../core/writing/plan';
import { headerKey, issueKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { checkPolicyLimits } from '../../gate/policy/policy-limits';
import { principalView } from '../../gate/principals/principal-view';
import { checkCardLimits } from '../../oversight/observer/card-limits';
import { describeChange } from './changes';
import { refuseIfTestsFail } from './manifest-tests';

const PLAN_DIGITS = 16;

export interface ApplyArgs {
  manifest: unknown;
  reason: string;
  dryRun?: boolean | null;
  prune?: boolean | null;
  expectedPlan?: string | null;
}

export async function applyManifest(caller: Caller, args: ApplyArgs): Promise<AppliedManifest> {
  refuseUnfitManifest(args.manifest, caller.workspace.limits);
  const keyFor = keysFor(caller);
  const { ledger } = caller.workspace;
  if (args.dryRun) {
    const { changes, notes, plan } = await ledger.readInSteps(
      (state, time) => rehearsedPlan(caller, args, asApproved(state), time, keyFor),
      caller.principal.id,
    );
    return { changes, notes, plan, keys: [] };
  }

  // Bound to the document, so that the same header with another one is a new request, not a false success.
  const requestKey = headerKey({
    ...caller,
    retryId: caller.retryId && caller.retryId + canonicalJson(args),
  });
  const outcome = await submitAs<AppliedManifest | Input[]>(caller, {
    requestKey,
    isLong: true,
    *run(batch, earlier) {
      if (earlier) return earlier.filter(isInput);
      const { steps, changes, notes, plan } = yield* rehearsedPlan(
        caller,
        args,
        batch.state,
        batch.time,
        keyFor,
      );
      const payloads = steps.map(({ payload }) => payload);
      // Or else a retry would be planned afresh, and undo what has changed since.
      if (payloads.length === 0 && requestKey !== undefined)
        payloads.push({ type: 'RequestAnswered', data: { mutation: 'apply' } });
      const inputs = yield* mapInSteps(
        payloads,
        (payload) => batch.record(caller.principal.id, withRequestKey(payload, requestKey))[0] as Input,
      );
      for (const [index, change] of changes.entries()) change.position = inputs[index]?.position;
      return { changes, notes, plan, keys: yield* issuedKeys(inputs, keyFor) };
    },
  });
  if (!Array.isArray(outcome)) return outcome;
  const trees = Object.keys((args.manifest as { trees?: object | null }).trees ?? {});
  const before = await stateBefore(caller.workspace, outcome[0] as Input, trees);
  return runSteps(firstResult(args, outcome, before, keyFor));
}

/** For a request, whose steps are kept until it is approved. */
export function manifestPlanner(caller: Caller, args: ApplyArgs): Planner {
  refuseUnfitManifest(args.manifest, caller.workspace.limits);
  return function* (state, time) {
    const { steps, notes } = yield* rehearsedPlan(caller, args, state, time, keysFor(caller));
    return { steps: steps.map(({ payload }) => payload), notes };
  };
}

function keysFor(caller: Caller): (principal: string) => string {
  const keys = new Map<string, string>();
  return (principal) => {
    const key = keys.get(principal) ?? issueKey(caller, caller.workspace.name, principal);
    keys.set(principal, key);
    return key;
  };
}

/** Tries every step on a copy of the state, so that none is recorded unless all will be. */
function* rehearsedPlan(
  caller: Caller,
  { manifest, reason, prune, expectedPlan }: ApplyArgs,
  state: WorkspaceState,
  time: string,
  keyFor: (principal: string) => string,
): Steps<ManifestPlan & { changes: ManifestChange[]; plan: string }> {
  const keyHashFor = (principal: string): string => hashKey(state.keySalt, keyFor(principal));
  const redactor = caller.workspace.ledger.redactor(state);
  const { steps, notes } = yield* planManifest(state, manifest, {
    time,
    reason,
    prune: prune ?? false,
    keyHashFor,
    asStored: (value) => redactor.value(value),
  });
  // As they will be stored, so that a plan shows no secret, and a retry can work it out again.
  const stored = yield* mapInSteps(steps, ({ payload }) => redactInput(state, payload, redactor));
  const plan = yield* digestOfPlan(stored, state);
  if ((expectedPlan ?? plan) !== plan)
    throw new Refusal(
      'CONFLICT',
      `This is no longer the plan ${expectedPlan}: the workspace or the manifest has changed since. Make a dry run again.`,
    );
  const tryInput = caller.workspace.ledger.rehearse(state, currentPrincipal(state, caller).id, time);
  let applied = state;
  for (const { place, payload } of steps) {
    if (payload.type === 'PolicySet') checkPolicyLimits(payload.data.document, caller.workspace.limits);
    if (payload.type === 'CardSet')
      refusingAt(place, () => checkCardLimits(payload.content.card, caller.workspace.limits));
    applied = refusingAt(place, () => tryInput(payload));
    yield;
  }
  yield* refuseIfTestsFail(applied, manifest, time, caller.workspace.limits);
  const changes = yield* mapInSteps(stored, (payload) => describeChange(payload, state));
  return { steps, notes, plan, changes };
}

/** For a retry, from the inputs that the first try recorded and the state that they met. */
function* firstResult(
  { manifest, reason, prune }: ApplyArgs,
  inputs: Input[],
  before: WorkspaceState,
  keyFor: (principal: string) => string,
): Steps<AppliedManifest> {
  const steps = inputs.filter(({ type }) => type !== 'RequestAnswered');
  const plan = yield* digestOfPlan(steps, before);
  const changes = yield* mapInSteps(steps, (input) => ({
    ...describeChange(input, before),
    position: input.position,
  }));
  const keys = yield* issuedKeys(inputs, keyFor);
  try {
    const options = { time: (inputs[0] as Input).time, reason, prune: prune ?? false, keyHashFor: () => '' };
    return { changes, notes: (yield* planManifest(before, manifest, options)).notes, plan, keys };
  } catch (error) {
    // An earlier release may have applied a manifest that is refused today.
    if (error instanceof Refusal) return { changes, notes: [], plan, keys };
    throw error;
  }
}

/** Covers each step and what it overwrites, so that a change elsewhere in the workspace leaves it as it is. */
function* digestOfPlan(steps: Payload[], state: WorkspaceState): Steps<string> {
  const overwritten = ({ type, data, content }: Payload): unknown => {
    if (type === 'PolicySet') return state.policy?.version;
    if (type === 'CardSet') return [state.cards.get(data.agent)?.position, content.card];
    if (!('principal' in data)) return undefined;
    const principal = principalView(state, data.principal ?? '');
    return principal && { ...principal, version: undefined };
  };
  const parts = yield* mapInSteps(steps, (step) =>
    canonicalJson([
      step.type,
      { ...step.data, keyHash: undefined, requestKey: undefined },
      overwritten(step),
    ]),
  );
  return hash('sha256', `[${parts.join(',')}]`).slice(0, PLAN_DIGITS);
}

function issuedKeys(inputs: Input[], keyFor: (principal: string) => string): Steps<IssuedKey[]> {
  const principals = inputs.flatMap(({ type, data }) =>
    type === 'PrincipalRegistered' ? data.principal : [],
  );
  return mapInSteps(principals, (principal) => ({ principal, key: keyFor(principal) }));
}

function* mapInSteps<Item, Result>(items: Item[], map: (item: Item) => Result): Steps<Result[]> {
  const results = [];
  for (const item of items) {
    results.push(map(item));
    yield;
  }
  return results;
}
