// The BAD labels that maturity has counted, so that an agent's record can name them.
import type { Queries } from './queries';
import { defineTable, type PlacedRow, type View } from './table';

interface BadLabelRow extends PlacedRow {
  /** The agent and the tier, with a space between. */
  track: string;
  proposal: number;
}

const badLabels = defineTable<BadLabelRow>({
  name: 'view_bad_labels',
  columns: { workspace: 'text', position: 'bigint', track: 'text', proposal: 'bigint' },
  indexed: ['track'],
});

export const badLabelsView: View<BadLabelRow> = {
  table: badLabels,
  rows: (workspace, run) =>
    run.flatMap(({ type, position, data }) =>
      type === 'LabelCounted' && data.truth === 'BAD'
        ? { workspace, position, track: `${data.agent} ${data.tier}`, proposal: data.proposal }
        : [],
    ),
};

interface BadLabelSearch {
  workspace: string;
  agent: string;
  tier: string;
  from: number;
  to: number;
  limit: number;
}

/** Newest first. `position` is where each was counted. */
export function countedBadLabels(
  database: Queries,
  { workspace, agent, tier, from, to, limit }: BadLabelSearch,
): Promise<{ position: number; proposal: number }[]> {
  return database.query(
    'SELECT position, proposal FROM view_bad_labels WHERE workspace = ? AND track = ? AND position >= ? AND position < ? ORDER BY position DESC LIMIT ?',
    [workspace, `${agent} ${tier}`, from, to, limit],
  );
}
