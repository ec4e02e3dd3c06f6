// Notes which events move a version. Only change control reads one, to tell whose a stop is.
import { WORKSPACE_SUBJECT, type LedgerEvent } from '@docket/events';
import type { Decider, Evolve } from '../model/decider';
import type { WorkspaceState } from '../model/state';
import { INCIDENT_ASPECTS, noteChange, type Aspect } from '../model/versions';
import { stopForFinding } from './observer/findings';
import { thingOf } from './standing/standing';

const ofPrincipal =
  (aspect: Aspect) =>
  (state: WorkspaceState, { position, data }: { position: number; data: { principal: string } }): void =>
    noteChange(state, `principal:${data.principal}`, aspect, position);

function ofCard(state: WorkspaceState, { position, data }: LedgerEvent<'CardSet' | 'CardRemoved'>): void {
  noteChange(state, `principal:${data.agent}`, 'card', position);
}

const ofIncidents: Evolve = Object.fromEntries(
  Object.entries(INCIDENT_ASPECTS).map(([type, aspect]) => [
    type,
    (state: WorkspaceState, { position, data }: LedgerEvent) =>
      noteChange(state, `incident:${'incident' in data ? data.incident : position}`, aspect, position),
  ]),
);

export const versions: Decider<never> = {
  allow: {},
  decide: {},
  evolve: {
    ...ofIncidents,
    PrincipalRegistered: ofPrincipal('profile'),
    PrincipalUpdated: ofPrincipal('profile'),
    PersonIdentified: ofPrincipal('profile'),
    KeyRotated: ofPrincipal('key'),
    KeyDisabled: ofPrincipal('key'),
    ModeSet: ofPrincipal('mode'),
    CardSet: ofCard,
    CardRemoved: ofCard,
    PolicySet: (state, { position }) => noteChange(state, 'policy', 'document', position),
    RetentionSet: (state, { position }) => noteChange(state, 'workspace', 'retention', position),
    MaturityChanged: (state, { position, data: { agent, tier } }) =>
      noteChange(state, `maturity:${agent}/${tier}`, 'status', position),
    ObserverTransitioned: (state, { position, data }) =>
      noteChange(state, thingOf(data.subject), 'standing', position),

    // What would have made a stop, had there not been one, leaves no transition. Whoever ends that stop must know of it.
    RestoreAccepted(state, { position }) {
      if (state.halted) noteChange(state, 'workspace', 'cause', position);
    },
    FindingRaised(state, { position, data: { subject, severity, source, shadow, transition } }) {
      if (shadow || source === 'LABEL' || transition !== undefined) return;
      const stop = stopForFinding(state, subject, severity);
      if (stop) noteChange(state, thingOf(stop === 'HALT' ? WORKSPACE_SUBJECT : subject), 'cause', position);
    },
  },
};
