import type { TreeFreeze } from '@docket/contract';
import { decodeEvent, findEvent } from '@docket/events';
import type { Freeze } from '@docket/kernel';
import { nameOf } from '../../core/reading/names';
import { seesAllContent, type Caller } from '../../core/workspaces/caller';

/** Its reason is content, so it is read from the ledger, and only for those who may see it. */
export async function freezeView(
  caller: Caller,
  freeze: Freeze | undefined,
): Promise<TreeFreeze | undefined> {
  if (!freeze || !seesAllContent(caller)) return undefined;
  const { position, time, by } = freeze;
  const events = (await caller.workspace.ledger.history.readAt([position])).map(decodeEvent);
  return {
    position,
    frozenAt: time,
    frozenBy: by,
    frozenByName: nameOf(caller, by),
    reason: findEvent(events, 'TreeFrozen')?.content.reason,
    thawPlan: thawPlanOf(position),
  };
}

export function thawPlanOf(freeze: number): string {
  return `freeze-${freeze}`;
}
