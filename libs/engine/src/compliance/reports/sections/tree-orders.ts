import type { Figure, ReportSection } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { eventView } from '../../../core/reading/event-view';
import { sentenceOn } from '../../../core/sentences/tell';
import { listed, patchInWords, secondOf, shorten, wordsOf } from '../../../core/sentences/words';
import { leftOut, table, type Composer } from '../composer';

const REASON_LENGTH = 600;

/** Left out if there were none. */
export async function treeOrders(the: Composer): Promise<ReportSection[]> {
  if (!the.has('trees/orders')) return [];
  const all = the.figure('trees/orders', 'Orders on trees');
  const waivers = the.figure('trees/waivers', 'Orders that waived an invariant');
  const tableOf = async (title: string, figure: Figure): Promise<ReportSection['tables']> =>
    table(
      title,
      ['Event', 'Time (UTC)', 'What happened', 'Reason', 'Invariants waived'],
      await the.rowsOf(figure, 5, (event) => rowOf(the, event)),
      leftOut(figure),
    );
  return [
    {
      key: 'treeOrders',
      title: 'Orders on trees',
      text: "An operator can undo an agent's patches, repair a tree, move a node, and freeze or thaw a tree. These orders need no grant. A tree's schemas always hold, but an order to undo or repair may waive its invariants.",
      figures: [
        all,
        ...the.figures({
          'trees/reverts': 'Orders to undo',
          'trees/patchesUndone': 'Patches undone, wholly or in part',
          'trees/repairs': 'Repairs',
          'trees/moves': 'Nodes moved',
          'trees/freezes': 'Freezes',
          'trees/thaws': 'Thaws',
        }),
        waivers,
      ],
      charts: [],
      // A waiver must not be lost among the orders that the first table leaves out.
      tables: [
        ...(await tableOf('Each order', all)),
        ...(leftOut(all) ? await tableOf('Each waiver', waivers) : []),
      ],
    },
  ];
}

function rowOf({ caller }: Composer, event: LedgerEvent): string[] {
  const sentence = sentenceOn(caller, eventView(event, caller));
  const { waived = [] } = event.data as { waived?: string[] };
  return [
    String(event.position),
    secondOf(event.time),
    event.type === 'PatchesReverted'
      ? `${sentence} It did this: ${patchInWords(event.content.patch)}.`
      : sentence,
    event.erased === 'dropped'
      ? 'Retention has dropped it.'
      : shorten(wordsOf(event, 'reason') ?? '', REASON_LENGTH),
    listed(waived),
  ];
}
