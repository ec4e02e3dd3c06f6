import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type {
  IncidentFilter,
  IncidentInput,
  IncidentScopeInput,
  NotificationInput,
  Seriousness,
} from '@docket/client';
import { Refusal, requireEvent, type InputType, type Payload } from '@docket/events';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { loadPage, pageSize, positionRange, toPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { sizeAfter } from '../core/first-result';
import { eventView } from '../history/event-view';
import {
  incidentFacts,
  IncidentStory,
  noSuchIncident,
  notificationStatus,
  type IncidentView,
} from './incident-view';
import { IncidentPositions } from './incident-positions';
import { readScope } from './read-scope';
import { ReadTimeline, type TimelineArgs } from './timeline';

/** Checked here and not in the events' schemas, since an erasure can make a text longer. */
const MAX_CHARACTERS: Record<string, number> = { title: 200, name: 200, reference: 200 };
const MAX_TEXT_CHARACTERS = 20_000;

type On<T = { reason: string }> = { incident: string } & T;
type Answer = Promise<IncidentView>;

@Resolver()
export class IncidentsResolver extends FeatureResolver {
  @Query()
  async incident(@CurrentCaller() caller: Caller, @Args('id') id: string): Promise<IncidentView | null> {
    const position = toPosition(id);
    return position === undefined ? null : ((await this.load(caller, [position]))[0] ?? null);
  }

  @Query()
  async incidents(
    @CurrentCaller() caller: Caller,
    @Args() args: { where?: IncidentFilter | null } & PageArgs,
  ): Promise<Page<IncidentView>> {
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
    return loadPage(caller, newestFirst ? ids.reverse() : ids, pageSize(args, this.settings.limits), (part) =>
      this.load(caller, part),
    );
  }

  @Mutation()
  async openIncident(@CurrentCaller() caller: Caller, @Args('input') input: IncidentInput): Answer {
    const { scope, ...content } = withoutNulls(input);
    return this.act(caller, {
      type: 'IncidentOpened',
      data: { scope: await readScope(caller, scope) },
      content,
    });
  }

  @Mutation()
  async scopeIncident(
    @CurrentCaller() caller: Caller,
    @Args() { incident, scope, reason }: On<{ scope: IncidentScopeInput; reason: string }>,
  ): Answer {
    const data = { ...on(incident), scope: await readScope(caller, scope) };
    return this.act(caller, { type: 'IncidentScoped', data, content: { reason } });
  }

  @Mutation()
  noteIncident(@CurrentCaller() caller: Caller, @Args() { incident, text }: On<{ text: string }>): Answer {
    return this.act(caller, { type: 'IncidentNoted', data: on(incident), content: { text } });
  }

  @Mutation()
  placeLegalHold(@CurrentCaller() caller: Caller, @Args() { incident, reason }: On): Answer {
    return this.act(caller, { type: 'LegalHoldPlaced', data: on(incident), content: { reason } });
  }

  @Mutation()
  releaseLegalHold(@CurrentCaller() caller: Caller, @Args() { incident, reason }: On): Answer {
    return this.act(caller, { type: 'LegalHoldReleased', data: on(incident), content: { reason } });
  }

  @Mutation()
  assessIncident(
    @CurrentCaller() caller: Caller,
    @Args() args: On<{ seriousness: Seriousness; awareAt?: string | null; reason: string }>,
  ): Answer {
    const { incident, reason, ...assessment } = withoutNulls(args);
    return this.act(caller, {
      type: 'IncidentAssessed',
      data: { ...on(incident), ...assessment },
      content: { reason },
    });
  }

  @Mutation()
  recordNotification(
    @CurrentCaller() caller: Caller,
    @Args() { incident, input }: On<{ input: NotificationInput }>,
  ): Answer {
    const { name, reference, ...facts } = withoutNulls(input);
    return this.act(caller, {
      type: 'IncidentNotified',
      data: { ...on(incident), ...facts },
      content: { name, reference },
    });
  }

  @Mutation()
  closeIncident(
    @CurrentCaller() caller: Caller,
    @Args() { incident, resolution }: On<{ resolution: string }>,
  ): Answer {
    return this.act(caller, { type: 'IncidentClosed', data: on(incident), content: { resolution } });
  }

  @Mutation()
  reopenIncident(@CurrentCaller() caller: Caller, @Args() { incident, reason }: On): Answer {
    return this.act(caller, { type: 'IncidentReopened', data: on(incident), content: { reason } });
  }

  private async act(caller: Caller, payload: Payload<InputType>): Answer {
    for (const [field, text] of Object.entries(payload.content ?? {})) {
      const limit = MAX_CHARACTERS[field] ?? MAX_TEXT_CHARACTERS;
      if (typeof text === 'string' && text.length > limit)
        throw new Refusal('TOO_LARGE', `"${field}" is over the limit of ${limit} characters.`);
    }
    const input = requireEvent(await this.record(caller, payload), payload.type);
    const id = 'incident' in input.data ? (input.data.incident as number) : input.position;
    const [view] = await this.load(caller, [id], {
      size: await sizeAfter(caller.workspace, input),
      now: input.time,
    });
    if (!view) throw noSuchIncident(id);
    return view;
  }

  private async load(
    asker: Caller,
    ids: number[],
    moment?: { size: number; now: string },
  ): Promise<(IncidentView & { position: number; bytes: number })[]> {
    const { workspace } = asker;
    const { size, now } = moment ?? (await workspace.ledger.read(({ size }, now) => ({ size, now })));
    const caller = { ...asker, size };
    return (await IncidentStory.loadAll(workspace, ids, size)).map((story) => ({
      ...incidentFacts(story, now, caller),
      position: story.id,
      bytes: JSON.stringify(story.events).length,
      events: () => story.events.map((event) => eventView(event, caller)),
      positions: () => this.queries.execute(new IncidentPositions(caller, String(story.id))),
      timeline: (args: TimelineArgs) =>
        this.queries.execute(new ReadTimeline(caller, story, pageSize(args, this.settings.limits), args)),
    }));
  }
}

function on(id: string): { incident: number } {
  const incident = toPosition(id);
  if (incident === undefined) throw noSuchIncident(JSON.stringify(id));
  return { incident };
}
