import type { LedgerEvent } from '@docket/events';
import type { Json } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { patchAppliedBy } from './trees';

const KINDS = {
  ProposalDecided: 'PROPOSAL',
  ScopeRestored: 'RESTART',
  PatchesReverted: 'REVERT',
  TreeRepaired: 'REPAIR',
  NodeMoved: 'MOVE',
} as const;

/** Who changed a tree, how, and where in the ledger. */
export interface Writer {
  position: number;
  kind: (typeof KINDS)[keyof typeof KINDS];
  /** The proposer, the restarted agent or the operator. */
  by: string;
  proposal?: number;
}

export interface TreeWrite {
  tree: string;
  patch: Json | undefined;
  writer: Writer;
  event: LedgerEvent;
}

/** Ask before the event is folded, while the state still holds its proposal or its attempt. */
export function treeWriteBy(state: WorkspaceState, event: LedgerEvent): TreeWrite | undefined {
  const applied = patchAppliedBy(state, event);
  if (!applied) return undefined;
  const { position, type, actor } = event;
  const writer: Writer = { position, kind: KINDS[type as keyof typeof KINDS], by: actor };
  if (event.type === 'ScopeRestored') writer.by = state.attempts.get(event.data.attempt)?.agent ?? actor;
  if (event.type === 'ProposalDecided') {
    writer.proposal = event.data.proposal;
    writer.by = state.undecided.get(writer.proposal)?.data.agent ?? actor;
  }
  return { ...applied, writer, event };
}
