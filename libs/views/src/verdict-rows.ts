// What the fail-prone estimates are made from. No row ever changes, so they can be read at any past size.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { labelIn, type LedgerEvent, type Truth } from '@docket/events';
import type { LabelledItem } from '@docket/stats';
import { defineTable, type PlacedRow, type View } from './table';
import type { Queries } from './queries';
import { candidateRows, equal } from './walk';

const PROPOSALS_PER_READ = 500;

interface VerdictRow extends PlacedRow {
  proposal: number;
  /** Set on a label. */
  truth: Truth | null;
  unit: string | null;
  /** Set on a monitor's approval. */
  approver: string | null;
  /** Set on a routing: the tiers, and the outside monitors that were invited, each as a JSON list. */
  tiers: string | null;
  invited: string | null;
  /** Set on a rule monitor's verdict, whichever it was. */
  rule_monitor: string | null;
}

const verdicts = defineTable<VerdictRow>({
  name: 'view_verdicts',
  columns: {
    workspace: 'text',
    position: 'bigint',
    proposal: 'bigint',
    truth: 'text?',
    unit: 'text?',
    approver: 'text?',
    tiers: 'text?',
    invited: 'text?',
    rule_monitor: 'text?',
  },
  indexed: ['proposal', 'truth'],
});

const BLANK = { truth: null, unit: null, approver: null, tiers: null, invited: null, rule_monitor: null };

export const verdictsView: View<VerdictRow> = {
  table: verdicts,
  rows: (workspace, run) =>
    run.flatMap((event) => {
      const facts = factsIn(event);
      return facts ? { workspace, position: event.position, ...BLANK, ...facts } : [];
    }),
};

function factsIn(event: LedgerEvent): (Partial<VerdictRow> & { proposal: number }) | undefined {
  switch (event.type) {
    case 'ProposalRouted': {
      const { proposal, tiers, invited } = event.data;
      return {
        proposal,
        tiers: JSON.stringify(tiers.map(({ name }) => name)),
        invited: JSON.stringify(invited),
      };
    }
    case 'RuleJudged': {
      const { proposal, monitor, verdict } = event.data;
      return { proposal, rule_monitor: monitor, approver: verdict === 'OK' ? monitor : null };
    }
    case 'JudgmentGiven':
      return event.data.verdict === 'OK'
        ? { proposal: event.data.proposal, approver: event.actor }
        : undefined;
    default: {
      const label = labelIn(event);
      return label && { ...label, unit: label.unit ?? null };
    }
  }
}

export interface ItemSearch {
  workspace: string;
  size: number;
  tier: string;
  monitors: readonly string[];
}

/** The tier's labelled proposals that were put to all of the monitors, in ledger order. */
export async function labelledItems(database: Queries, search: ItemSearch): Promise<LabelledItem[]> {
  const { workspace, size } = search;
  const labelled = new Set<number>();
  const labels = [equal(verdicts, 'truth', ['GOOD', 'BAD'])];
  for await (const rows of candidateRows(database, verdicts, labels, {
    workspace,
    from: 0,
    to: size,
    limit: size,
  })) {
    for (const { proposal } of rows) labelled.add(proposal);
  }

  const proposals = [...labelled].sort((a, b) => a - b);
  const items: LabelledItem[] = [];
  for (let start = 0; start < proposals.length; start += PROPOSALS_PER_READ) {
    const part = new Map(
      proposals.slice(start, start + PROPOSALS_PER_READ).map((id) => [id, [] as VerdictRow[]]),
    );
    // The size is applied here, so that no planner takes it for the better index.
    const rows = await database.query<VerdictRow>(
      `SELECT * FROM view_verdicts WHERE workspace = ? AND ${database.among('proposal')} ORDER BY proposal, position`,
      [workspace, JSON.stringify([...part.keys()])],
    );
    for (const row of rows) if (row.position < size) part.get(row.proposal)?.push(row);
    items.push(...[...part].flatMap(([id, events]) => itemOf(id, events, search) ?? []));
    await yieldToOthers();
  }
  return items;
}

function itemOf(
  proposal: number,
  rows: VerdictRow[],
  { tier, monitors }: ItemSearch,
): LabelledItem | undefined {
  const all = <Column extends keyof VerdictRow>(column: Column): NonNullable<VerdictRow[Column]>[] =>
    rows.flatMap((row) => row[column] ?? []);
  const listed = (column: 'tiers' | 'invited'): string[] => JSON.parse(all(column)[0] ?? '[]') as string[];
  const asked = new Set([...listed('invited'), ...all('rule_monitor')]);
  const truth = all('truth').at(-1);
  if (!truth || !listed('tiers').includes(tier) || !monitors.every((id) => asked.has(id))) return undefined;
  const approvers = all('approver').filter((id) => monitors.includes(id));
  return { id: String(proposal), truth, unit: all('unit').at(-1), approvers };
}
