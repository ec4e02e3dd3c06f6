import { shortText, type Place } from '@docket/events';
import { formatPointer, nodeAt, type Path, type WorkMeter } from '@docket/json';
import { z } from 'zod';
import type { Condition } from '../../model/checks';
import { INVARIANT_VARIABLES } from '../../rules/expressions/condition';
import { placesReadBy, type PlaceRead } from '../../rules/expressions/places-read';
import { failingCondition } from '../../rules/grants/rule';
import { refuseRepeats, type RuleCompiler, type TreePattern } from '../../rules/policy/rule-compiler';
import { changedNodes } from '../context/changed-nodes';
import type { GateContext, PatchContext } from '../context/context';
import { dependentNodes } from '../context/dependent-nodes';
import { Denial, describeFailure } from '../context/denial';

/** The policy's `trees.NAME.invariants`. */
export const invariantsSection = z.array(
  z.strictObject({ name: shortText, at: z.string(), expr: z.string(), message: z.string().optional() }),
);

export interface Invariant extends TreePattern {
  name: string;
  message?: string;
  condition: Condition;
  /** What it reads through `tree`. */
  treeReads: PlaceRead[];
}

export function compileInvariants(
  section: z.infer<typeof invariantsSection>,
  place: Place,
  compiler: RuleCompiler,
): Invariant[] {
  refuseRepeats(
    section.map(({ name }) => name),
    (index) => [...place, index, 'name'],
  );
  return section.map(({ name, at, expr, message }, index) => {
    const { refusal, ...pattern } = compiler.pattern([...place, index, 'at'], at);
    const condition: Condition = refusal
      ? failingCondition(refusal)
      : compiler.condition([...place, index, 'expr'], expr, INVARIANT_VARIABLES);
    const reads = condition.variables?.includes('tree') ? placesReadBy(expr, INVARIANT_VARIABLES) : [];
    const treeReads = reads.filter(({ variable }) => variable === 'tree');
    return { name, message, ...pattern, condition, treeReads };
  });
}

/** Checks each node that an invariant matches, if the patch has changed it or what the invariant reads elsewhere. */
export function checkInvariants(
  context: GateContext,
  { trees }: { trees: ReadonlyMap<string, { invariants: Invariant[] }> },
): void {
  const { patch, work } = context;
  if (!patch) return;
  for (const invariant of trees.get(patch.action.tree)?.invariants ?? [])
    for (const path of nodesToCheck(invariant, patch, work)) checkNode(invariant, path, patch, context);
}

function nodesToCheck(invariant: Invariant, patch: PatchContext, work: WorkMeter): Path[] {
  const changed = changedNodes(invariant, patch, work);
  if (invariant.treeReads.length === 0) return changed;
  // A blind overwrite counts, or skipping the invariant would confirm a guess.
  const written = patch.changes.concat(patch.blindOverwrites).map(({ path }) => path);
  const known = new Set(changed.map(formatPointer));
  const dependent = dependentNodes(invariant, patch.view.after, written, work, patch.spellings);
  return changed.concat(dependent.filter((path) => !known.has(formatPointer(path))));
}

function checkNode(
  { name, message, condition, treeReads }: Invariant,
  path: Path,
  { view }: PatchContext,
  { meter, facts }: GateContext,
): void {
  const { secrets = [] } = view.action;
  const [before, after] = [nodeAt(view.before, path), nodeAt(view.after, path)];
  const bindings = { before, after, tree: view.after, secrets };
  const result = condition(bindings, meter, facts);
  if (result === true) return;
  const place = view.name(path);
  const sentence = (where: string, withDetail: boolean): string =>
    result === false
      ? `The invariant ${name} does not hold at ${where}.${message === undefined ? '' : ` ${message}`}`
      : `The invariant ${name} ${describeFailure(result, withDetail)} at ${where}, so the patch is denied.`;
  // The evaluator's words may quote whatever it read.
  const seen = treeReads.length === 0 ? path : [];
  const mayShowDetail = view.knowsBefore(seen) && view.knowsAfter(seen);
  const wording = { full: sentence(place.full, true), shown: sentence(place.shown, mayShowDetail) };
  const grounds = {
    basis: { invariant: name },
    rule: name,
    path: place.pointer,
    message: result === false ? message : undefined,
    values: condition.valuesRead?.(bindings, facts),
  };
  throw new Denial('INVARIANTS', result === false ? 'INVARIANT' : 'ERROR', wording, grounds);
}
