import type { Figure, Report, ReportSection } from '@docket/contract';
import { NOTICE } from './outline';

/** Each field is named, so that the file is the same whether the report came through GraphQL or not. */
export function reportJson(report: Report): string {
  const { id, draft, title, workspace, issuedAt, issuedBy, issuedByName, since, until, incident } = report;
  const { size, note, verifierKey } = report.checkpoint;
  const file = {
    notice: NOTICE,
    ...{ id, draft, title, workspace, issuedAt, issuedBy, issuedByName, since, until, incident },
    checkpoint: { size, note, verifierKey },
    summary: report.summary,
    attention: report.attention.map(({ text, figure }) => ({ text, figure })),
    highlights: report.highlights.map(brief),
    sections: report.sections.map(section),
    mapping: report.mapping.map(({ framework, clause, asks, status, note, evidence, gaps }) => ({
      ...{ framework, clause, asks, status, note },
      evidence: evidence.map(brief),
      gaps: gaps.map(brief),
    })),
    mappingNotes: report.mappingNotes,
    figures: report.figures.map((figure) => ({
      ...brief(figure),
      eventCount: figure.eventCount,
      firstEvents: figure.firstEvents,
    })),
    events: report.events.map(({ position, sentence }) => ({ position, sentence })),
  };
  return `${JSON.stringify(file, (_, value: unknown) => value ?? null, 2)}\n`;
}

function brief({ key, label, value, text }: Figure): object {
  return { key, label, value, text };
}

function section({ key, title, text, figures, charts, tables }: ReportSection): object {
  return {
    ...{ key, title, text },
    figures: figures.map(brief),
    charts: charts.map(({ title, kind, series, points }) => ({
      ...{ title, kind, series },
      points: points.map(({ label, figures }) => ({ label, figures: figures.map(brief) })),
    })),
    tables: tables.map(({ title, note, columns, rows }) => ({
      ...{ title, note, columns },
      rows: rows.map((row) => row.map(({ text, figure }) => ({ text, figure }))),
    })),
  };
}
