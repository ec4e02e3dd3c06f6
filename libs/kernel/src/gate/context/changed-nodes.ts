import { differences, nodeAt, startsWithPath, WORK, type Path, type WorkMeter } from '@docket/json';
import type { TreePattern } from '../../rules/policy/rule-compiler';
import { liesAlong, matchesBeneath } from '../../rules/resources/pattern';
import type { PatchContext } from './context';

/** The nodes that match a pattern and have changed. Changes come in the order of the tree, so those within one node are together. */
export function changedNodes(
  { pattern, isFolded }: TreePattern,
  { changes, view: { before, after }, spellings }: PatchContext,
  work: WorkMeter,
): Path[] {
  const nodes: Path[] = [];
  work.spend(changes.length);
  for (const { path } of changes) {
    if (!liesAlong(pattern, path, isFolded)) continue;
    if (path.length < pattern.length) {
      const [was, is] = [nodeAt(before, path), nodeAt(after, path)];
      for (const node of matchesBeneath(pattern, path, was, is, work, isFolded && spellings)) {
        if (differences(nodeAt(before, node), nodeAt(after, node), work).length > 0) nodes.push(node);
      }
      continue;
    }
    const last = nodes.at(-1);
    if (last && startsWithPath(path, last)) continue;
    work.spend(WORK.path + WORK.segment * pattern.length);
    nodes.push(path.slice(0, pattern.length));
  }
  return nodes;
}
