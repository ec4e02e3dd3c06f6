// A DENY names a place. So a `move` or a `copy` could carry a value to where those whom it binds can reach it.
import {
  formatPointer,
  nodeAt,
  parseArrayIndex,
  startsWithPath,
  WORK,
  type JsonNode,
  type Operation,
  type Path,
  type WorkMeter,
} from '@docket/json';
import type { Facts } from '../../model/checks';
import type { Grant } from '../../model/grant-book';
import type { WorkspaceState } from '../../model/state';
import type { StepMeter } from '../../model/step-meter';
import { anyonesDenials, type TreeDenial } from '../../rules/grants/anyones-denials';
import { compileTerms } from '../../rules/grants/rule';
import { KeySpellings } from '../../rules/resources/key-spellings';
import { liesAlong, matchesBeneath } from '../../rules/resources/pattern';
import { Denial, describeGrant, plainly } from './denial';
import type { ProposerView } from './proposer-view';

type Transfer = Extract<Operation, { from: Path }>;

interface Context {
  state: WorkspaceState;
  request: { time: string };
  work: WorkMeter;
  meter: StepMeter;
  facts: Facts;
}

/** A DENY, and the topmost nodes under it that an operation carries. */
interface Bound extends TreeDenial {
  nodes: Path[];
}

/** Watches the operations of a patch for one that takes a value out from under anyone's DENY. */
export class DenyEscapes {
  private first: Denial | undefined;

  constructor(
    private readonly context: Context,
    private readonly view: ProposerView,
  ) {}

  /** `apply` applies the operation to the view's patcher. */
  watch(operation: Operation, index: number, apply: () => void): void {
    if (!('from' in operation) || this.first || this.context.state.formerRules?.letsValuesLeaveDenials)
      return apply();
    const { writes } = this.view.patcher;
    const [bound, earlier] = [this.boundIn(operation), writes.length];
    apply();
    // The last write has `-` as an index. A move onto itself makes none.
    const to = writes.slice(earlier).at(-1)?.path;
    const left = to && bound.find((each) => !staysUnder(each, operation.from, to));
    if (left) this.first = this.denial(operation, index, left.grant);
  }

  /** Call once the proposer's own grants have passed, so that only one who could do it learns of another's DENY. */
  check(): void {
    if (this.first) throw this.first;
  }

  private boundIn({ op, from }: Transfer): Bound[] {
    const { work } = this.context;
    const { before, after, patcher } = this.view;
    // An element that a DENY names by its index may have been moved along to another.
    const hasShifted = patcher.writes.some(({ path, shifts }) => shifts && startsWithPath(path, from));
    const [was, is] = [hasShifted ? nodeAt(before, from) : undefined, nodeAt(after, from)];
    // Its own, since the overlay changes between operations.
    const spellings = new KeySpellings(work);
    return this.denialsAlong(from).flatMap(({ grant, pattern }) => {
      if (op === 'copy' && !grant.access.includes('READ')) return [];
      const matches =
        pattern.length <= from.length ? [from] : matchesBeneath(pattern, from, was, is, work, spellings);
      const nodes = matches.filter(
        (node) => op === 'move' || this.mayHide(grant, node.slice(0, pattern.length)),
      );
      return nodes.length === 0 ? [] : { grant, pattern, nodes };
    });
  }

  /** Where the patch has moved an array's elements, any of them may be the one that a DENY names by its index. */
  private denialsAlong(from: Path): TreeDenial[] {
    const { state, request, work } = this.context;
    const { action, patcher } = this.view;
    work.spend(patcher.writes.length);
    const shifted = new Set(
      patcher.writes
        .filter(({ path, shifts }) => shifts && startsWithPath(from, path.slice(0, -1)))
        .map(({ path }) => path.length - 1),
    );
    const top = from.slice(0, Math.min(from.length, ...shifted));
    const denials = anyonesDenials(state.grants, action.tree, top, request.time);
    work.spend(WORK.path * denials.length);
    const isShiftedIndex = (segment: string, depth: number): boolean =>
      shifted.has(depth) && parseArrayIndex(segment) !== undefined;
    return denials.filter(({ pattern }) => {
      const asNow = pattern.map((each, depth) =>
        isShiftedIndex(each, depth) ? (from[depth] ?? each) : each,
      );
      return liesAlong(asNow, from, true);
    });
  }

  /** A condition on anything but the node may hold for someone, or at some time. */
  private mayHide(grant: Grant, path: Path): boolean {
    const { condition } = compileTerms(grant);
    if (!condition?.variables?.every(isNodeVariable)) return true;
    const { meter, facts } = this.context;
    const { before, after } = this.view;
    const holds = (node: JsonNode | undefined): boolean =>
      node !== undefined && condition({ before: node, after: node }, meter, facts) !== false;
    return [...new Set([nodeAt(before, path), nodeAt(after, path)])].some(holds);
  }

  /** The proposer is not told whose DENY it is, or where it lies. */
  private denial({ op, from }: Transfer, index: number, grant: Grant): Denial {
    const source = `tree:${this.view.action.tree}${formatPointer(from)}`;
    const start = `Operation ${index} (${op}) would take what is at ${source} out from under`;
    const wording = {
      full: `${start} ${describeGrant(grant)}, which binds ${grant.to}.`,
      shown: `${start} a DENY. Ask an operator to move it.`,
    };
    return new Denial('GRANTS', 'FORBIDDEN', wording, { path: plainly(formatPointer(from)) });
  }
}

function staysUnder({ grant, pattern, nodes }: Bound, from: Path, to: Path): boolean {
  const isCovered = (node: Path): boolean => {
    const place = [...to, ...node.slice(from.length)];
    return pattern.length <= place.length && liesAlong(pattern, place, true);
  };
  if (!nodes.every(isCovered)) return false;
  const { condition } = compileTerms(grant);
  if (!condition || condition.variables?.some(isNodeVariable) === false) return true;
  // Its condition must go on seeing the same node.
  return pattern.length < from.length
    ? pattern.length < to.length && startsWithPath(to, from.slice(0, pattern.length))
    : to.length === from.length;
}

function isNodeVariable(name: string): boolean {
  return name === 'before' || name === 'after';
}
