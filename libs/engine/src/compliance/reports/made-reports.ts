import { Injectable } from '@nestjs/common';
import { decodeEvent, findEvent, Refusal, type DataOf, type LedgerEvent } from '@docket/events';
import { Jobs } from '../../core/jobs/jobs';
import type { About } from '../../core/reading/downloads';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

export const DRAFT_PREFIX = 'draft-';

/** An issued report is its event, which holds its figures. Nothing else of it is stored. */
export interface MadeReport {
  id: string;
  time: string;
  actor: string;
  data: DataOf<'ReportIssued'>;
  /** Why the ledger could not record it. It is then a draft, which only its job keeps. */
  readOnlyReason?: string;
}

export function issuedIn({ position, time, actor, data }: LedgerEvent<'ReportIssued'>): MadeReport {
  return { id: String(position), time, actor, data };
}

@Injectable()
export class MadeReports {
  constructor(private readonly jobs: Jobs) {}

  async find(caller: Caller, id: string): Promise<MadeReport | undefined> {
    if (id.startsWith(DRAFT_PREFIX)) {
      const job = await this.jobs.find(caller, id.slice(DRAFT_PREFIX.length));
      return (job?.result as { draft?: MadeReport } | undefined)?.draft;
    }
    const position = toPosition(id);
    if (position === undefined || position >= caller.size) return undefined;
    const events = (await caller.workspace.ledger.history.readAt([position])).map(decodeEvent);
    const issued = findEvent(events, 'ReportIssued');
    return issued && issuedIn(issued);
  }

  async require(caller: Caller, id: string): Promise<MadeReport> {
    const report = await this.find(caller, id);
    if (!report) throw new Refusal('NOT_FOUND', `There is no report ${id}.`);
    return report;
  }
}

/** A draft has no position to go by. */
export function aboutReport({ id, data }: MadeReport): About {
  return { what: 'REPORT', id: toPosition(id), size: data.size };
}
