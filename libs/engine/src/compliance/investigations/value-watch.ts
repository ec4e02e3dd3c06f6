import type { LedgerEvent } from '@docket/events';
import { cloneJson, jsonEqual, nodeAt, parsePatch, type Json, type Path } from '@docket/json';
import { evolve, type WorkspaceState } from '@docket/kernel';

export interface TreePlace {
  tree: string;
  path: Path;
}

export interface SeenChange {
  event: LedgerEvent;
  /** The proposer, the restarted agent or the tree's creator. */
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
    const write = this.writeBy(event);
    evolve(state, event);
    if (!write || state.trees.get(target.tree)?.version !== event.position || !this.mayReach(write.patch))
      return;
    const after = this.copy();
    if (jsonEqual(this.value, after)) return;
    this.last = { event, by: write.by, before: this.value, after };
    this.value = after;
  }

  /** Asked before the event is folded, while the state still holds its proposal or its attempt. */
  private writeBy({ type, actor, data }: LedgerEvent): { by: string; patch?: Json } | undefined {
    if (type === 'TreeCreated') return { by: actor };
    if (type === 'ScopeRestored') return { by: this.state.attempts.get(data.attempt)?.agent ?? actor };
    const submitted = type === 'ProposalDecided' ? this.state.undecided.get(data.proposal) : undefined;
    return submitted && { by: submitted.data.agent, patch: submitted.content.patch };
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
