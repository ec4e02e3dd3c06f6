// Puts an event into words for one reader. It works from that reader's view of the event, and so can say no more.
import { isEventType, SERVER_ACTOR, type DataOf } from '@docket/events';
import { eventView, type EventView } from '../reading/event-view';
import { readsEvent } from '../visibility/readers';
import type { Caller } from '../workspaces/caller';
import { grantInWords, proposalInWords } from './phrases';
import { SENTENCES, type Context } from './sentences';
import { whoIs } from './words';

/** The fields of content in which somebody says why, or Docket does. */
const REASONS = [
  'reason',
  'rationale',
  'justification',
  'failure',
  'description',
  'detail',
  'explanation',
  'text',
  'resolution',
  'title',
];

/** What happened, for someone who does not know the event types. It names the proposal or grant that it concerns. */
export async function tell(caller: Caller, event: EventView): Promise<string> {
  return `${await clauseOn(caller, event)}.`;
}

/** The same with no read of the ledger, so a proposal or grant goes by its id unless `about` is its first event. */
export function sentenceOn(caller: Caller, event: EventView, about?: EventView): string {
  return `${clause(caller, event, about)}.`;
}

/** With no full stop. It begins with a name, and so fits anywhere in a sentence. */
export async function clauseOn(caller: Caller, event: EventView): Promise<string> {
  const { proposal, grant } = event.data as { proposal?: number; grant?: number };
  const position = proposal ?? grant;
  const leaf = position === undefined ? undefined : await caller.workspace.ledger.history.leafAt(position);
  return clause(
    caller,
    event,
    leaf && readsEvent(caller.principal, leaf.type) ? eventView(leaf, caller) : undefined,
  );
}

/** Whole, if the reader may see it. */
export function reasonOf(caller: Caller, event: EventView): string | undefined {
  const content = (event.content ?? {}) as Record<string, unknown>;
  if (event.type === 'TraceSubmitted')
    return (redacted(caller, event, 'descriptions') as string[] | undefined)?.join('\n') || undefined;
  const field = REASONS.find((name) => typeof content[name] === 'string');
  return field && (redacted(caller, event, field) as string);
}

/** Whether a conclusion only follows from an order, whose own sentence says more: who gave it, and why. */
export function repeatsItsInput({ type, data }: Pick<EventView, 'type' | 'data'>): boolean {
  return type === 'NotificationDeadlineSet' || (data as { trigger?: string }).trigger === 'operator';
}

function clause(caller: Caller, event: EventView, about: EventView | undefined): string {
  const { type, position, data, hiddenFields } = event;
  const who = (principal: string): string => whoIs(caller, principal);
  const actor = who(event.actor);
  const isClosed = hiddenFields.length > 0 && Object.keys(data as object).length === 0;
  if (isClosed || !isEventType(type)) return `${actor} recorded an event of the type ${type}`;
  const sentence = SENTENCES[type] as (data: unknown, context: Context) => string;
  const { change } = data as { change?: number };
  const words = sentence(data, {
    position,
    actor,
    isByServer: event.actor === SERVER_ACTOR,
    who,
    said: (field) => redacted(caller, event, field),
    proposal: (id) =>
      about?.type === 'ProposalSubmitted'
        ? `${proposalInWords(about.data as DataOf<'ProposalSubmitted'>, who)} (proposal ${id})`
        : `proposal ${id}`,
    grant: (id) =>
      about?.type === 'GrantIssued'
        ? `grant ${id}, which ${grantInWords(about.data as DataOf<'GrantIssued'>, who)}`
        : `grant ${id}`,
  });
  return change === undefined ? words : `${words}, as approved in change ${change}`;
}

/** A patch is stored as it was sent, and these words go into reports. */
function redacted({ workspace }: Caller, { content }: EventView, field: string): unknown {
  const value = (content as Record<string, unknown> | undefined)?.[field];
  if (value === undefined) return undefined;
  return (workspace.ledger.redactor().value({ [field]: value } as never) as Record<string, unknown>)[field];
}
