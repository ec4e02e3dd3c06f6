// Checking a large revert at once would hold up its workspace. But what a rule says of a node depends on that node
// alone, so the patch can be checked a part at a time beforehand, and again only where someone has written since.
import type { Issue, Payload } from '@docket/events';
import { formatPointer, jsonEqual, parsePatch, type Json, type Path } from '@docket/json';
import { policyOf } from '../../gate/policy';
import { containerLimit } from '../../model/limits';
import type { Tree, WorkspaceState } from '../../model/state';
import { isReached, type PlaceRead } from '../../rules/expressions/places-read';
import { liesAlong } from '../../rules/resources/pattern';
import { invariantsFor, refuseBroken, trialOf, waivedBy, type Order } from './order-trial';
import { requireTree } from './trees';

/** The parts' efforts only estimate that of the whole, which must be within its limits when replay checks it. */
const MAX_EFFORT = 0.25;

type Revert = Payload<'PatchesReverted'>;
type Rules = Pick<WorkspaceState, 'policy' | 'limits'>;

/** Where an operation writes, and whether it moves the later elements of an array. */
export interface Footprint {
  path: Path;
  shifts: boolean;
}

/** The operations at or beneath one place. No rule's verdict depends on two parts. */
interface Part {
  operations: Json[];
  hasRule: boolean;
}

/** A tree is replaced whenever it changes, so this holds for one version of it. */
const cleared = new WeakMap<Tree, Rules & { revert: Revert }>();

/** Whether the order is known to pass `tryOrder`. A replay has its own trees, and so checks every order whole. */
export function isCleared(state: WorkspaceState, { type, data, content }: Order): boolean {
  const known = cleared.get(requireTree(state, data.tree));
  if (!known || type !== known.revert.type || !hasRules(state, known)) return false;
  return jsonEqual(
    [waivedBy(data), content.patch],
    [waivedBy(known.revert.data), known.revert.content.patch],
  );
}

export class Clearance {
  private readonly at = new Map<string, Part>();
  private readonly beneath = new Map<string, Part[]>();
  private readonly unchecked = new Set<Part>();
  private readonly broken = new Map<unknown, Issue>();
  private readonly growth = { bytes: 0, containers: 0 };
  private effort = 0;

  private constructor(
    private readonly rules: Rules,
    private readonly revert: Revert,
    /** What its invariants read elsewhere in the tree. */
    private readonly reads: PlaceRead[],
  ) {}

  /** Undefined if an invariant reads what the revert itself changes elsewhere, or something that is not in the tree. */
  static *of(
    state: WorkspaceState,
    revert: Revert,
    footprints: Footprint[],
  ): Generator<void, Clearance | undefined> {
    const { policy, limits } = state;
    const invariants = invariantsFor(state, revert);
    const patterns = [...(policyOf(state).trees.get(revert.data.tree)?.schemas ?? []), ...invariants];
    const unsteady = invariants.filter(({ condition }) => condition.variables?.some(isUnsteady) ?? true);
    const reads = invariants.flatMap(({ treeReads }) => treeReads);
    const clearance = new Clearance({ policy, limits }, revert, reads);
    const shifted = new Set<string>();
    for (const { path, shifts } of footprints) {
      if (shifts) shifted.add(formatPointer(path.slice(0, -1)));
      yield;
    }
    for (const [index, { path }] of footprints.entries()) {
      const array =
        shifted.size === 0
          ? -1
          : path.findIndex((_, depth) => shifted.has(formatPointer(path.slice(0, depth))));
      const reach = array === -1 ? path : path.slice(0, array);
      const rules = patterns.filter(({ pattern, isFolded }) => liesAlong(pattern, reach, isFolded));
      if (unsteady.some((each) => rules.includes(each)) || reads.some((read) => isReached(read, reach)))
        return undefined;
      const place = reach.slice(0, Math.min(reach.length, ...rules.map(({ pattern }) => pattern.length)));
      clearance
        .partAt(place, rules.length > 0)
        .operations.push((revert.content.patch as Json[])[index] ?? null);
      yield;
    }
    return clearance;
  }

  /** Call for each patch that the tree takes, unless the revert is then worked out anew. */
  noteWrite(patch: Json | undefined): void {
    const paths = parsePatch(patch).flatMap((each) =>
      each.op === 'move' ? [each.path, each.from] : [each.path],
    );
    for (const path of paths) {
      const mayShift = /^(\d+|-)$/.test(path.at(-1) ?? '');
      const isRead = this.reads.some((read) => isReached(read, mayShift ? path.slice(0, -1) : path));
      const parts = [
        ...(isRead ? this.at.values() : (this.beneath.get(formatPointer(path)) ?? [])),
        ...[...path, ''].flatMap((_, depth) => this.at.get(formatPointer(path.slice(0, depth))) ?? []),
      ];
      for (const part of parts) if (part.hasRule) this.unchecked.add(part);
    }
  }

  get uncheckedParts(): number {
    return this.unchecked.size;
  }

  /** Checks about so many operations. Once all are checked, it refuses as `tryOrder` would. */
  check(state: WorkspaceState, actor: string, time: string, operations: number): void {
    if (!hasRules(state, this.rules)) return this.unchecked.clear();
    const parts: Part[] = [];
    let count = 0;
    for (const part of this.unchecked) {
      parts.push(part);
      if ((count += part.operations.length) >= operations) break;
    }
    const content = { ...this.revert.content, patch: parts.flatMap((part) => part.operations) };
    const { broken, effort, growth } = trialOf(state, { ...this.revert, content, actor, time });
    for (const part of parts) this.unchecked.delete(part);
    for (const issue of broken) if (!this.broken.has(issue.path[1])) this.broken.set(issue.path[1], issue);
    this.effort += effort;
    this.growth.bytes += growth.bytes;
    this.growth.containers += growth.containers;
    if (this.unchecked.size === 0) refuseBroken([...this.broken.values()], this.revert);
  }

  /** Checks what is left, so that deciding the revert on this very state need not. In any doubt, that checks it all. */
  grant(state: WorkspaceState, actor: string, time: string): void {
    this.check(state, actor, time, Infinity);
    const tree = requireTree(state, this.revert.data.tree);
    const { treeBytes } = state.limits;
    const fits =
      tree.bytes + this.growth.bytes <= treeBytes &&
      tree.containers + this.growth.containers <= containerLimit(treeBytes);
    if (fits && this.effort <= MAX_EFFORT) cleared.set(tree, { ...this.rules, revert: this.revert });
  }

  private partAt(place: Path, hasRule: boolean): Part {
    const pointer = formatPointer(place);
    let part = this.at.get(pointer);
    if (part) return part;
    this.at.set(pointer, (part = { operations: [], hasRule }));
    this.unchecked.add(part);
    for (const depth of place.keys()) {
      const above = formatPointer(place.slice(0, depth));
      const parts = this.beneath.get(above) ?? [];
      this.beneath.set(above, parts);
      parts.push(part);
    }
    return part;
  }
}

function hasRules({ policy, limits }: Rules, rules: Rules): boolean {
  return policy === rules.policy && limits === rules.limits;
}

function isUnsteady(variable: string): boolean {
  return variable === 'now' || variable === 'agent';
}
