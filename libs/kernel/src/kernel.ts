import {
  checkPayload,
  isInput,
  KERNEL_ACTOR,
  normalizePayload,
  Refusal,
  SERVER_ACTOR,
  type Conclusion,
  type Input,
  type InputType,
  type LedgerEvent,
  type Payload,
  type Role,
} from '@docket/events';
import { CONCEPTS } from './concepts';
import { checkChangeControl, followAcceptedChange } from './concepts/changes/control';
import { checkExpectations } from './concepts/expectations';
import { checkRulesAreLatest } from './concepts/upgrade/adoption';
import type { Decider } from './model/decider';
import { hasRole } from './model/permissions';
import { forkState, type WorkspaceState } from './model/state';
import { noteReadGrant } from './rules/grants/read-versions';

type Evolver = (state: WorkspaceState, event: LedgerEvent) => void;

const deciders = Object.fromEntries(
  CONCEPTS.flatMap((concept) => Object.keys(concept.decide).map((type) => [type, concept])),
) as Record<InputType, Decider<InputType>>;
const reactions = CONCEPTS.flatMap(({ react }) => react ?? []);
const evolvers = new Map<string, Evolver[]>();
for (const [type, evolver] of CONCEPTS.flatMap((concept) => Object.entries(concept.evolve))) {
  evolvers.set(type, [...(evolvers.get(type) ?? []), evolver as Evolver]);
}

/** The roles that may record an input, and whether a stopped principal may too. */
export function whoMay(type: InputType): { roles: Role[]; inAnyStanding: boolean } {
  const { allow, inAnyStanding = [] } = deciders[type];
  return {
    roles: allow[type].filter((party) => party !== SERVER_ACTOR),
    inAnyStanding: inAnyStanding.includes(type),
  };
}

export function authorize(state: WorkspaceState, actor: string, type: InputType): void {
  const { allow, inAnyRole, inAnyStanding } = deciders[type];
  const principal = state.principals.get(actor);
  const isAllowed = allow[type].some((party) =>
    party === SERVER_ACTOR ? actor === SERVER_ACTOR : principal && hasRole(principal, party),
  );
  if (!isAllowed && !(principal && inAnyRole?.includes(type))) {
    const roles = whoMay(type).roles.join(' or ');
    throw new Refusal('FORBIDDEN', roles ? `This needs the role ${roles}.` : 'Only the server may do this.');
  }
  if (principal && principal.ownStanding !== 'ACTIVE' && !inAnyStanding?.includes(type)) {
    const { ownStanding } = principal;
    throw new Refusal('FORBIDDEN', `${actor} is ${ownStanding}.`, { ownStanding });
  }
}

/** The conclusions that follow from an input. Throws a `Refusal` if the input may not be recorded. */
export function decide(state: WorkspaceState, input: Input): Conclusion[] {
  authorize(state, input.actor, input.type);
  checkChangeControl(state, input);
  checkExpectations(state, input);
  const decideInput = deciders[input.type].decide[input.type] as (
    state: WorkspaceState,
    input: Input,
  ) => Conclusion[];
  let drawn = decideInput(state, input);
  for (const react of reactions) {
    const more = react(state, input, drawn);
    if (more.length > 0) drawn = drawn.concat(more);
  }
  return drawn;
}

/** The inputs that deadlines call for. Fold each before taking the next, since one may void another. */
export function* dueInputs(state: WorkspaceState, time: string): Generator<Payload<InputType>> {
  for (const { due } of CONCEPTS) if (due) yield* due(state, time);
}

/** An input at the next position, followed by its conclusions: the events of one command. */
export function eventsFor(
  state: WorkspaceState,
  actor: string,
  time: string,
  payload: Payload<InputType>,
): [Input, ...LedgerEvent[]] {
  checkRulesAreLatest(state, payload.type);
  const cause = state.size;
  const input: Input = { position: cause, time, actor, ...normalizePayload(payload) };
  const conclusions = decide(state, input).map((conclusion, index): LedgerEvent => ({
    position: cause + 1 + index,
    time,
    actor: KERNEL_ACTOR,
    cause,
    ...checkPayload(conclusion),
  }));
  return [input, ...conclusions];
}

/** Gives a function that tries inputs, one after another, on a copy of the state, which it returns. Not for proposals. */
export function rehearse(
  state: WorkspaceState,
  actor: string,
  time: string,
  eventsOf: typeof eventsFor = eventsFor,
): (payload: Payload<InputType>) => WorkspaceState {
  const fork = forkState(state);
  // What has run out is not dropped first, which would copy it all. No decision counts it anyway.
  return (payload) => {
    for (const event of eventsOf(fork, actor, time, payload)) runEvolvers(fork, event);
    return fork;
  };
}

export function evolve(state: WorkspaceState, event: LedgerEvent): void {
  if (event.position !== state.size)
    throw new Error(`position ${event.position} cannot follow ${state.size - 1}`);
  if (state.grants.mayHaveLapsed(event.time))
    state.grants.dropExpired(event.time, (grant) => noteReadGrant(state, grant, event.position));
  state.pending.dropClosed(event.time);
  state.budgets.dropLapsed(event.time);
  runEvolvers(state, event);
}

function runEvolvers(state: WorkspaceState, event: LedgerEvent): void {
  if (state.acceptedChange && isInput(event)) followAcceptedChange(state, state.acceptedChange, event);
  for (const evolver of evolvers.get(event.type) ?? []) evolver(state, event);
  state.size++;
  state.time = event.time;
}
