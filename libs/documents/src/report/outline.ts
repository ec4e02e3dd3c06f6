// What a report says, in order. The page and the PDF only draw it.
import type {
  ClauseMapping,
  EvidenceStatus,
  Figure,
  Report,
  ReportChart,
  ReportSection,
} from '@docket/contract';
import { showTime } from '../show-time';
import type { Block, Table } from './blocks';
import { figureIndex } from './figure-index';
import { sceneOf } from './scene';

export const STATUSES: Record<EvidenceStatus, { words: string; color: string }> = {
  EVIDENCE: { words: 'records found', color: '#17775a' },
  GAP: { words: 'gap', color: '#b4530a' },
  NO_EVIDENCE: { words: 'nothing recorded', color: '#566070' },
};

export const NOTICE =
  'This report sets out what was recorded. It is no legal opinion and no finding of conformity: much of what each clause asks cannot be seen in a ledger, and neither can anything that an agent did without asking Docket.';

export function outline(report: Report): Block[] {
  const { id, title, workspace, issuedAt, issuedBy, issuedByName, checkpoint, mapping } = report;
  const isOnIncident = typeof report.incident === 'string';
  return [
    {
      kind: 'cover',
      above: `Docket report ${id}, workspace ${workspace}`,
      title,
      below: `${report.draft ? 'A draft, made' : 'Issued'} ${showTime(issuedAt)} by ${issuedByName ?? issuedBy}, and pinned to the checkpoint of ${checkpoint.size.toLocaleString('en-US')} events.`,
    },
    ...damageIn(report).flatMap((text): Block[] => [
      { kind: 'lead', text: 'The ledger fails its check' },
      { kind: 'paragraph', text },
    ]),
    ...(isOnIncident ? [] : [{ kind: 'figures', figures: report.highlights, isLarge: true } as const]),
    { kind: 'lead', text: 'What happened' },
    ...report.summary.map((text): Block => ({ kind: 'paragraph', text })),
    { kind: 'lead', text: 'What needs attention' },
    report.attention.length > 0
      ? { kind: 'list', items: report.attention }
      : { kind: 'paragraph', text: 'Nothing in the ledger shows a gap.' },
    { kind: 'note', text: `${summarize(mapping)} ${NOTICE}` },
    ...(isOnIncident ? [] : report.mappingNotes.slice(0, 1)).map((text): Block => ({ kind: 'note', text })),
    { kind: 'contents', turnsPage: !isOnIncident },
    ...report.sections.flatMap((section) => blocksOf(section, isOnIncident)),
    { kind: 'heading', text: 'Laws and standards' },
    {
      kind: 'note',
      text: 'Each clause is put in our own words. "Records found" means that the ledger holds records that bear on it, "gap" that it holds something to explain or mend, and "nothing recorded" that it shows nothing either way.',
    },
    isOnIncident ? shortClauseTable(mapping) : clauseTable(mapping),
    { kind: 'note', text: report.mappingNotes.join(' ') },
    ...figureIndex(report),
  ];
}

/** What the section on integrity says, if it is something that nobody should have to read that far to learn. */
export function damageIn({ figures, sections }: Report): string[] {
  const isDamaged = figures.some(
    ({ key, value }) => /^ledger\/(damaged|rootDiffers|readOnly)$/.test(key) && value > 0,
  );
  return sections.flatMap(({ key, text }) => (isDamaged && key === 'integrity' ? [text] : []));
}

export function summarize(mapping: ClauseMapping[]): string {
  const count = (wanted: EvidenceStatus): number => mapping.filter(({ status }) => status === wanted).length;
  return `Of ${mapping.length} clauses of laws and standards, it finds records for ${count('EVIDENCE')}, a gap in ${count('GAP')}, and nothing recorded for ${count('NO_EVIDENCE')}.`;
}

function describeFigure({ label, text }: Figure): string {
  return `${label}: ${text}`;
}

export function groundsOf(clause: ClauseMapping): string {
  return [...figuresOf(clause), clause.note].filter(Boolean).join('\n') || 'Nothing here bears on it.';
}

function figuresOf({ gaps, evidence }: ClauseMapping): string[] {
  return [...gaps.map((gap) => `Gap. ${describeFigure(gap)}`), ...evidence.map(describeFigure)];
}

/** `isTight` is for an incident's report, whose sections are small. */
function blocksOf({ key, title, text, figures, charts, tables }: ReportSection, isTight: boolean): Block[] {
  const isCaption = isTight && tables.length > 0 && key !== 'correctedSince' && key !== 'incident';
  const isAlone =
    isTight && tables.length === 1 && figures.length + charts.length === 0 && key !== 'conversation';
  return [
    { kind: 'heading', text: title },
    ...text.split('\n\n').map((part): Block => ({ kind: isCaption ? 'note' : 'paragraph', text: part })),
    ...(figures.length > 0 ? [{ kind: 'figures', figures } as const] : []),
    ...charts.map((chart): Block => ({
      kind: 'chart',
      title: chart.title,
      scene: sceneOf(withoutEmptyBars(chart)),
    })),
    ...tables.map((table): Block => ({ kind: 'table', ...table, ...(isAlone && { title: undefined }) })),
  ];
}

function withoutEmptyBars(chart: ReportChart): ReportChart {
  if (chart.kind !== 'BARS') return chart;
  return { ...chart, points: chart.points.filter(({ figures }) => figures.some(({ value }) => value > 0)) };
}

/** What a clause asks and its grounds share a cell, and run on. */
function shortClauseTable(mapping: ClauseMapping[]): Table {
  const rows = mapping.map((each) => {
    const grounds = [...figuresOf(each).map((line) => `${line}.`), each.note].join(' ');
    return [
      { text: `${each.framework}, ${each.clause}` },
      { text: STATUSES[each.status].words, status: each.status },
      { text: `${each.asks}\n${grounds}`.trim() },
    ];
  });
  return {
    kind: 'table',
    columns: ['Clause', 'Result', 'What it asks, and the grounds'],
    rows,
    isSmall: true,
  };
}

export function clauseTable(mapping: ClauseMapping[]): Table {
  const rows = mapping.map((each) => [
    { text: `${each.framework}\n${each.clause}` },
    { text: each.asks },
    { text: STATUSES[each.status].words, status: each.status },
    { text: groundsOf(each) },
  ]);
  return { kind: 'table', columns: ['Clause', 'What it asks', 'Result', 'Grounds'], rows };
}
