import { Injectable } from '@nestjs/common';
import type { ActivityFilter, EventFilter, ExportInput, ProposalFilter } from '@docket/contract';
import { Refusal } from '@docket/events';
import { CSV_START, csvLine, type Cell } from '@docket/formats';
import { matchingActs, matchingEvents, matchingProposals } from '@docket/views';
import { filterOf } from '../../core/audit/filters';
import type { About } from '../../core/reading/downloads';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import { positionRange } from '../../core/reading/paging';
import { toMoment } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { criteriaOf } from '../../gate/proposals/search-proposals';
import { ACTIVITY_COLUMNS, listsAsText, loadActs } from '../activity/activity-view';
import { readFilter } from '../activity/filter';
import { EVENT_COLUMNS, eventRow, PROPOSAL_COLUMNS, proposalRow } from './export-rows';

type Row = Record<string, unknown>;
type Range = { workspace: string; from: number; to: number; newestFirst: boolean; limit: number };

interface Table {
  columns: readonly string[];
  positions(): AsyncIterable<number[]>;
  /** Oldest first. */
  load(positions: number[]): Promise<Row[]>;
}

export interface Export {
  name: string;
  mediaType: string;
  /** The size of the ledger that it is pinned to. */
  size: number;
  about(): Promise<About>;
  /** `pause` is awaited between pieces, with the rows so far and how many of the range's events are behind. */
  text(
    pause: (progress: { rows: number; done: number; total: number }) => Promise<void>,
  ): AsyncGenerator<string>;
}

@Injectable()
export class Exporter {
  /** Refuses whatever it can before the first byte is sent. For callers who see all content. */
  async prepare(asking: Caller, input: ExportInput): Promise<Export> {
    const { proposals, events, activity, format = 'CSV', order, at } = withoutNulls(input);
    const filter = proposals ?? events ?? activity;
    if (!filter || [proposals, events, activity].filter(Boolean).length > 1)
      throw new Refusal('BAD_INPUT', 'An export has exactly one of "proposals", "events" and "activity".');
    const { name: workspace, ledger, projector } = asking.workspace;
    await checkNames(asking, proposals ?? events ?? {});
    const moment = toMoment(at);
    const caller = {
      ...asking,
      size: moment ? await ledger.history.sizeAt(moment, asking.size) : asking.size,
    };
    await projector.reach(caller.size);
    const range = { ...(await positionRange(caller, { order }, filter)), workspace, limit: Infinity };
    const isCsv = format === 'CSV';
    const table = proposals
      ? this.proposals(caller, proposals, range)
      : activity
        ? await this.activity(caller, activity, range, isCsv)
        : this.events(caller, filter, range);
    const name = proposals ? 'proposals' : activity ? 'activity' : 'events';
    return {
      name: `${name}.${format.toLowerCase()}`,
      mediaType: `${isCsv ? 'text/csv' : 'application/jsonl'}; charset=utf-8`,
      size: caller.size,
      async about() {
        const isKept = filterOf(filter) !== undefined && (await hasRows(table, caller));
        return { what: name.toUpperCase(), size: caller.size, filter: isKept ? filter : undefined };
      },
      async *text(pause) {
        if (isCsv) yield CSV_START + csvLine(table.columns);
        const { from, to, newestFirst } = range;
        const progress = { rows: 0, done: 0, total: Math.max(0, to - from) };
        for await (const page of table.positions()) {
          for (const part of await ledger.history.inParts(page)) {
            const rows = await table.load(part);
            if (rows.length !== part.length)
              throw new Refusal('UNAVAILABLE', 'The views do not match the ledger. Rebuild them.');
            if (newestFirst) rows.reverse();
            yield rows.map((row) => (isCsv ? csvRow : jsonRow)(table.columns, row)).join('');
            const [position = from] = part;
            progress.rows += rows.length;
            progress.done = newestFirst ? to - position : position - from;
            await pause(progress);
          }
          if (page.length === 0) await pause(progress);
        }
      },
    };
  }

  private proposals(caller: Caller, filter: ProposalFilter, range: Range): Table {
    const search = { ...criteriaOf(caller, filter), ...range, size: caller.size };
    return {
      columns: PROPOSAL_COLUMNS,
      async *positions() {
        for await (const rows of matchingProposals(caller.workspace.views, { ...search }))
          yield rows.map(({ position }) => position);
      },
      load: async (positions) =>
        [...(await caller.workspace.ledger.history.eventsOf(positions, caller.size)).values()].map(
          (proposalEvents) => proposalRow(proposalEvents, caller),
        ),
    };
  }

  private async activity(
    caller: Caller,
    filter: ActivityFilter,
    { newestFirst }: Range,
    isCsv: boolean,
  ): Promise<Table> {
    const search = { ...(await readFilter(caller, filter)), newestFirst };
    return {
      columns: ACTIVITY_COLUMNS,
      positions: () => matchingActs(caller.workspace.views, search),
      load: async (positions) =>
        (await loadActs(caller, positions)).map((act) => ({ ...act, ...(isCsv && listsAsText(act)) })),
    };
  }

  private events(caller: Caller, filter: EventFilter, range: Range): Table {
    const { types, actor } = withoutNulls(filter);
    return {
      columns: EVENT_COLUMNS,
      positions: () => matchingEvents(caller.workspace.views, { ...range, types, actor }),
      load: async (positions) =>
        (await caller.workspace.ledger.history.readAt(positions)).map((stored) => eventRow(stored, caller)),
    };
  }
}

async function hasRows(table: Table, { workspace }: Caller): Promise<boolean> {
  const rest = workspace.pacer.begin();
  for await (const page of table.positions()) {
    if (page.length > 0) return true;
    await rest();
  }
  return false;
}

function csvRow(columns: readonly string[], row: Row): string {
  const cellOf = (value: unknown): Cell =>
    typeof value === 'object' && value ? JSON.stringify(value) : (value as Cell);
  return csvLine(columns.map((column) => cellOf(row[column])));
}

function jsonRow(columns: readonly string[], row: Row): string {
  return `${JSON.stringify(Object.fromEntries(columns.map((column) => [column, row[column] ?? null])))}\n`;
}
