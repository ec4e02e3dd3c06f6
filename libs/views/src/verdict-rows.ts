// What the fail-prone estimates are made from. No row ever changes, so they can be read at any past size.
import { labelIn, lastDeadline, type LedgerEvent, type Truth } from '@docket/events';
import { defineTable, type PlacedRow, type View } from './table';

export interface VerdictRow extends PlacedRow {
  proposal: number;
  /** Set on a label. */
  truth: Truth | null;
  unit: string | null;
  /** Set on a monitor's approval. */
  approver: string | null;
  /** Set on a monitor's verdict, whichever it was. */
  judge: string | null;
  /** Set on a routing, as JSON: the tiers' names, and each outside monitor that was invited with its deadline. */
  tiers: string | null;
  invited: string | null;
}

export const verdicts = defineTable<VerdictRow>({
  name: 'view_verdicts',
  columns: {
    workspace: 'text',
    position: 'bigint',
    proposal: 'bigint',
    truth: 'text?',
    unit: 'text?',
    approver: 'text?',
    judge: 'text?',
    tiers: 'text?',
    invited: 'text?',
  },
  indexed: ['proposal', 'truth', 'unit'],
});

const BLANK = { truth: null, unit: null, approver: null, judge: null, tiers: null, invited: null };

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
        invited: JSON.stringify(invited.map((id) => [id, lastDeadline(tiers, [id])])),
      };
    }
    case 'RuleJudged': {
      const { proposal, monitor, verdict } = event.data;
      // A rule that failed has caught nothing, so the case counts as never put to it.
      if (verdict === 'ERROR') return undefined;
      return { proposal, judge: monitor, approver: verdict === 'OK' ? monitor : null };
    }
    case 'JudgmentGiven':
      return {
        proposal: event.data.proposal,
        judge: event.actor,
        approver: event.data.verdict === 'OK' ? event.actor : null,
      };
    default: {
      const label = labelIn(event);
      return label && { ...label, unit: label.unit ?? null };
    }
  }
}
