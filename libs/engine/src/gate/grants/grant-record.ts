import type { GrantRecord } from '@docket/contract';
import { decodeEvent, decodeLeaf, findEvent } from '@docket/events';
import { grantFrom, isInForce } from '@docket/kernel';
import { lastUseOfGrant, searchActs } from '@docket/views';
import { nameOf } from '../../core/reading/names';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { grantView, loadGrants } from './grant-view';

export async function readGrantRecord(caller: Caller, id: number): Promise<GrantRecord | undefined> {
  const { workspace } = caller;
  const { ledger } = workspace;
  const issued = findEvent((await ledger.history.readAt([id])).map(decodeEvent), 'GrantIssued');
  if (!issued) return undefined;
  const { size, isHeld } = await ledger.read((state, time) => {
    const grant = state.grants.get(id);
    return { size: state.size, isHeld: grant !== undefined && isInForce(grant, time) };
  });
  await workspace.projector.reach(size);
  const record = {
    grant: grantView(grantFrom(issued)),
    reason: issued.content.reason,
    lastUsedAt: issued.data.effect === 'ALLOW' ? await lastUsedAt(workspace, id, size) : undefined,
  };
  if (isHeld) return { ...record, status: 'IN_FORCE' };

  const [ending] = (await ledger.history.readAt(await endingOf(workspace, id, size))).map(decodeEvent);
  if (!ending) return { ...record, status: 'EXPIRED', endedAt: issued.data.expiresAt };
  const [act = ending] = (await ledger.history.readAt([ending.cause ?? ending.position])).map(decodeEvent);
  return {
    ...record,
    status: ending.type === 'GrantEnded' ? 'ENDED' : 'FORFEITED',
    endedAt: ending.time,
    endedBy: act.actor,
    endedByName: nameOf(caller, act.actor),
    endReason: (act.content as { reason?: string } | undefined)?.reason,
  };
}

/** A grant that went with a moved node counts the uses of the one that it replaces. The views must have reached `size`. */
export async function lastUsedAt(
  workspace: Workspace,
  grant: number,
  size: number,
): Promise<string | undefined> {
  const { name, ledger, views } = workspace;
  const used = await lastUseOfGrant(views, { workspace: name, size, grant });
  const [last] = used === undefined ? [] : await ledger.history.readAt([used]);
  if (last) return decodeLeaf(last).time;
  const [{ replaces } = {}] = await loadGrants(workspace, [grant]);
  return replaces ? lastUsedAt(workspace, Number(replaces), size) : undefined;
}

/** The position of the event that ended or forfeited a grant, as a list of one or none. The views must have reached `size`. */
export async function endingOf({ name, views }: Workspace, grant: number, size: number): Promise<number[]> {
  const range = { workspace: name, from: grant + 1, to: size, newestFirst: false, limit: 1 };
  return (await searchActs(views, { ...range, subject: `grant:${grant}` })).map(({ position }) => position);
}
