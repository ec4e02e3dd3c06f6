// The kernel keeps no history, so it cannot tell whether a revert's patch undoes just the proposals that it names.
import { Refusal } from '@docket/events';
import type { Workspace } from '../../core/workspaces/workspaces';
import { PastWrites, reachOf } from '../../gate/trees/orders/past-writes';

/** Works out again the reverts at these positions of one tree, in their order, and gives those that differ. */
export async function falseReverts(
  workspace: Workspace,
  tree: string,
  positions: number[],
  pause: () => Promise<void>,
): Promise<number[]> {
  const [first, size] = [positions[0] ?? 0, (positions.at(-1) ?? 0) + 1];
  const reach = await reachOf(workspace, tree, [], first, size);
  const past = await PastWrites.begin(workspace, tree, reach).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'NOT_FOUND') return undefined;
    throw error;
  });
  // One of them names something from before the tree was there.
  if (!past) return [first];
  await past.follow(size, pause);
  return past.isErased ? [] : past.log.misfits.filter((position) => position >= first);
}
