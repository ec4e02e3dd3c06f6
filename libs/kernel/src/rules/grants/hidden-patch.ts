// A DENY of READ keeps a place from reviewers and monitors too, so it hides any patch that would show them that place.
import { Refusal, type LedgerEvent } from '@docket/events';
import {
  MalformedPatchError,
  nodeAt,
  parsePatch,
  PatchConflictError,
  Patcher,
  type Json,
  type JsonNode,
  type Operation,
  type Path,
} from '@docket/json';
import { readsEverything } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { OutOfWork, WorkBudget } from '../../model/work-budget';
import { KeySpellings } from '../resources/key-spellings';
import { matchesBeneath } from '../resources/pattern';
import { withGrantsAsAt } from './before-moves';
import { Rights } from './rights';
import type { Rule } from './rule';
import type { Holder } from './rule-index';
import type { TreeReader } from './visible';

type Submitted = LedgerEvent<'ProposalSubmitted'>;

/** Whether a DENY of READ binds a reader anywhere in a tree. None binds a role that reads everything. */
export function isDeniedIn(state: WorkspaceState, reader: Principal, tree: string, time: string): boolean {
  if (state.grants.readDenials().size === 0 || readsEverything(reader)) return false;
  return denialsAlong(new Rights(state, reader, time), tree, []).length > 0;
}

/**
 * A pending patch is held against its tree. The tree that a decided one met is gone, so there the patch's text
 * decides, less the grants that its routing found it `clearOf`.
 */
export function isHiddenFrom(
  today: WorkspaceState,
  reader: Principal,
  submitted: Submitted,
  time: string,
  clearOf: readonly number[] = [],
): boolean {
  const { position, data } = submitted;
  if (data.tree === undefined || !isDeniedIn(today, reader, data.tree, time)) return false;
  const state = withGrantsAsAt(today, reader, data.tree, position, time);
  if (state.undecided.has(position) || position >= state.size) {
    const found =
      denialsInTree(state, reader, submitted, time) ?? denialsInText(state, reader, submitted, time);
    return found.length > 0;
  }
  return denialsInText(state, reader, submitted, time).some((grant) => !clearOf.includes(grant));
}

/** Whether the patch's before and after in this tree, which may be of the past, would show a denied place. */
export function isHiddenIn(
  tree: Json,
  submitted: Submitted,
  { state, principal, time }: TreeReader,
): boolean {
  if (!isDeniedIn(state, principal, submitted.data.tree ?? '', time)) return false;
  const then = withGrantsAsAt(state, principal, submitted.data.tree ?? '', submitted.position, time);
  return denialsInTree(then, principal, submitted, time, tree)?.length !== 0;
}

export function hiddenPatchRefusal(proposal: number, reader: string): Refusal {
  return new Refusal(
    'FORBIDDEN',
    `Proposal ${proposal} touches a place that ${reader} may not read, so it is for someone else.`,
  );
}

/** The DENYs of READ that would hide a patch on its text alone, and do not as its tree stands. */
export function denialsClearOf(state: WorkspaceState, submitted: Submitted): number[] | undefined {
  if (submitted.data.tree === undefined) return undefined;
  const clear = state.grants.deniedReaders().flatMap((id) => {
    const holder = { id, groups: [] };
    const suspected = denialsInText(state, holder, submitted, submitted.time);
    if (suspected.length === 0) return [];
    const found = denialsInTree(state, holder, submitted, submitted.time) ?? suspected;
    return suspected.filter((grant) => !found.includes(grant));
  });
  return clear.length === 0 ? undefined : [...new Set(clear)].sort((a, b) => a - b);
}

