import { findEvent, requireEvent, type LedgerEvent } from '@docket/events';
import { previewOf, type Preview, type Tree } from '@docket/kernel';
import { loadWithin } from '../../core/reading/load-within';
import { readTreeAt, type StateAtTime } from '../../core/reading/read-state';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { isHidden } from './visibility';

/** A patch against its tree: as it is now while the patch waits, and afterwards as it was just before the decision. */
export async function differenceOf(
  proposalEvents: LedgerEvent[],
  caller: Caller,
): Promise<Preview | undefined> {
  const submitted = requireEvent(proposalEvents, 'ProposalSubmitted');
  const { position, data } = submitted;
  const name = data.tree;
  if (name === undefined || isHidden(proposalEvents, caller)) return undefined;
  const { ledger } = caller.workspace;
  const cause = findEvent(proposalEvents, 'ProposalDecided')?.cause;
  const isAsked = proposalEvents.some(({ type }) => type === 'ReviewRequested' || type === 'SampleDrawn');

  const look = (tree: Tree | undefined, now: StateAtTime): Preview | undefined | 'decided' => {
    if (cause === undefined && !now.state.undecided.has(position)) return 'decided';
    const principal = currentPrincipal(now.state, caller);
    return tree && previewOf(submitted, tree, { ...now, principal, isAsked });
  };
  const at = cause === undefined ? undefined : { position: cause - 1 };
  // A mutation's caller came before its own events. Reads of the past have a queue of their own.
  const seen = await loadWithin(caller, () => readTreeAt({ ...caller, size: ledger.size }, name, at, look), {
    queue: at && { run: (_, task) => task() },
  });
  if (seen !== 'decided') return seen;
  const latest = (await ledger.history.eventsOf([position], ledger.size)).get(position) ?? [];
  return findEvent(latest, 'ProposalDecided') && differenceOf(latest, caller);
}
