import { Refusal, storedSize, type LedgerEvent } from '@docket/events';
import { recordRead } from '../../core/audit/record-read';
import { command, query, rolesFor } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { storedEventView, type EventView } from '../../core/reading/event-view';
import { loadPage, pageSize, startPosition, type Page } from '../../core/reading/paging';
import { findEvents } from '../history/search-events';
import { aboutReport, issuedIn, MadeReports } from './made-reports';
import { reportView, type ReportView } from './report-view';
import { startReport } from './start-report';
import { traceFigure } from './trace-figure';

export const ReportQuery = query('report', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [MadeReports],
  async run(caller, { id, savingAs }, made): Promise<ReportView | null> {
    const report = await made.find(caller, id);
    if (!report) return null;
    for (const format of new Set(savingAs))
      await recordRead(caller, { ...aboutReport(report), format: format.toLowerCase() });
    return reportView(caller, report);
  },
});

export const ReportsQuery = query('reports', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, page): Promise<Page<ReportView>> {
    const { nodes, pageInfo } = await findEvents(caller, { types: ['ReportIssued'] }, page);
    return {
      nodes: nodes.map((event) =>
        reportView(caller, issuedIn(event as unknown as LedgerEvent<'ReportIssued'>)),
      ),
      pageInfo,
    };
  },
});

export const FigureEventsQuery = query('figureEvents', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [MadeReports],
  async run(caller, args, made): Promise<Page<EventView>> {
    const [from, size] = [startPosition(args), pageSize(args, caller.workspace.limits)];
    const report = await made.require(caller, args.report);
    if (!Object.hasOwn(report.data.figures, args.figure)) {
      // A figure that is zero is not recorded, and must not be taken for a mistyped one.
      const shown = await reportView(caller, report).figures();
      if (!shown.some(({ key }) => key === args.figure))
        throw new Refusal('NOT_FOUND', `Report ${args.report} has no figure ${JSON.stringify(args.figure)}.`);
    }
    const all = await traceFigure(caller, report, args.figure);
    const start = all.findIndex((position) => position >= from);
    return loadPage(caller, start === -1 ? [] : all.slice(start, start + size + 1), size, async (part) =>
      (await caller.workspace.ledger.history.readAt(part)).map((stored) => ({
        ...storedEventView(stored, caller),
        bytes: storedSize(stored),
      })),
    );
  },
});

export const StartReportCommand = command('startReport', {
  roles: rolesFor('ReportIssued'),
  isAlone: true,
  inject: [Jobs, MadeReports],
  run: startReport,
});
