import { graphql } from '../../api/graphql';
import { dialog, type Dialog } from '../../forms/dialog';
import type { Incident } from './incident-query';
import { ScopeFields, scopeFrom, scopeProblems, scopeValues } from './scope-fields';

const NOTE = graphql(
  `mutation NoteIncident($id: ID!, $text: String!) { noteIncident(incident: $id, text: $text) { id } }`,
);
const CLOSE = graphql(
  `mutation CloseIncident($id: ID!, $reason: String!, $version: Position) { closeIncident(incident: $id, resolution: $reason, expectedVersion: $version) { id } }`,
);
const REOPEN = graphql(
  `mutation ReopenIncident($id: ID!, $reason: String!, $version: Position) { reopenIncident(incident: $id, reason: $reason, expectedVersion: $version) { id } }`,
);
const HOLD = graphql(
  `mutation PlaceHold($id: ID!, $reason: String!, $version: Position) { placeLegalHold(incident: $id, reason: $reason, expectedVersion: $version) { id } }`,
);
const RELEASE = graphql(
  `mutation ReleaseHold($id: ID!, $reason: String!, $version: Position) { releaseLegalHold(incident: $id, reason: $reason, expectedVersion: $version) { id } }`,
);
const RESCOPE = graphql(
  `mutation ScopeIncident($id: ID!, $scope: IncidentScopeInput!, $reason: String!, $version: Position) { scopeIncident(incident: $id, scope: $scope, reason: $reason, expectedVersion: $version) { id } }`,
);

export function noteDialog({ id }: Incident): Dialog {
  return dialog({
    id: `note incident ${id}`,
    title: `Add a note to incident ${id}`,
    confirm: 'Add note',
    reason: 'Note',
    submit: ({ reason: text }, send) => send(NOTE, { id, text }),
  });
}

export function closeDialog({ id, version, notificationStatus }: Incident): Dialog {
  const isUntold = ['DUE', 'OVERDUE'].includes(notificationStatus);
  return dialog({
    id: `close incident ${id}`,
    title: `Close incident ${id}?`,
    description: isUntold
      ? 'It is serious, so it can be closed only once you have recorded that an authority was told.'
      : 'Closing ends its timeline. It does not release a legal hold.',
    confirm: 'Close incident',
    reason: 'Resolution',
    submit: ({ reason }, send) => send(CLOSE, { id, reason, version }),
  });
}

export function reopenDialog({ id, version }: Incident): Dialog {
  return dialog({
    id: `reopen incident ${id}`,
    title: `Reopen incident ${id}?`,
    confirm: 'Reopen',
    submit: ({ reason }, send) => send(REOPEN, { id, reason, version }),
  });
}

export function holdDialog({ id, version }: Incident): Dialog {
  return dialog({
    id: `hold incident ${id}`,
    title: `Place a legal hold for incident ${id}?`,
    description:
      'The events in its scope, their sessions and its own record cannot be erased or dropped until it is released. All else still can.',
    confirm: 'Place hold',
    submit: ({ reason }, send) => send(HOLD, { id, reason, version }),
  });
}

export function releaseDialog({ id, version }: Incident): Dialog {
  return dialog({
    id: `release incident ${id}`,
    title: `Release the legal hold of incident ${id}?`,
    description: 'What it covers can then be erased or dropped, unless another hold covers it too.',
    needsApproval: true,
    confirm: 'Release hold',
    danger: true,
    submit: ({ reason }, send) => send(RELEASE, { id, reason, version }),
  });
}

export function scopeDialog({ id, version, scope }: Incident): Dialog {
  return dialog({
    id: `scope incident ${id}`,
    title: `Change the scope of incident ${id}`,
    confirm: 'Change scope',
    size: 'lg',
    initial: scopeValues(scope),
    fields: (form) => <ScopeFields form={form} />,
    validate: scopeProblems,
    submit: (values, send) => send(RESCOPE, { id, scope: scopeFrom(values), reason: values.reason, version }),
  });
}
