import type { Activity } from '@docket/contract';
import { decodeEvent, KERNEL_ACTOR, Refusal, SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import { filingOf, type ActEntry, type BULK_TYPES } from '@docket/views';
import { eventView } from '../../core/reading/event-view';
import { nameOf } from '../../core/reading/names';
import { filterInWords } from '../../core/sentences/reads';
import { reasonOf, tell } from '../../core/sentences/tell';
import { counted, whoIs } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { changesBy } from './changes';

const MAX_SUBJECTS = 10;
const MAX_CHANGES = 100;
const FINDINGS = ['FindingReported', 'TraceSubmitted'];

export const ACTIVITY_COLUMNS = [
  'position',
  'time',
  'kind',
  'actor',
  'actorName',
  'sentence',
  'reason',
  'subjects',
  'changes',
  'changeCount',
  'filters',
  'type',
  'erased',
] as const satisfies (keyof Activity)[];

/** A spreadsheet is read by people, who are not helped by JSON in a cell. */
export function listsAsText({
  subjects,
  changes,
  filters,
}: Activity): Record<'subjects' | 'changes' | 'filters', string> {
  return {
    subjects: subjects.join(', '),
    filters: filters.join('\n'),
    changes: changes
      .map(({ what, before, after }) => `${what}: ${before ?? '(none)'} -> ${after ?? '(none)'}`)
      .join('\n'),
  };
}

const IN_BULK: Record<(typeof BULK_TYPES)[number], (count: string) => string> = {
  PrincipalRegistered: (count) => `registered ${count} agents or other holders of keys`,
  PrincipalUpdated: (count) => `changed the roles, groups or profile of ${count} holders of keys`,
  RuntimeSet: (count) => `set the runtime of ${count} agents`,
  ModeSet: (count) => `set the mode of ${count} agents`,
  CardSet: (count) => `set ${count} alignment cards`,
  TreeCreated: (count) => `created ${count} trees`,
  GrantIssued: (count) => `issued ${count} grants`,
  GrantEnded: (count) => `ended ${count} grants`,
  MaturityChanged: (count) => `changed ${count} records of maturity`,
  ContentErased: (count) => `erased content in ${count} parts`,
};

/** Oldest first. An act that `batches` has a batch for stands for all of it. */
export async function loadActs(
  caller: Caller,
  positions: number[],
  batches?: ReadonlyMap<number, ActEntry['batch']>,
): Promise<(Activity & { bytes: number })[]> {
  const acts = [];
  for (const stored of await caller.workspace.ledger.history.readAt(positions)) {
    const act = await activityView(caller, decodeEvent(stored), batches?.get(stored.position));
    acts.push({ ...act, bytes: JSON.stringify(act).length });
  }
  return acts;
}

async function activityView(caller: Caller, event: LedgerEvent, batch: ActEntry['batch']): Promise<Activity> {
  const filing = filingOf(event);
  if (!filing) throw new Refusal('UNAVAILABLE', 'The views do not match the ledger. Rebuild them.');
  const [kind, ...subjects] = filing;
  const { position, type, time, actor } = event;
  const facts = {
    position,
    time: caller.workspace.ledger.calendar.dateOf(time),
    kind,
    type,
    actor: actor === KERNEL_ACTOR ? SERVER_ACTOR : actor,
    actorName: nameOf(caller, actor),
    filters: event.type === 'DataRead' ? filtersOf(event) : [],
    ...(await wordsFor(caller, event)),
  };
  if (batch) {
    const deed = IN_BULK[type as keyof typeof IN_BULK](batch.count.toLocaleString('en'));
    const other = await wordsFor(
      caller,
      await eventAt(caller, position === batch.first ? batch.last : batch.first),
    );
    return {
      ...facts,
      sentence: `${whoIs(caller, actor)} ${deed} at once.`,
      // Commands with no Idempotency-Key that share a commit look like one, and may each have a reason of their own.
      reason: other.reason === facts.reason ? facts.reason : undefined,
      subjects: [],
      changes: [],
      changeCount: 0,
      count: batch.count,
    };
  }
  const changes = await changesBy(caller, event);
  return {
    ...facts,
    sentence: await tell(caller, eventView(event, caller)),
    subjects: subjects.slice(0, MAX_SUBJECTS),
    changes: changes.slice(0, MAX_CHANGES),
    changeCount: changes.length,
    count: 1,
  };
}

function filtersOf({ data: { withheld }, content }: LedgerEvent<'DataRead'>): string[] {
  const kept = content?.filters.map(filterInWords) ?? [];
  return withheld ? [...kept, `${counted(withheld, 'filter')} could not be kept`] : kept;
}

/** What Docket did by itself has the reason of the act or the finding that set it off. */
async function wordsFor(caller: Caller, event: LedgerEvent): Promise<Pick<Activity, 'reason' | 'erased'>> {
  const cause =
    event.cause === undefined ? undefined : await caller.workspace.ledger.history.leafAt(event.cause);
  // An automatic incident stands next to its stop, which has the reason.
  const isTelling =
    cause &&
    event.type !== 'IncidentRaised' &&
    (FINDINGS.includes(cause.type) || filingOf(cause as LedgerEvent));
  const source = isTelling ? await eventAt(caller, cause.position) : event;
  return { reason: reasonOf(caller, eventView(source, caller)), erased: source.erased !== undefined };
}

async function eventAt({ workspace }: Caller, position: number): Promise<LedgerEvent> {
  const [stored] = await workspace.ledger.history.readAt([position]);
  if (!stored) throw new Refusal('UNAVAILABLE', 'The views do not match the ledger. Rebuild them.');
  return decodeEvent(stored);
}
