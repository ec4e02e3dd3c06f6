// The last columns of the tables: names, sentences and reasons, which only the server can give.
import { TABLES, type Row, type TableName } from '@docket/audit';
import {
  decodeEvent,
  findEvent,
  labelOf,
  requireEvent,
  UnreadableEventError,
  type LedgerEvent,
} from '@docket/events';
import type { Cell } from '@docket/formats';
import { eventView } from '../../core/reading/event-view';
import { nameOf } from '../../core/reading/names';
import { filterInWords } from '../../core/sentences/reads';
import { summaryOfRequest } from '../../core/sentences/requests';
import { reasonOf, tell } from '../../core/sentences/tell';
import { shorten } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { IncidentRecord, notificationStatus } from '../incidents/incident-view';

/** A spreadsheet's cell holds 32,767 characters. The evidence has the whole. */
const CELL_LENGTH = 4000;

type Words = Record<string, string | undefined>;

class Wording {
  /** The rows of one review, or of one registration, quote the same few events. */
  private readonly recent = new Map<Cell, string | undefined>();

  constructor(
    readonly caller: Caller,
    readonly asOf: string,
  ) {}

  names(ids: Cell): string {
    return String(ids ?? '')
      .split(' ')
      .map((id) => nameOf(this.caller, id) ?? id)
      .join(', ');
  }

  async eventAt(position: Cell): Promise<LedgerEvent> {
    const [stored] = await this.caller.workspace.ledger.history.readAt([Number(position)]);
    if (!stored) throw new UnreadableEventError(Number(position), 'is missing');
    return decodeEvent(stored);
  }

  async reasonAt(position: Cell): Promise<string | undefined> {
    if (position === undefined) return undefined;
    if (this.recent.size > 100) this.recent.clear();
    if (!this.recent.has(position)) this.recent.set(position, this.reasonIn(await this.eventAt(position)));
    return this.recent.get(position);
  }

  reasonIn(event: LedgerEvent): string | undefined {
    if (event.erased === 'dropped') return 'Dropped by retention.';
    return reasonOf(this.caller, eventView(event, this.caller));
  }
}

const WORDS: Record<TableName, ((the: Wording, row: Row) => Promise<Words>) | undefined> = {
  access: async (the, row) => ({
    holderName: the.names(row.holder),
    givenByName: the.names(row.givenBy),
    endedByName: the.names(row.endedBy),
    reason: await the.reasonAt(row.event),
  }),
  async changes(the, row) {
    const isRequest = row.request !== undefined && row.how !== 'STEP';
    const event = await the.eventAt(isRequest ? row.request : row.event);
    return {
      authorName: the.names(row.author),
      approverNames: the.names(row.approvers),
      what:
        event.type === 'ChangeRequested'
          ? summaryOfRequest(event)
          : await tell(the.caller, eventView(event, the.caller)),
      reason: row.how === 'REJECTED' ? await the.reasonAt(row.event) : the.reasonIn(event),
    };
  },
  accessReviews: async (the, row) => ({
    title: await the.reasonAt(row.event),
    holderName: the.names(row.holder),
    reviewerName: the.names(row.reviewer),
    verdictReason: await the.reasonAt(row.verdictEvent),
  }),
  stops: async (the, row) => ({
    orderedByName: the.names(row.orderedBy),
    endedByName: the.names(row.endedBy),
    reason: await the.reasonAt(row.orderEvent),
  }),
  async incidents(the, row) {
    const { workspace, size } = the.caller;
    const { title, status, calendar, closing } = await IncidentRecord.load(workspace, row.event, size);
    return {
      title,
      notification: notificationStatus(status, calendar.dateOf(the.asOf)),
      resolution: closing && the.reasonIn(closing),
    };
  },
  async exports(the, row) {
    const { content } = requireEvent([await the.eventAt(row.event)], 'DataRead');
    return { readerName: the.names(row.reader), filter: content?.filters.map(filterInWords).join('\n') };
  },
  decisions: undefined,
  async sample(the, row) {
    const { workspace, size } = the.caller;
    const proposal = Number(row.proposal);
    const events = (await workspace.ledger.history.eventsOf([proposal], size)).get(proposal) ?? [];
    const submitted = requireEvent(events, 'ProposalSubmitted');
    const { args, patch } = submitted.content;
    // A patch is stored as it was sent.
    const proposed = workspace.ledger.redactor().value(args ?? patch ?? null);
    return {
      proposed: submitted.erased === 'dropped' || proposed === null ? undefined : JSON.stringify(proposed),
      justification: the.reasonIn(submitted),
      explanation: the.reasonIn(requireEvent(events, 'ProposalDecided')),
      outcome: findEvent(events, 'OutcomeReported')?.data.outcome,
      label: labelOf(events)?.truth,
    };
  },
};

/** `asOf` is the time by which deadlines are judged. A damaged event must not keep back the package that shows it. */
export function wordsFor(
  caller: Caller,
  asOf: string,
  name: TableName,
): ((row: Row) => Promise<Words>) | undefined {
  const [the, words] = [new Wording(caller, asOf), WORDS[name]];
  if (!words) return undefined;
  return async (row) => {
    try {
      const said = Object.entries(await words(the, row));
      return Object.fromEntries(said.map(([column, text]) => [column, text && shorten(text, CELL_LENGTH)]));
    } catch (error) {
      if (!(error instanceof UnreadableEventError)) throw error;
      return { [TABLES[name].words.at(-1) ?? '']: `Damaged: ${error.message}.` };
    }
  };
}
