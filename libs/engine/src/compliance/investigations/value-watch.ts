import type { LastChangeKind } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { cloneJson, jsonEqual, nodeAt, parsePatch, type Json, type Path } from '@docket/json';
import { evolve, treeWriteBy, type WorkspaceState } from '@docket/kernel';

export interface TreePlace {
  tree: string;
  path: Path;
}

export interface SeenChange {
  event: LedgerEvent;
  kind: LastChangeKind;
  /** The proposer, the restarted agent, the tree's creator or the operator who gave the order. */
  by: string;
  before: Json | undefined;
  after: Json | undefined;
}

/** Where a patch can change the value at a path. Inserting into an array moves all that follows. */
export function exposedPlace({ trees }: WorkspaceState, { tree, path }: TreePlace): TreePlace {
  const root = trees.get(tree)?.value;
  const index = path.findIndex((_, depth) => Array.isArray(nodeAt(root, path.slice(0, depth))));
  return { tree, path: index === -1 ? path : path.slice(0, index) };
}

/** Ask before the event is folded. A tree's creation has no patch. */
export function writeBy(
  state: WorkspaceState,
  event: LedgerEvent,
): { tree: string; kind: LastChangeKind; by: string; patch?: Json } | undefined {
  if (event.type === 'TreeCreated') return { tree: event.data.name, kind: 'TREE_CREATED', by: event.actor };
  const write = treeWriteBy(state, event);
  return write && { tree: write.tree, patch: write.patch, ...write.writer };
}

/** Folds events into a past state, and notes the last one to change one value. */
export class ValueWatch {
  last: SeenChange | undefined;
  private value: Json | undefined;

  constructor(
    private readonly state: WorkspaceState,
    private readonly target: TreePlace,
  ) {
    this.value = this.copy();
  }

  feed(event: LedgerEvent): void {
    const { state, target } = this;
    const write = writeBy(state, event);
    evolve(state, event);
    if (!write || state.trees.get(target.tree)?.version !== event.position || !this.mayReach(write.patch))
      return;
    const after = this.copy();
    if (jsonEqual(this.value, after)) return;
    this.last = { event, kind: write.kind, by: write.by, before: this.value, after };
    this.value = after;
  }

  /** Saves comparing a large value after every patch elsewhere in its tree. */
  private mayReach(patch: Json | undefined): boolean {
    if (patch === undefined) return true;
    const exposed = exposedPlace(this.state, this.target).path;
    return parsePatch(patch)
      .flatMap((operation) => (operation.op === 'move' ? [operation.path, operation.from] : [operation.path]))
      .some((path) => path.every((segment, depth) => (exposed[depth] ?? segment) === segment));
  }

  private copy(): Json | undefined {
    const node = nodeAt(this.state.trees.get(this.target.tree)?.value, this.target.path);
    return node === undefined ? undefined : cloneJson(node);
  }
}
