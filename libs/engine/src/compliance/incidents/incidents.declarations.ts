import { Refusal, requireEvent, type DataOf, type InputType, type Payload } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { loadPage, pageSize, positionRange, toPosition, type Page } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { sizeAfter } from '../../core/writing/first-result';
import { record, type ExpectedVersion } from '../../core/writing/record-input';
import { noSuchIncident, notificationStatus, type IncidentView } from './incident-view';
import { loadIncidents } from './load-incidents';
import { historyOf, readScope } from './read-scope';

/** Checked here and not in the events' schemas, since an erasure can make a text longer. */
const MAX_CHARACTERS: Record<string, number> = { title: 200, name: 200, reference: 200 };
const MAX_TEXT_CHARACTERS = 20_000;

type Answer = Promise<IncidentView>;

export const IncidentQuery = query('incident', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { id }): Promise<IncidentView | null> {
    const position = toPosition(id);
    return position === undefined ? null : ((await loadIncidents(caller, [position]))[0] ?? null);
  },
});

export const IncidentsQuery = query('incidents', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<Page<IncidentView>> {
    const { status, legalHold, notificationStatus: among } = withoutNulls(args.where ?? {});
    const { from, to, newestFirst } = await positionRange(caller, args, {});
    const ids = await caller.workspace.ledger.read(({ incidents }, now) =>
      [...incidents].flatMap(([id, each]) =>
        id >= from &&
        id < to &&
        (status === undefined || each.isOpen === (status === 'OPEN')) &&
        (legalHold ?? each.isHeld) === each.isHeld &&
        (among?.includes(notificationStatus(each, caller.workspace.ledger.calendar.dateOf(now))) ?? true)
          ? [id]
          : [],
      ),
    );
    return loadPage(
      caller,
      newestFirst ? ids.reverse() : ids,
      pageSize(args, caller.workspace.limits),
      (part) => loadIncidents(caller, part),
    );
  },
});

export const OpenIncidentCommand = command('openIncident', {
  records: 'IncidentOpened',
  async run(caller, { input }): Answer {
    const { scope, ...content } = withoutNulls(input);
    return act(caller, {
      type: 'IncidentOpened',
      data: { scope: await readScope(caller, scope) },
      content,
    });
  },
});

export const ScopeIncidentCommand = command('scopeIncident', {
  records: 'IncidentScoped',
  async run(caller, { incident, scope, reason, expectedVersion }): Answer {
    const data = { ...on(incident), scope: await readScope(caller, scope) };
    return act(caller, { type: 'IncidentScoped', data, content: { reason } }, expectedVersion);
  },
});

export const NoteIncidentCommand = command('noteIncident', {
  records: 'IncidentNoted',
  run(caller, { incident, text }): Answer {
    return act(caller, { type: 'IncidentNoted', data: on(incident), content: { text } });
  },
});

export const PlaceLegalHoldCommand = command('placeLegalHold', {
  records: 'LegalHoldPlaced',
  run(caller, { incident, reason, expectedVersion }): Answer {
    const data = { ...on(incident), scoped: true as const };
    return act(caller, { type: 'LegalHoldPlaced', data, content: { reason } }, expectedVersion);
  },
});

export const ReleaseLegalHoldCommand = command('releaseLegalHold', {
  records: 'LegalHoldReleased',
  run(caller, { incident, reason, expectedVersion }): Answer {
    return act(
      caller,
      { type: 'LegalHoldReleased', data: on(incident), content: { reason } },
      expectedVersion,
    );
  },
});

export const AssessIncidentCommand = command('assessIncident', {
  records: 'IncidentAssessed',
  async run(caller, args): Answer {
    const { incident, reason, expectedVersion, ...assessment } = withoutNulls(args);
    return act(
      caller,
      {
        type: 'IncidentAssessed',
        data: { ...(await dated(caller, incident)), ...assessment },
        content: { reason },
      },
      expectedVersion,
    );
  },
});

export const RecordNotificationCommand = command('recordNotification', {
  records: 'IncidentNotified',
  async run(caller, { incident, input, expectedVersion }): Answer {
    const { name, reference, ...facts } = withoutNulls(input);
    return act(
      caller,
      {
        type: 'IncidentNotified',
        data: { ...(await dated(caller, incident)), ...facts },
        content: { name, reference },
      },
      expectedVersion,
    );
  },
});

export const CorrectNotificationCommand = command('correctNotification', {
  records: 'NotificationCorrected',
  async run(caller, { incident, notification, input, reason, expectedVersion }): Answer {
    const changes = withoutNulls(input);
    if (Object.keys(changes).length === 0)
      throw new Refusal('BAD_INPUT', 'A correction must change something. Say what was wrong.');
    const { name, reference, ...facts } = changes;
    return act(
      caller,
      {
        type: 'NotificationCorrected',
        data: { ...(await dated(caller, incident)), notification, ...facts },
        content: { name, reference, reason },
      },
      expectedVersion,
    );
  },
});

export const WithdrawNotificationCommand = command('withdrawNotification', {
  records: 'NotificationWithdrawn',
  run(caller, { incident, notification, reason, expectedVersion }): Answer {
    const data = { ...on(incident), notification };
    return act(caller, { type: 'NotificationWithdrawn', data, content: { reason } }, expectedVersion);
  },
});

export const CloseIncidentCommand = command('closeIncident', {
  records: 'IncidentClosed',
  run(caller, { incident, resolution, expectedVersion }): Answer {
    return act(
      caller,
      { type: 'IncidentClosed', data: on(incident), content: { resolution } },
      expectedVersion,
    );
  },
});

export const ReopenIncidentCommand = command('reopenIncident', {
  records: 'IncidentReopened',
  run(caller, { incident, reason, expectedVersion }): Answer {
    return act(
      caller,
      { type: 'IncidentReopened', data: on(incident), content: { reason } },
      expectedVersion,
    );
  },
});

async function act(caller: Caller, payload: Payload<InputType>, expected?: ExpectedVersion): Answer {
  for (const [field, text] of Object.entries(payload.content ?? {})) {
    const limit = MAX_CHARACTERS[field] ?? MAX_TEXT_CHARACTERS;
    if (typeof text === 'string' && text.length > limit)
      throw new Refusal('TOO_LARGE', `"${field}" is over the limit of ${limit} characters.`);
  }
  const input = requireEvent(await record(caller, payload, expected), payload.type);
  const id = 'incident' in input.data ? (input.data.incident as number) : input.position;
  const [view] = await loadIncidents(caller, [id], {
    size: await sizeAfter(caller.workspace, input),
    now: input.time,
  });
  if (!view) throw noSuchIncident(id);
  return view;
}

function on(id: string): { incident: number } {
  const incident = toPosition(id);
  if (incident === undefined) throw noSuchIncident(JSON.stringify(id));
  return { incident };
}

/** For an input that gives a date. */
async function dated(
  caller: Caller,
  id: string,
): Promise<Pick<DataOf<'IncidentAssessed'>, 'incident' | 'history'>> {
  const { incident } = on(id);
  return { incident, history: await historyOf(caller, incident) };
}
