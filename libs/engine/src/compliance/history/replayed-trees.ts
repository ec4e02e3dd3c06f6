// A replay holds its own copy of each tree that it folds, so it folds only those that its decisions can read.
import { isJsonObject, type Json } from '@docket/json';
import type { WhatIf } from '@docket/kernel';
import type { WantedTrees, WorkspaceLedger } from '@docket/ledger';

const PAGE_LEAVES = 1000;

export async function treesToReplay(
  ledger: WorkspaceLedger,
  { from, to, whatIf }: { from: number; to: number; whatIf: WhatIf | undefined },
  pause: () => Promise<void>,
): Promise<WantedTrees> {
  const treeCount = ledger.unsettledState.trees.size;
  if (treeCount === 0) return 'all';
  const { policy, undecided, attempts } = await ledger.history.stateAt(from);
  if ([policy?.document, whatIf?.policy, whatIf?.today?.policy].some(mayReadAnyTree)) return 'all';
  const names = new Set([
    ...[...undecided.values()].flatMap(({ data }) => data.tree ?? []),
    ...attempts.all().flatMap(({ scope }) => scope?.tree ?? []),
  ]);
  for (let next = from; next < to && names.size < treeCount; next += PAGE_LEAVES) {
    for (const leaf of await ledger.readLeaves(next, Math.min(to, next + PAGE_LEAVES))) {
      const { tree, document } = leaf.includes('tree') ? dataOf(leaf) : {};
      if (mayReadAnyTree(document)) return 'all';
      if (typeof tree === 'string') names.add(tree);
    }
    await pause();
  }
  return names.size < treeCount ? [...names] : 'all';
}

function mayReadAnyTree(policy: Json | undefined): boolean {
  return isJsonObject(policy) && JSON.stringify(policy.ruleMonitors ?? null).includes('trees');
}

/** The replay itself reports a leaf that is damaged. */
function dataOf(leaf: string): { tree?: unknown; document?: Json } {
  try {
    return (JSON.parse(leaf) as { data?: object }).data ?? {};
  } catch {
    return {};
  }
}
