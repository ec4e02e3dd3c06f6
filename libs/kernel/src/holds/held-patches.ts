import { Refusal, type LedgerEvent } from '@docket/events';
import {
  isJsonObject,
  jsonEqual,
  MalformedPatchError,
  materialize,
  nodeAt,
  parsePatch,
  parsePointer,
  PatchConflictError,
  Patcher,
  type Json,
  type JsonObject,
  type Operation,
  type Path,
} from '@docket/json';
import { patchAppliedBy } from '../concepts/trees/trees';
import { TOKEN } from '../model/erasure-tokens';
import type { WorkspaceState } from '../model/state';

interface Held {
  position: number;
  incident: number;
  /** The patch as the erasure would have left it, if that is another. */
  erased: Json | undefined;
}

/** What held events have put into one tree that is erased from the rest of it. */
interface Spared {
  last: Held;
  /** By the token that such a key has elsewhere. */
  keys: Map<string, Held>;
}

/**
 * A held patch stays whole while the patches around it are rewritten. This refuses the erasure unless each still
 * applies, and writes the same values to the same places.
 */
export class HeldPatches {
  private readonly undecided = new Map<number, Held>();
  private readonly spared = new Map<string, Spared>();
  private readonly rewrittenTrees = new Set<string>();

  /**
   * Call with each event in order, before it is folded. `state` is the rewritten past, and `rewritten` the content
   * that the erasure gives the event, or would if it were not held by `incident`.
   */
  see(event: LedgerEvent, state: WorkspaceState, rewritten: Json | undefined, incident?: number): void {
    const { type, position, data } = event;
    const content = isJsonObject(rewritten) ? rewritten : undefined;
    let held = incident === undefined ? undefined : { position, incident, erased: content?.patch };
    if (type === 'TreeCreated' && content) {
      if (held) this.spare(data.name, held, renamedKeys(event.content.value, content.value));
      else this.rewrittenTrees.add(data.name);
    }
    const isRewritten =
      content?.patch !== undefined && !jsonEqual(content.patch, (event.content as JsonObject).patch);
    if (!held && isRewritten && 'tree' in data) this.rewrittenTrees.add(data.tree ?? '');
    if (type === 'ProposalSubmitted' && held && data.tree !== undefined) this.undecided.set(position, held);
    if (type === 'ProposalDecided') {
      held = this.undecided.get(data.proposal);
      this.undecided.delete(data.proposal);
    }
    const applied = patchAppliedBy(state, event);
    if (!applied) return;
    const tree = state.trees.get(applied.tree)?.value ?? null;
    if (held) return this.checkHeld(applied.tree, tree, applied.patch, held);
    const spared = this.spared.get(applied.tree);
    const patch = type === 'ProposalDecided' ? applied.patch : (content?.patch ?? applied.patch);
    if (spared) checkBuildingOn(spared, tree, patch, type === 'ProposalDecided' ? data.proposal : position);
  }

  private checkHeld(name: string, tree: Json, patch: Json | undefined, held: Held): void {
    const erased = Array.isArray(held.erased) ? held.erased : undefined;
    const applies = tryToApply(tree, patch, (operation, index, { root }) => {
      if (operation.op === 'copy' && this.rewrittenTrees.has(name) && holdsToken(root, operation.from))
        throw conflict(held, 'copies a value that would be erased');
      const other = erased?.[index];
      if (!isJsonObject(other)) return;
      for (const [field, path] of Object.entries({ path: operation.path, from: fromOf(operation) })) {
        const renamed = pathIn(other, field);
        const depth = path.findIndex((segment, at) => segment !== renamed[at]);
        if (depth !== -1 && nodeAt(root, renamed.slice(0, depth + 1)) !== undefined)
          throw conflict(held, 'names a key that would be erased');
      }
    });
    if (!applies) throw conflict(held, 'needs a key or a value that would be erased');
    if (erased && Array.isArray(patch) && !jsonEqual(erased, patch))
      this.spare(
        name,
        held,
        patch.flatMap((operation, index) => keysRenamedIn(operation, erased[index])),
      );
  }

  private spare(tree: string, held: Held, tokens: string[]): void {
    const keys = this.spared.get(tree)?.keys ?? new Map<string, Held>();
    for (const token of tokens) keys.set(token, held);
    this.spared.set(tree, { last: held, keys });
  }
}

function checkBuildingOn(
  { last, keys }: Spared,
  tree: Json,
  patch: Json | undefined,
  position: number,
): void {
  const problem = `writes what the patch at position ${position} builds on, and that one would be erased`;
  const applies = tryToApply(tree, patch, (operation) => {
    const held = [...operation.path, ...fromOf(operation)].map((segment) => keys.get(segment)).find(Boolean);
    if (held) throw conflict(held, problem);
  });
  if (!applies) throw conflict(last, problem);
}

function tryToApply(
  tree: Json,
  patch: Json | undefined,
  before: (operation: Operation, index: number, patcher: Patcher) => void,
): boolean {
  const patcher = new Patcher(tree);
  try {
    for (const [index, operation] of parsePatch(patch ?? []).entries()) {
      before(operation, index, patcher);
      patcher.apply(operation);
    }
    return true;
  } catch (error) {
    if (error instanceof MalformedPatchError || error instanceof PatchConflictError) return false;
    throw error;
  }
}

function holdsToken(root: Patcher['root'], path: Path): boolean {
  const node = nodeAt(root, path);
  return node !== undefined && TOKEN.test(JSON.stringify(materialize(node)));
}

function fromOf(operation: Operation): Path {
  return 'from' in operation ? operation.from : [];
}

function pathIn(operation: JsonObject, field: string): Path {
  const pointer = operation[field];
  return (typeof pointer === 'string' ? parsePointer(pointer) : undefined) ?? [];
}

function keysRenamedIn(original: Json, erased: Json | undefined): string[] {
  if (!isJsonObject(original) || !isJsonObject(erased)) return [];
  const segments = ['path', 'from'].flatMap((field) => {
    const before = pathIn(original, field);
    return pathIn(erased, field).filter((segment, at) => segment !== before[at]);
  });
  return segments.concat(renamedKeys(original.value, erased.value));
}

/** The keys that one value has at any depth, and the other nowhere. */
function renamedKeys(original: Json | undefined, erased: Json | undefined): string[] {
  const before = new Set(keysIn(original));
  return keysIn(erased).filter((key) => !before.has(key));
}

function keysIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(keysIn);
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, item]) => [key, ...keysIn(item)]) : [];
}

function conflict({ position, incident }: Held, problem: string): Refusal {
  return new Refusal(
    'CONFLICT',
    `Nothing was erased: the change to a tree at position ${position} is under the legal hold of incident ${incident}, and ${problem}. Leave that text or record out, or wait until the hold is released.`,
  );
}
