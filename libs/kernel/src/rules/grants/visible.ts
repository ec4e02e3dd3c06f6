import {
  childOf,
  isArrayNode,
  keysOf,
  materialize,
  nodeAt,
  setOwn,
  type Json,
  type JsonNode,
  type JsonObject,
  type Path,
} from '@docket/json';
import { readsEverything } from '../../model/permissions';
import type { Principal, Tree, WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { withGrantsAsAt } from './before-moves';
import { Rights } from './rights';
import { TreeAccess } from './tree-access';

export interface TreeReader {
  principal: Principal;
  /** Where the reader's rights come from: today's state, even when the tree is from the past. */
  state: WorkspaceState;
  time: string;
}

/**
 * What the reader may see at a path. What is hidden looks just like what is absent, and a tree on which the
 * reader has no grant looks like no tree. The value shares its parts with the tree, which the next patch may edit.
 */
export function readTree(
  name: string,
  tree: Tree | undefined,
  path: Path,
  { principal, state, time }: TreeReader,
): { version: number; value: Json | undefined } | undefined {
  if (!tree) return undefined;
  const node = nodeAt(tree.value, path);
  if (readsEverything(principal)) return { version: tree.version, value: node };
  if (!new Rights(state, principal, time).hasAnyOn(name)) return undefined;
  const rights = new Rights(withGrantsAsAt(state, principal, name, tree.version, time), principal, time);
  const visible = new VisibleTree(rights, name, tree.value, state.limits.expressionSteps);
  return { version: tree.version, value: visible.shown(node, path) };
}

/** One version of a tree, as one reader's grants show it. Each method takes a node of it, and that node's path. */
export class VisibleTree {
  readonly access: TreeAccess;

  constructor(
    private readonly rights: Rights,
    private readonly name: string,
    readonly root: JsonNode | undefined,
    expressionSteps: number,
  ) {
    this.access = new TreeAccess(rights, name, root, root, () => new StepMeter(expressionSteps));
  }

  shown(node: JsonNode | undefined, at: Path): Json | undefined {
    if (node === undefined) return undefined;
    const { outcome } = this.access.ruleOnNode('READ', at);
    if (outcome === 'denied') return undefined;
    const isReadable = outcome === 'allowed';
    if (typeof node !== 'object' || node === null || !this.mayDifferBeneath(at))
      return isReadable ? materialize(node) : undefined;
    const members = keysOf(node).flatMap((key): [string, Json][] => {
      const child = this.shown(childOf(node, key), [...at, key]);
      return child === undefined ? [] : [[key, child]];
    });
    if (members.length === 0 && !isReadable) return undefined;
    return isArrayNode(node) ? toArray(members) : toObject(members);
  }

  /** Whether `shown` gives anything. It stops at the first member that is shown. */
  shows(node: JsonNode | undefined, at: Path): boolean {
    if (node === undefined) return false;
    const { outcome } = this.access.ruleOnNode('READ', at);
    if (outcome === 'allowed' || outcome === 'denied') return outcome === 'allowed';
    return (
      this.mayDifferBeneath(at) && keysOf(node).some((key) => this.shows(childOf(node, key), [...at, key]))
    );
  }

  mayDifferBeneath(at: Path): boolean {
    return this.rights.beneath(this.name, at).some(({ grant }) => grant.access.includes('READ'));
  }
}

/** Whether the reader's grants allow all that is at and beneath each path. */
export function mayReadAll(
  name: string,
  { value, version }: Tree,
  paths: Path[],
  { principal, state, time }: TreeReader,
): boolean {
  const rights = new Rights(withGrantsAsAt(state, principal, name, version, time), principal, time);
  const meter = new StepMeter(state.limits.expressionSteps);
  const access = new TreeAccess(rights, name, value, value, () => meter);
  return rights.hasAnyOn(name) && paths.every((path) => access.unreadable(path).length === 0);
}

/** A hidden element before a shown one becomes null, so that indices stay valid in a patch. */
function toArray(entries: [string, Json][]): Json[] {
  const items: (Json | undefined)[] = [];
  for (const [index, item] of entries) items[Number(index)] = item;
  return Array.from(items, (item) => item ?? null);
}

function toObject(entries: [string, Json][]): JsonObject {
  const object: JsonObject = {};
  for (const [key, item] of entries) setOwn(object, key, item);
  return object;
}
