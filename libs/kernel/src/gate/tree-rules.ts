import { Refusal } from '@docket/events';
import {
  differences,
  materialize,
  nodeAt,
  startsWithPath,
  WORK,
  type Difference,
  type Path,
  type WorkMeter,
} from '@docket/json';
import type { StepMeter } from '../model/step-meter';
import { OutOfWork } from '../model/work-budget';
import type { TreeRules } from '../rules/policy/compile';
import type { TreePattern } from '../rules/policy/rule-compiler';
import { KeySpellings } from '../rules/resources/key-spellings';
import { liesAlong, matchesBeneath } from '../rules/resources/pattern';
import { deny, describeFailure } from './denial';
import type { ProposerView } from './proposer-view';

/** Runs schemas, then invariants, on each matching node that changed. */
export function checkTreeRules(
  rules: TreeRules,
  changes: Difference[],
  view: ProposerView,
  meter: StepMeter,
  work: WorkMeter,
): void {
  const spellings = new KeySpellings(work);
  for (const schema of rules.schemas) {
    for (const path of changedNodes(schema, changes, view, work, spellings))
      checkSchema(schema, path, view, meter, work);
  }
  for (const invariant of rules.invariants) {
    for (const path of changedNodes(invariant, changes, view, work, spellings))
      checkInvariant(invariant, path, view, meter);
  }
}

/** Changes come in the order of the tree, so those within one node are next to each other. */
function changedNodes(
  { pattern, isFolded }: TreePattern,
  changes: Difference[],
  { before, after }: ProposerView,
  work: WorkMeter,
  spellings: KeySpellings,
): Path[] {
  const nodes: Path[] = [];
  work.spend(changes.length);
  for (const { path } of changes) {
    if (!liesAlong(pattern, path, isFolded)) continue;
    if (path.length < pattern.length) {
      const [was, is] = [nodeAt(before, path), nodeAt(after, path)];
      for (const node of matchesBeneath(pattern, path, was, is, work, isFolded && spellings)) {
        if (differences(nodeAt(before, node), nodeAt(after, node), work).length > 0) nodes.push(node);
      }
      continue;
    }
    const last = nodes.at(-1);
    if (last && startsWithPath(path, last)) continue;
    work.spend(WORK.path + WORK.segment * pattern.length);
    nodes.push(path.slice(0, pattern.length));
  }
  return nodes;
}

function checkSchema(
  { at, check }: TreeRules['schemas'][number],
  path: Path,
  view: ProposerView,
  meter: StepMeter,
  work: WorkMeter,
): void {
  const node = nodeAt(view.after, path);
  const schema = `The schema for ${at === '' ? 'the whole tree' : at}`;
  if (check instanceof Refusal) {
    const shown = `${schema} is no longer valid, and must be written again`;
    throw deny('ERROR', { full: `${shown}: ${check.message}.`, shown: `${shown}.` }, { schema: at });
  }
  let violation;
  try {
    violation = node === undefined ? undefined : check(materialize(node, work), meter, work);
  } catch (error) {
    // One answer for both, since which comes first in an endless schema depends on the size of the stack.
    if ((error as Error).name !== 'RangeError' && !(error instanceof OutOfWork)) throw error;
    const full = `${schema} went past the limit on work, or that of ${meter.limit} expression steps, so the patch is denied.`;
    throw deny('ERROR', { full, shown: full }, { schema: at });
  }
  if (!violation) return;
  const place = view.name(path);
  const broken = `${schema} ${violation.isError ? 'cannot be checked' : 'is not met'}`;
  const full = `${broken}: ${place.full}${violation.at} ${violation.message}.`;
  throw deny(
    violation.isError ? 'ERROR' : 'SCHEMA',
    { full, shown: view.knowsAfter(path) ? full : `${broken} at ${place.shown}.` },
    { schema: at },
  );
}

function checkInvariant(
  { name, message, condition }: TreeRules['invariants'][number],
  path: Path,
  view: ProposerView,
  meter: StepMeter,
): void {
  const { secrets = [] } = view.action;
  const result = condition(
    { before: nodeAt(view.before, path), after: nodeAt(view.after, path), secrets },
    meter,
  );
  if (result === true) return;
  const place = view.name(path);
  const sentence = (where: string, withDetail: boolean): string =>
    result === false
      ? `The invariant ${name} does not hold at ${where}.${message === undefined ? '' : ` ${message}`}`
      : `The invariant ${name} ${describeFailure(result, withDetail)} at ${where}, so the patch is denied.`;
  const mayShowDetail = view.knowsBefore(path) && view.knowsAfter(path);
  const wording = { full: sentence(place.full, true), shown: sentence(place.shown, mayShowDetail) };
  throw deny(result === false ? 'INVARIANT' : 'ERROR', wording, { invariant: name });
}
