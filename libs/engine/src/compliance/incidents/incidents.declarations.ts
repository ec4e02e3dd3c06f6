import { Refusal, requireEvent, type InputType, type Payload } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import { eventView } from '../../core/reading/event-view';
import { withoutNulls } from '../../core/reading/inputs';
import { loadPage, pageSize, positionRange, toPosition, type Page } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { sizeAfter } from '../../core/writing/first-result';
import { record, type ExpectedVersion } from '../../core/writing/record-input';
import { incidentPositions } from './incident-positions';
import {
  incidentFacts,
  IncidentRecord,
  noSuchIncident,
  notificationStatus,
  type IncidentView,
} from './incident-view';
import { readScope } from './read-scope';
import { readTimeline, type TimelineArgs } from './timeline';

/** Checked here and not in the events' schemas, since an erasure can make a text longer. */
const MAX_CHARACTERS: Record<string, number> = { title: 200, name: 200, reference: 200 };
const MAX_TEXT_CHARACTERS = 20_000;

type Answer = Promise<IncidentView>;

export const IncidentQuery = query('incident', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { id }): Promise<IncidentView | null> {
    const position = toPosition(id);
    return position === undefined ? null : ((await load(caller, [position]))[0] ?? null);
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
      (part) => load(caller, part),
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
    return act(caller, { type: 'LegalHoldPlaced', data: on(incident), content: { reason } }, expectedVersion);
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
  run(caller, args): Answer {
    const { incident, reason, expectedVersion, ...assessment } = withoutNulls(args);
    return act(
      caller,
      {
        type: 'IncidentAssessed',
        data: { ...on(incident), ...assessment },
        content: { reason },
      },
      expectedVersion,
    );
  },
});

export const RecordNotificationCommand = command('recordNotification', {
  records: 'IncidentNotified',
  run(caller, { incident, input, expectedVersion }): Answer {
    const { name, reference, ...facts } = withoutNulls(input);
    return act(
      caller,
      {
        type: 'IncidentNotified',
        data: { ...on(incident), ...facts },
        content: { name, reference },
      },
      expectedVersion,
    );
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
  const [view] = await load(caller, [id], {
    size: await sizeAfter(caller.workspace, input),
    now: input.time,
  });
  if (!view) throw noSuchIncident(id);
  return view;
}

async function load(
  asker: Caller,
  ids: number[],
  moment?: { size: number; now: string },
): Promise<(IncidentView & { position: number; bytes: number })[]> {
  const { workspace } = asker;
  const { size, now } = moment ?? (await workspace.ledger.read(({ size }, now) => ({ size, now })));
  const caller = { ...asker, size };
  return (await IncidentRecord.loadAll(workspace, ids, size)).map((incidentRecord) => ({
    ...incidentFacts(incidentRecord, now, caller),
    position: incidentRecord.id,
    bytes: JSON.stringify(incidentRecord.events).length,
    events: () => incidentRecord.events.map((event) => eventView(event, caller)),
    positions: () => incidentPositions(caller, String(incidentRecord.id)),
    timeline: (args: TimelineArgs) =>
      readTimeline(caller, incidentRecord, pageSize(args, caller.workspace.limits), args),
  }));
}

function on(id: string): { incident: number } {
  const incident = toPosition(id);
  if (incident === undefined) throw noSuchIncident(JSON.stringify(id));
  return { incident };
}
