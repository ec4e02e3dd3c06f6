import { shortText, type Place } from '@docket/events';
import { nodeAt, type Path } from '@docket/json';
import { z } from 'zod';
import type { Condition } from '../../model/checks';
import { NODE_VARIABLES } from '../../rules/expressions/condition';
import { failingCondition } from '../../rules/grants/rule';
import { refuseRepeats, type RuleCompiler, type TreePattern } from '../../rules/policy/rule-compiler';
import { changedNodes } from '../context/changed-nodes';
import type { GateContext, PatchContext } from '../context/context';
import { Denial, describeFailure } from '../context/denial';

/** The policy's `trees.NAME.invariants`. */
export const invariantsSection = z.array(
  z.strictObject({ name: shortText, at: z.string(), expr: z.string(), message: z.string().optional() }),
);

export interface Invariant extends TreePattern {
  name: string;
  message?: string;
  condition: Condition;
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
    const condition = refusal
      ? failingCondition(refusal)
      : compiler.condition([...place, index, 'expr'], expr, NODE_VARIABLES);
    return { name, message, ...pattern, condition };
  });
}

/** Checks each node that an invariant matches and the patch has changed. */
export function checkInvariants(
  context: GateContext,
  { trees }: { trees: ReadonlyMap<string, { invariants: Invariant[] }> },
): void {
  const { patch, work } = context;
  if (!patch) return;
  for (const invariant of trees.get(patch.action.tree)?.invariants ?? [])
    for (const path of changedNodes(invariant, patch, work)) checkNode(invariant, path, patch, context);
}

function checkNode(
  { name, message, condition }: Invariant,
  path: Path,
  { view }: PatchContext,
  { meter, facts }: GateContext,
): void {
  const { secrets = [] } = view.action;
  const bindings = { before: nodeAt(view.before, path), after: nodeAt(view.after, path), secrets };
  const result = condition(bindings, meter, facts);
  if (result === true) return;
  const place = view.name(path);
  const sentence = (where: string, withDetail: boolean): string =>
    result === false
      ? `The invariant ${name} does not hold at ${where}.${message === undefined ? '' : ` ${message}`}`
      : `The invariant ${name} ${describeFailure(result, withDetail)} at ${where}, so the patch is denied.`;
  const mayShowDetail = view.knowsBefore(path) && view.knowsAfter(path);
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
