import { decodeEvent } from '@docket/events';
import { isOnlyMonitor, type Caller } from '../../core/workspaces/caller';
import { canStillJudge, visibilityOf } from '../proposals/visibility';

/**
 * To a monitor, a patch that it can still judge is pending, and so has not changed its tree: otherwise the tree
 * would tell it the others' verdict, and a real proposal from a drill. If such a patch made this version of the
 * tree, this gives the position just before it did.
 */
export async function positionBeforeUnjudged(caller: Caller, version: number): Promise<number | undefined> {
  if (!isOnlyMonitor(caller)) return undefined;
  const { ledger } = caller.workspace;
  const [change] = (await ledger.history.readAt([version])).map(decodeEvent);
  if (change?.type !== 'ProposalDecided' || change.cause === undefined) return undefined;
  const [proposalEvents = []] = (await ledger.history.eventsOf([change.data.proposal], ledger.size)).values();
  return visibilityOf(proposalEvents, caller) === 'monitor' && canStillJudge(proposalEvents, caller)
    ? change.cause - 1
    : undefined;
}
