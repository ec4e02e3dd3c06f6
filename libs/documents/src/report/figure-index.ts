// The end of a report, where each figure leads to its events.
import type { Figure, Report } from '@docket/contract';
import type { Block, Cell } from './blocks';

const EVENTS_TOLD = 3;

export function figureIndex(report: Report): Block[] {
  const { id, figures, events } = report;
  const sentences = new Map(events.map(({ position, sentence }) => [position, sentence]));
  const [shown, told] = [keysShownIn(report), toldInTimeline(report)];
  const listed = figures.filter(
    ({ key, firstEvents }) =>
      shown.has(key) &&
      !key.startsWith('decisions/at/') &&
      firstEvents.some((position) => !told.has(position)),
  );
  const commands = `An event's number is its position in the ledger. "docket figure ${id} KEY" tells all the events behind a figure, and the CSV has every key. "docket report --again ${id}" counts every figure again and compares.`;
  if (listed.length === 0) return [{ kind: 'note', text: commands }];
  // Many figures rest on the same events, as all of one tier's do. Each links to the row that tells them.
  const firstWith = new Map<string, string>();
  const rows = listed.map((figure): Cell[] => {
    const { key, label, text } = figure;
    const words = eventsOf(figure, sentences);
    const earlier = words.includes('\n') ? firstWith.get(words) : undefined;
    if (!earlier) firstWith.set(words, key);
    return [
      { text: `${label}\n${key}`, anchor: key },
      { text, figure: key },
      earlier ? { text: `The same as for ${earlier}, above.`, leadsTo: earlier } : { text: words },
    ];
  });
  return [
    { kind: 'heading', text: 'From each figure to its events' },
    { kind: 'note', text: commands },
    {
      kind: 'table',
      columns: ['Figure and key', 'Value', 'Its first events'],
      rows,
      isSmall: true,
      isLastWide: true,
    },
  ];
}

function eventsOf({ firstEvents, eventCount }: Figure, sentences: Map<number, string>): string {
  const lines = firstEvents.slice(0, EVENTS_TOLD).map((position) => {
    const sentence = sentences.get(position)?.replace(/\s+/g, ' ');
    return sentence ? `${position}: ${sentence}` : `Event ${position}.`;
  });
  const more = eventCount - lines.length;
  return `${lines.join('\n')}${more > 0 ? ` (And ${more.toLocaleString('en-US')} more.)` : ''}`;
}

/** An incident's report tells its events one by one, and need not tell them twice. */
function toldInTimeline({ incident, sections }: Report): Set<number> {
  if (typeof incident !== 'string') return new Set();
  const rows = sections.flatMap(({ tables }) =>
    tables.flatMap((each) => (each.columns[0] === 'Event' ? each.rows : [])),
  );
  return new Set([incident, ...rows.map(([cell]) => cell?.text)].map(Number));
}

function keysShownIn({ incident, highlights, attention, sections, mapping }: Report): Set<unknown> {
  const figures = [
    ...(typeof incident === 'string' ? [] : highlights),
    ...mapping.flatMap(({ evidence, gaps }) => [...evidence, ...gaps]),
    ...sections.flatMap((section) => [
      ...section.figures,
      ...section.charts.flatMap(({ points }) => points.flatMap((point) => point.figures)),
    ]),
  ];
  const cells = sections.flatMap(({ tables }) => tables.flatMap(({ rows }) => rows.flat()));
  return new Set([...figures.map(({ key }) => key), ...[...attention, ...cells].map(({ figure }) => figure)]);
}
