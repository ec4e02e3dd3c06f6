import type { UnusedGrant } from '@docket/contract';
import { pageSize, startPosition, toPage, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { lastUsedAt } from '../../gate/grants/grant-record';
import { grantView } from '../../gate/grants/grant-view';

export async function findUnusedGrants(
  caller: Caller,
  since: string | undefined,
  page: PageArgs,
): Promise<Page<UnusedGrant>> {
  const { ledger, projector } = caller.workspace;
  const [wanted, from] = [pageSize(page, caller.workspace.limits), startPosition(page)];
  const { size, inForce } = await ledger.read((state, time) => ({
    size: state.size,
    inForce: state.grants.inForce(time),
  }));
  await projector.reach(size);

  const unused: UnusedGrant[] = [];
  const pace = caller.workspace.pacer.begin();
  // A DENY that nothing has run into is doing its job.
  for (const grant of inForce.filter(({ id, effect }) => id >= from && effect === 'ALLOW')) {
    if (unused.length > wanted) break;
    // One that went with a moved node is older than its id says.
    if (since !== undefined && grant.grantedAt >= since) continue;
    const used = await lastUsedAt(caller.workspace, grant.id, size);
    if (used === undefined || used < (since ?? ''))
      unused.push({
        grant: grantView(grant),
        lastUsedAt: used,
        allowsReading: grant.access.includes('READ'),
      });
    await pace();
  }
  return toPage(unused, wanted, ({ grant }) => grant.id);
}