/** With no tree to look at, every condition is taken to hold, and a copy or a move to carry what is denied. */
function denialsInText(
  state: WorkspaceState,
  holder: Holder,
  { data, content }: Submitted,
  time: string,
): number[] {
  const [tree = '', rights] = [data.tree, new Rights(state, holder, time)];
  const operations = operationsIn(content.patch);
  if (!operations) return idsOf(denialsAlong(rights, tree, []));
  const found = new Set<Rule>();
  for (const operation of operations) {
    for (const path of pathsOf(operation).flatMap((each) => readingsOf(each, rights, tree))) {
      for (const rule of denialsAlong(rights, tree, path)) {
        const isNamed = rule.pattern.length <= path.length || 'from' in operation;
        if (isNamed || ('value' in operation && placesOf(rule, path, operation.value, rights).length > 0))
          found.add(rule);
      }
    }
  }
  return idsOf(found);
}

/** A final `-` may stand for any index that a DENY names. */
function readingsOf(path: Path, rights: Rights, tree: string): Path[] {
  if (path.at(-1) !== '-') return [path];
  const array = path.slice(0, -1);
  const indices = denialsAlong(rights, tree, array)
    .map(({ pattern }) => pattern[array.length] ?? '')
    .filter((segment) => /^\d+$/.test(segment));
  return [path, ...indices.map((index) => [...array, index])];
}

/**
 * Looks before and after each operation, since a value may pass through a place without staying there.
 * Undefined if the patch does not apply, or is too much work to follow.
 */
function denialsInTree(
  state: WorkspaceState,
  holder: Holder,
  { data, content }: Submitted,
  time: string,
  value = state.trees.get(data.tree ?? '')?.value,
): number[] | undefined {
  const [tree = '', operations] = [data.tree, operationsIn(content.patch)];
  if (value === undefined || !operations) return undefined;
  const work = new WorkBudget(state.limits.treeBytes);
  const rights = new Rights(state, holder, time, work);
  const meter = new StepMeter(state.limits.expressionSteps);
  const found = new Set<Rule>();
  const look = (root: JsonNode, path: Path): void => {
    for (const rule of denialsAlong(rights, tree, path)) {
      const start = path.slice(0, rule.pattern.length);
      const hides = (place: Path): boolean => {
        const node = nodeAt(root, place);
        // A condition that fails hides, as it does in a read.
        return rule.condition?.({ before: node, after: node }, meter, rights.facts) !== false;
      };
      if (!found.has(rule) && placesOf(rule, start, nodeAt(root, start), rights).some(hides)) found.add(rule);
    }
  };
  const patcher = new Patcher(value, 'trial', work);
  try {
    for (const operation of operations) {
      for (const path of pathsOf(operation)) look(patcher.root, path);
      const earlier = patcher.writes.length;
      patcher.apply(operation);
      for (const { path, shifts } of patcher.writes.slice(earlier)) {
        // Where elements have moved, the difference shows them all.
        const changed = shifts ? path.slice(0, -1) : path;
        look(value, changed);
        look(patcher.root, changed);
      }
    }
  } catch (error) {
    if (error instanceof PatchConflictError || error instanceof OutOfWork) return undefined;
    throw error;
  }
  return idsOf(found);
}

/** Where a rule matches within the node at a path. */
function placesOf(
  { pattern, isFolded }: Rule,
  path: Path,
  node: JsonNode | undefined,
  { work }: Rights,
): Path[] {
  return matchesBeneath(pattern, path, node, undefined, work, isFolded && new KeySpellings(work));
}

/** Those at, above or beneath a place. */
function denialsAlong(rights: Rights, tree: string, path: Path): Rule[] {
  return [...rights.covering(tree, path), ...rights.denialsBeneath(tree, path, true).all()].filter(
    ({ grant }) => grant.effect === 'DENY' && grant.access.includes('READ'),
  );
}

export function operationsIn(patch: Json | undefined): Operation[] | undefined {
  try {
    return parsePatch(patch);
  } catch (error) {
    if (error instanceof MalformedPatchError) return undefined;
    throw error;
  }
}

export function pathsOf(operation: Operation): Path[] {
  return 'from' in operation ? [operation.from, operation.path] : [operation.path];
}

function idsOf(rules: Iterable<Rule>): number[] {
  return [...rules].map(({ grant }) => grant.id);
}
