import type { RevertMark } from '@docket/contract';
import type { DataOf } from '@docket/events';
import { matchingActs } from '@docket/views';
import type { Caller } from '../workspaces/caller';
import type { Workspace } from '../workspaces/workspaces';
import { nameOf } from './names';

/** A revert without its content, which may be as large as the tree. */
export interface RevertLeaf {
  position: number;
  time: string;
  actor: string;
  data: DataOf<'PatchesReverted'>;
}

/** Read once for a request, however many of its proposals ask. */
const marksOf = new WeakMap<Caller, Map<string, Promise<Map<number, RevertMark>>>>();

/** The reverts in a tree before the ledger had this size, newest first. `from` is asked before each. */
export async function* revertsIn(
  { name, views, projector, ledger }: Workspace,
  tree: string,
  size: number,
  from: () => number = () => 0,
): AsyncGenerator<RevertLeaf> {
  await projector.reach(size);
  const filter = { workspace: name, subject: `tree:${tree}`, types: ['PatchesReverted'] };
  for await (const positions of matchingActs(views, { ...filter, from: 0, to: size, newestFirst: true })) {
    for (const position of positions) {
      if (position < from()) return;
      yield (await ledger.history.leafAt(position)) as unknown as RevertLeaf;
    }
  }
}

export async function revertMarkOf(
  caller: Caller,
  tree: string,
  proposal: number,
): Promise<RevertMark | undefined> {
  const trees = marksOf.get(caller) ?? new Map<string, Promise<Map<number, RevertMark>>>();
  marksOf.set(caller, trees);
  const marks = trees.get(tree) ?? readMarks(caller, tree);
  trees.set(tree, marks);
  return (await marks).get(proposal);
}

async function readMarks(caller: Caller, tree: string): Promise<Map<number, RevertMark>> {
  const marks = new Map<number, RevertMark>();
  for await (const { position, time, actor, data } of revertsIn(caller.workspace, tree, caller.size)) {
    const whole = { position, time, by: actor, byName: nameOf(caller, actor), inPart: false };
    const conflicted = new Set(data.conflicted);
    for (const proposal of data.reverted)
      if (!marks.has(proposal))
        marks.set(proposal, conflicted.has(proposal) ? { ...whole, inPart: true } : whole);
  }
  return marks;
}
