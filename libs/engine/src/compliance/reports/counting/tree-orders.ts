import type { EventType } from '@docket/events';
import type { Count, Counter } from './counter';

const KINDS = new Map<EventType, string>([
  ['PatchesReverted', 'reverts'],
  ['TreeRepaired', 'repairs'],
  ['NodeMoved', 'moves'],
  ['TreeFrozen', 'freezes'],
  ['TreeThawed', 'thaws'],
]);

/** What operators did to trees, past the grants that bind agents. */
export function countTreeOrders({ tally }: Count): Counter {
  // One that was undone in part may be undone again.
  const undone = new Set<number>();
  return {
    add({ type, position, data }, isInside) {
      const kind = isInside && KINDS.get(type);
      if (!kind) return;
      tally.list('trees/orders', position);
      tally.count(`trees/${kind}`, position);
      if ((type === 'PatchesReverted' || type === 'TreeRepaired') && data.waived)
        tally.list('trees/waivers', position);
      if (type !== 'PatchesReverted') return;
      const { size } = undone;
      for (const proposal of data.reverted) undone.add(proposal);
      tally.count('trees/patchesUndone', position, undone.size - size);
    },
  };
}
