import { json, Refusal, type Place } from '@docket/events';
import { materialize, nodeAt, type Path } from '@docket/json';
import { z } from 'zod';
import type { SchemaCheck } from '../../model/checks';
import { OutOfWork } from '../../model/work-budget';
import type { RuleCompiler, TreePattern } from '../../rules/policy/rule-compiler';
import { changedNodes } from '../context/changed-nodes';
import type { GateContext, PatchContext } from '../context/context';
import { Denial, inRulesWords } from '../context/denial';

/** The policy's `trees.NAME.schemas`. */
export const schemasSection = z.record(z.string(), json);

export interface SchemaRule extends TreePattern {
  at: string;
  message?: string;
  check: SchemaCheck | Refusal;
}

export function compileSchemas(
  section: z.infer<typeof schemasSection>,
  place: Place,
  compiler: RuleCompiler,
): SchemaRule[] {
  return Object.entries(section).map(([at, schema]) => {
    const { refusal, ...pattern } = compiler.pattern([...place, at], at);
    const message = nodeAt(schema, ['message']);
    return {
      at,
      message: typeof message === 'string' ? message : undefined,
      ...pattern,
      check: refusal ?? compiler.schema([...place, at], schema),
    };
  });
}

/** Checks each node that a schema matches and the patch has changed. */
export function checkSchemas(
  context: GateContext,
  { trees }: { trees: ReadonlyMap<string, { schemas: SchemaRule[] }> },
): void {
  const { patch, work } = context;
  if (!patch) return;
  for (const schema of trees.get(patch.action.tree)?.schemas ?? [])
    for (const path of changedNodes(schema, patch, work)) checkNode(schema, path, patch, context);
}

function checkNode(
  { at, message, check }: SchemaRule,
  path: Path,
  { view }: PatchContext,
  { meter, work }: GateContext,
): void {
  const node = nodeAt(view.after, path);
  const schema = `The schema for ${at === '' ? 'the whole tree' : at}`;
  const grounds = { basis: { schema: at }, rule: at };
  if (check instanceof Refusal) {
    const problem = `${schema} is no longer valid, and must be written again`;
    throw new Denial(
      'SCHEMAS',
      'ERROR',
      { full: `${problem}: ${check.message}.`, shown: `${problem}.` },
      grounds,
    );
  }
  let violation;
  try {
    violation = node === undefined ? undefined : check(materialize(node, work), meter, work);
  } catch (error) {
    // One answer for both, since which comes first in an endless schema depends on the size of the stack.
    if ((error as Error).name !== 'RangeError' && !(error instanceof OutOfWork)) throw error;
    const problem = `${schema} went past the limit on work, or that of ${meter.limit} expression steps`;
    throw new Denial('SCHEMAS', 'ERROR', `${problem}, so the patch is denied.`, grounds);
  }
  if (!violation) return;
  const place = view.name(path);
  const broken = `${schema} ${violation.isError ? 'cannot be checked' : 'is not met'}`;
  const full = `${broken}: ${place.full}${violation.at} ${violation.message}.`;
  const pointer = place.pointer.full + violation.at;
  const isKnown = view.knowsAfter(path);
  // Where the schema could not tell, its message would give the wrong cause.
  const ownWords = violation.isError ? undefined : message;
  throw new Denial(
    'SCHEMAS',
    violation.isError ? 'ERROR' : 'SCHEMA',
    inRulesWords({ full, shown: isKnown ? full : `${broken} at ${place.shown}.` }, ownWords),
    {
      ...grounds,
      message: ownWords,
      path: { full: pointer, shown: isKnown ? pointer : place.pointer.shown },
    },
  );
}
