import type { TreeOrder } from '@docket/events';
import { parsePatch } from '@docket/json';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { isCleared } from './clearance';
import { tryOrder } from './order-trial';
import { applyApprovedPatch } from './trees';

/** An order is no attempt's own write, even if its operator is an agent too. */
const NO_AGENT = { agent: '' };

/** The kernel keeps no history, so that a revert's patch undoes just the proposals that it names is for replay to check. */
export const treeOrders: Decider<'PatchesReverted' | 'TreeRepaired'> = {
  allow: { PatchesReverted: ['OPERATOR'], TreeRepaired: ['OPERATOR'] },
  decide: { PatchesReverted: check, TreeRepaired: check },
  evolve: { PatchesReverted: apply, TreeRepaired: apply, NodeMoved: apply },
};

function check(state: WorkspaceState, order: TreeOrder): [] {
  if (!isCleared(state, order)) tryOrder(state, order);
  return [];
}

function apply(state: WorkspaceState, { position, data, content }: TreeOrder): void {
  applyApprovedPatch(state, data.tree, parsePatch(content.patch), NO_AGENT, position);
}
