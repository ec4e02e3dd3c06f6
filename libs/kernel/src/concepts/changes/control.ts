// Holds every input to change control: it is one person's to give, or the next step of a change that was accepted.
import { hash } from 'node:crypto';
import { Refusal, SERVER_ACTOR, type Input, type Payload } from '@docket/events';
import { canonicalJson, couldBeRedactionOf, jsonEqual, roundTrip, type Json } from '@docket/json';
import { policyOf } from '../../gate/policy';
import type { AcceptedChange } from '../../model/changes';
import type { WorkspaceState } from '../../model/state';
import { isAdministrative, isSafeguard } from './alone';

/** It follows from leaves alone, so no erasure excuses it in a replay. */
export class Unapproved extends Refusal {
  constructor(message: string, options?: Pick<Refusal, 'request'>) {
    super('FORBIDDEN', message, options);
  }
}

const NO_STEPS = hash('sha256', '');

/** For a dry run, or for trying a request before it is filed. Never fold into it. */
export function asApproved(state: WorkspaceState): WorkspaceState {
  return { ...state, isTakenAsApproved: true };
}

export function digestOfSteps(steps: readonly Payload[], before = NO_STEPS): string {
  return steps.reduce((digest, step) => hash('sha256', digest + canonicalJson(leafOf(step))), before);
}

export function refuseUnderChangeControl(state: WorkspaceState, what = 'This'): void {
  const control = state.isTakenAsApproved ? undefined : policyOf(state).changeControl;
  if (!control) return;
  throw new Unapproved(
    `${what} needs ${control.people} people, since the policy sets changeControl. ` +
      'Ask for it with requestChange, and have a colleague answer with approveChange.',
    { request: {} },
  );
}

export function checkChangeControl(state: WorkspaceState, input: Input): void {
  const { acceptedChange: accepted } = state;
  if (input.data.change !== undefined) return checkStep(accepted, input);
  if (accepted && accepted.stepsDone < accepted.request.data.stepCount)
    throw new Unapproved(`Change ${accepted.request.position} has not been applied whole.`);
  // The server registers only a workspace's first admin.
  const isServersOwn = input.actor === SERVER_ACTOR && input.type !== 'PrincipalRegistered';
  if (!isServersOwn && isAdministrative(state, input) && !isSafeguard(state, input))
    refuseUnderChangeControl(state);
}

/** Call it for each input that is folded while a change is accepted. */
export function followAcceptedChange(state: WorkspaceState, accepted: AcceptedChange, input: Input): void {
  const { request, stepsDone, digest } = accepted;
  const isOver = input.data.change !== request.position || stepsDone + 1 === request.data.stepCount;
  state.acceptedChange = isOver
    ? undefined
    : { request, stepsDone: stepsDone + 1, digest: digestOfSteps([input], digest) };
}

function checkStep(accepted: AcceptedChange | undefined, input: Input): void {
  const { change } = input.data;
  if (!accepted || accepted.request.position !== change || accepted.request.actor !== input.actor)
    throw new Unapproved(`Change ${change} has not just been accepted for ${input.actor}.`);
  if (!isNextStep(accepted, input))
    throw new Unapproved(`This is not what was approved in change ${change}.`);
}

function isNextStep({ request, stepsDone, digest }: AcceptedChange, input: Input): boolean {
  const { stepCount, stepsDigest, permits } = request.data;
  if (permits !== undefined) return input.type === permits;
  if (stepsDone >= stepCount) return false;
  if (stepsDone + 1 === stepCount && digestOfSteps([input], digest) !== stepsDigest) return false;
  if (request.erased) return true;
  const shown = request.content.steps[stepsDone];
  if (!shown || !jsonEqual(roundTrip(leafOf(input)), [shown.type, shown.data])) return false;
  // An earlier step may have added a pattern to redact.
  return input.erased !== undefined || couldBeRedactionOf(input.content ?? null, shown.content ?? null);
}

function leafOf({ type, data }: Payload): Json {
  return [type, { ...data, change: undefined, requestKey: undefined }] as Json;
}
