// Refuses a command that rests on something which has changed since its sender read it.
import { Refusal, type DataOf, type InputType, type Payload } from '@docket/events';
import {
  lastChanges,
  thingOf,
  versionOf,
  type Aspect,
  type Thing,
  type WorkspaceState,
} from '@docket/kernel';

interface Basis {
  /** As a sentence names it. */
  name: string;
  thing: Thing;
  aspects: readonly Aspect[];
  /** Whether it would stop or protect something now. That never waits for a second look. */
  isSafeguard?: boolean;
}

const principal = (id: string, ...aspects: Aspect[]): Basis => ({
  name: id,
  thing: `principal:${id}`,
  aspects,
});

const incident = (id: number, ...aspects: Aspect[]): Basis => ({
  name: `incident ${id}`,
  thing: `incident:${id}`,
  aspects,
});

/** What each input rests on. A change to any other part of the same thing does not hold it up. */
const RESTS_ON: { [Type in InputType]?: (data: DataOf<Type>, state: WorkspaceState) => Basis } = {
  TransitionOrdered: ({ action, subject }) => ({
    name: action === 'LIFT_HALT' ? 'the halt' : subject,
    thing: thingOf(subject),
    aspects: ['standing', 'cause'],
  }),
  PrincipalUpdated: (data) =>
    data.keyExpiresAt === undefined
      ? principal(data.principal, 'profile')
      : principal(data.principal, 'profile', 'key'),
  KeyRotated: (data) => principal(data.principal, 'key', 'profile'),
  ModeSet: (data, { principals }) => ({
    ...principal(data.principal, 'mode'),
    isSafeguard: data.mode === 'ENFORCE' && principals.get(data.principal)?.mode === 'SHADOW',
  }),
  CardSet: ({ agent }) => principal(agent, 'card'),
  CardRemoved: ({ agent }) => principal(agent, 'card'),
  RetentionSet: () => ({ name: 'retention', thing: 'workspace', aspects: ['retention'] }),
  DemotionOrdered: ({ agent, tier }, { maturity }) => ({
    name: `the maturity of ${agent}`,
    thing: `maturity:${agent}/${tier}`,
    aspects: ['status'],
    isSafeguard: maturity.track(agent, tier).status === 'MATURE',
  }),
  IncidentScoped: (data) => incident(data.incident, 'scope', 'status'),
  IncidentAssessed: (data) => incident(data.incident, 'assessment', 'scope', 'status'),
  IncidentNotified: (data) => incident(data.incident, 'notifications', 'assessment'),
  NotificationCorrected: (data) => incident(data.incident, 'notifications', 'assessment'),
  NotificationWithdrawn: (data) => incident(data.incident, 'notifications'),
  LegalHoldPlaced: (data, { incidents }) => ({
    ...incident(data.incident, 'hold'),
    isSafeguard: !incidents.get(data.incident)?.isHeld,
  }),
  LegalHoldReleased: (data) => incident(data.incident, 'hold', 'assessment', 'status'),
  IncidentClosed: (data) => incident(data.incident, 'status', 'scope', 'assessment', 'notifications'),
  IncidentReopened: (data) => incident(data.incident, 'status'),
};

/** Call it inside the write, and only once it is known to be no retry. */
export function checkVersion(
  state: WorkspaceState,
  { type, data }: Payload<InputType>,
  expected: number,
): void {
  const basisOf = RESTS_ON[type] as ((data: unknown, state: WorkspaceState) => Basis) | undefined;
  if (!basisOf) throw new Error(`RESTS_ON does not say what a ${type} rests on.`);
  const { name, thing, aspects, isSafeguard } = basisOf(data, state);
  const version = versionOf(state, thing);
  // With no version it has never changed, or does not exist, which the kernel says better.
  if (version > 0 && !isSafeguard)
    refuseIfChanged(name, expected, version, lastChanges(state, thing, aspects));
}

/** The positions of the last events that changed what an input would overwrite or rely on. */
export function changesBehind(state: WorkspaceState, { type, data }: Payload<InputType>): number[] {
  if (type === 'PolicySet') return lastChanges(state, 'policy');
  if (type === 'WebhookRemoved') return [state.webhooks.get(data.name)?.registeredAt ?? 0];
  const basis = (RESTS_ON[type] as ((data: unknown, state: WorkspaceState) => Basis) | undefined)?.(
    data,
    state,
  );
  return basis ? lastChanges(state, basis.thing, basis.aspects) : [];
}

/** `changes` are the positions of the last events that changed what the command rests on. */
export function refuseIfChanged(name: string, expected: number, version: number, changes: number[]): void {
  if (expected > version) {
    const problem = `${name} is at version ${version}, and has never been at ${expected}`;
    throw new Refusal('CONFLICT', `Nothing was done, because ${problem}. Read it again.`);
  }
  const unseen = changes.filter((position) => position > expected);
  if (unseen.length === 0) return;
  throw new Refusal('CONFLICT', `Nothing was done, because ${name} has changed since you read it.`, {
    changes: unseen,
  });
}
