// What a report says, in order. The page and the PDF only draw it.
import type {
  ClauseMapping,
  EvidenceStatus,
  Figure,
  Report,
  ReportCell,
  ReportSection,
} from '@docket/contract';
import { showTime } from '../show-time';
import { sceneOf, type Scene } from './scene';

export interface Cell extends ReportCell {
  status?: EvidenceStatus;
  /** The key of the figure whose links lead here. */
  anchor?: string;
}

export interface Table {
  kind: 'table';
  title?: string;
  note?: string | null;
  columns: string[];
  rows: Cell[][];
  isSmall?: boolean;
}

export type Block =
  | { kind: 'cover'; above: string; title: string; below: string }
  | { kind: 'heading' | 'paragraph'; text: string }
  | { kind: 'figures'; figures: Figure[]; isLarge?: boolean }
  | { kind: 'chart'; title: string; scene: Scene }
  | Table;

export const STATUSES: Record<EvidenceStatus, { words: string; color: string }> = {
  EVIDENCE: { words: 'records found', color: '#17775a' },
  GAP: { words: 'gap', color: '#b4530a' },
  NO_EVIDENCE: { words: 'nothing recorded', color: '#566070' },
};

export const NOTICE =
  'This report sets out what was recorded. It is no legal opinion and no finding of conformity: much of what each clause asks cannot be seen in a ledger, and neither can anything that an agent did without asking Docket.';

export function outline(report: Report): Block[] {
  const { id, title, workspace, issuedAt, issuedBy, issuedByName, checkpoint, mapping } = report;
  return [
    {
      kind: 'cover',
      above: `Docket report ${id}, workspace ${workspace}`,
      title,
      below: `${report.draft ? 'A draft, made' : 'Issued'} ${showTime(issuedAt)} by ${issuedByName ?? issuedBy}, and pinned to the checkpoint of ${checkpoint.size.toLocaleString('en-US')} events.`,
    },
    ...damageIn(report).flatMap((text): Block[] => [
      { kind: 'heading', text: 'The ledger fails its check' },
      { kind: 'paragraph', text },
    ]),
    { kind: 'figures', figures: report.highlights, isLarge: true },
    { kind: 'paragraph', text: `${summarize(mapping)} ${NOTICE}` },
    ...report.sections.flatMap(blocksOf),
    { kind: 'heading', text: 'Laws and standards' },
    {
      kind: 'paragraph',
      text: 'Each clause is put in our own words. "Records found" means that the ledger holds records that bear on it, "gap" that it holds something to explain or mend, and "nothing recorded" that it holds nothing either way.',
    },
    clauseTable(mapping),
    { kind: 'heading', text: 'From each figure to its events' },
    {
      kind: 'paragraph',
      text: `Each event has a number, which is its position in the ledger. "docket figure ${id} KEY" lists all the events behind a figure, and "docket report --again ${id} --out FILE" counts every figure again and compares. Figures with no event are left out below, as are the columns of the chart over time, whose keys are in the CSV.`,
    },
    figureIndex(report),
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

export function describeFigure({ label, text }: Figure): string {
  return `${label}: ${text}`;
}

export function groundsOf({ gaps, evidence }: ClauseMapping): string {
  const lines = [...gaps.map((gap) => `Gap. ${describeFigure(gap)}`), ...evidence.map(describeFigure)];
  return lines.join('\n') || 'Nothing here bears on it.';
}

function blocksOf({ title, text, figures, charts, tables }: ReportSection): Block[] {
  return [
    { kind: 'heading', text: title },
    ...text.split('\n\n').map((part): Block => ({ kind: 'paragraph', text: part })),
    ...(figures.length > 0 ? [{ kind: 'figures', figures } as const] : []),
    ...charts.map((chart): Block => ({ kind: 'chart', title: chart.title, scene: sceneOf(chart) })),
    ...tables.map((table): Block => ({ kind: 'table', ...table })),
  ];
}

function clauseTable(mapping: ClauseMapping[]): Table {
  const rows = mapping.map((each) => [
    { text: `${each.framework}\n${each.clause}` },
    { text: each.asks },
    { text: STATUSES[each.status].words, status: each.status },
    { text: groundsOf(each) },
  ]);
  return { kind: 'table', columns: ['Clause', 'What it asks', 'Result', 'Grounds'], rows };
}

function figureIndex({ figures }: Report): Table {
  const rows = figures
    .filter(({ key, eventCount }) => eventCount > 0 && !key.startsWith('decisions/at/'))
    .map(({ key, label, text, eventCount, firstEvents }) => {
      const named = firstEvents.slice(0, 3);
      const more =
        eventCount > named.length ? ` and ${(eventCount - named.length).toLocaleString('en-US')} more` : '';
      return [
        { text: label, anchor: key },
        { text, figure: key },
        { text: key },
        { text: `${named.join(', ')}${more}` },
      ];
    });
  return { kind: 'table', columns: ['Figure', 'Value', 'Key', 'Events'], rows, isSmall: true };
}

/** The keys of the figures that can be linked to. */
export function anchorsIn(blocks: Block[]): Set<string> {
  const cells = blocks.flatMap((block) => (block.kind === 'table' ? block.rows.flat() : []));
  return new Set(cells.flatMap(({ anchor }) => anchor ?? []));
}

export function holdsFigures({ rows }: Table, column: number): boolean {
  return rows.some((row) => typeof row[column]?.figure === 'string');
}
