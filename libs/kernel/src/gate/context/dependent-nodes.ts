import { isObjectNode, nodeAt, WORK, type JsonNode, type Path, type WorkMeter } from '@docket/json';
import { isReached, type PlaceRead } from '../../rules/expressions/places-read';
import type { TreePattern } from '../../rules/policy/rule-compiler';
import { KeySpellings } from '../../rules/resources/key-spellings';
import { foldName } from '../../rules/resources/names';
import { matchesBeneath } from '../../rules/resources/pattern';

type NodeTest = (node: JsonNode | undefined) => boolean;

/** The nodes of a tree at which a rule that reads other places in it may come out otherwise, now that some have changed. */
export function dependentNodes(
  { pattern, isFolded, treeReads }: TreePattern & { treeReads: readonly PlaceRead[] },
  tree: JsonNode,
  changed: readonly Path[],
  work: WorkMeter,
  spellings = new KeySpellings(work),
): Path[] {
  work.spend(treeReads.length * changed.length);
  const tests = treeReads.flatMap((read) => {
    const reached = changed.filter((path) => isReached(read, path));
    return reached.length === 0 ? [] : dependsOn(read, reached, tree);
  });
  if (tests.length === 0) return [];
  return matchesBeneath(pattern, [], undefined, tree, work, isFolded && spellings).filter((path) => {
    work.spend(WORK.member * tests.length);
    const node = nodeAt(tree, path);
    return tests.some((test) => test(node));
  });
}

/** A node that looks up one key of an object depends on no other, which spares a large tree most of the checks. */
function dependsOn({ lookUp }: PlaceRead, changed: Path[], tree: JsonNode): NodeTest {
  const isOwnKey = lookUp?.variable === 'before' || lookUp?.variable === 'after';
  if (!lookUp || !isOwnKey || !isObjectNode(nodeAt(tree, lookUp.container))) return () => true;
  const depth = lookUp.container.length;
  if (changed.some(({ length }) => length <= depth)) return () => true;
  const keys = new Set(changed.map((path) => foldName(path[depth] ?? '')));
  return (node) => {
    const key = nodeAt(node, lookUp.path);
    return typeof key !== 'string' || keys.has(foldName(key));
  };
}
