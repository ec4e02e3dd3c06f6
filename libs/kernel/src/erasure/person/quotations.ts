// Where Docket itself has quoted a tree, in an event that is not the person's.
import type { LedgerEvent } from '@docket/events';
import { isJsonObject, jsonEqual, type Json, type JsonObject } from '@docket/json';
import { wordsOf } from './distinctive';
import { resourceOf } from './given-person';
import type { Person } from './person';
import { creationOf, type PersonScan } from './person-scan';
import type { ValueEraser } from './value-eraser';

export const ERASED = '[erased]';

type Request = LedgerEvent<'ChangeRequested'>;
type Step = Request['content']['steps'][number];

/** Whether a string or a key in it is the key or the `id` of one of the records, or a path with one. */
export function mentionsRecord(value: unknown, { values }: Person): boolean {
  const isId = (text: string): boolean => values.isRecordKey(text) || values.hasField('id', text);
  const visit = (node: unknown): boolean => {
    if (typeof node === 'string') return isId(node) || node.split(/[\s/.[\]"']+/).some(isId);
    if (typeof node === 'number') return values.isRecordKey(String(node)) || values.hasField('id', node);
    if (Array.isArray(node)) return node.some(visit);
    return isJsonObject(node) && Object.entries(node).flat().some(visit);
  };
  return visit(value);
}

/** The record of an access request names the person in any way, also by what is too plain to be erased elsewhere. */
export function wasGatheredOn({ content }: LedgerEvent<'PersonalDataGathered'>, person: Person): boolean {
  const { texts = [], onBehalfOf = [], records = [] } = content ?? {};
  const { values } = person;
  const places = person.records.flatMap((record) => [record, ...record.places]).map(resourceOf);
  if (records.some((record) => places.includes(record))) return true;
  if (onBehalfOf.some((id) => person.onBehalfOf.has(id) || values.isRecordKey(id))) return true;
  // With an id or a record of its own, it was on a namesake.
  const isOwn = (text: string): boolean =>
    values.has(text) || (wordsOf(text).length > 0 && wordsOf(text).every((word) => values.isTelling(word)));
  return onBehalfOf.length + records.length === 0 && texts.some(isOwn);
}

/**
 * A rule may read the person's record while it judges someone else's proposal. It keeps each value under the expression
 * that gave it, and only the proposal can tell what an expression such as `trees.shop.users[args.id].born` led to.
 */
export function withoutValuesRead(
  { type, content }: LedgerEvent<'ProposalDecided' | 'RuleJudged'>,
  proposal: LedgerEvent<'ProposalSubmitted'> | undefined,
  person: Person,
  eraser: ValueEraser,
): JsonObject | undefined {
  const erase = (read: Json | undefined): Json | undefined => {
    if (!isJsonObject(read)) return read;
    const entries = Object.entries(read).map(([expression, value]): [string, Json] => {
      const readsAnywhere = /\b(?:trees?|session)\b/.test(expression);
      const isAimed =
        (/\b(?:trees?|before|after)\b/.test(expression) && mentionsRecord(expression, person)) ||
        (readsAnywhere && (person.indexed.size > 0 || mentionsRecord(proposal?.content, person)));
      const each = (item: Json): Json => {
        if (typeof item === 'object' || !person.values.has(item)) return item;
        const isOnlyTheirs = readsAnywhere && typeof item === 'string' && !person.values.isShared(item);
        return isAimed || isOnlyTheirs ? eraser.token(item) : item;
      };
      return [expression, Array.isArray(value) ? value.map(each) : each(value)];
    });
    return Object.fromEntries(entries);
  };
  if (!content) return undefined;
  // The message of a rule that failed may quote the same value.
  if (type === 'RuleJudged') {
    const values = erase(content.values);
    return values === undefined || jsonEqual(values, content.values) ? undefined : { values };
  }
  const { reasons = [] } = content;
  const erased = reasons.map((reason) =>
    reason.values === undefined ? reason : { ...reason, values: erase(reason.values) },
  );
  return jsonEqual(erased, reasons) ? undefined : { explanation: ERASED, reasons: erased as Json };
}

/** A request shows its approvers what it would do to a tree, in several forms. Its steps' digest is of their leaves. */
export function withoutTreeSteps(
  { position, content }: Request,
  person: Person,
  scan: PersonScan,
): JsonObject | undefined {
  const trees = new Set(person.given.records.map(({ tree }) => tree));
  const steps = content.steps.filter((step) => trees.has(writeOf(step)?.tree ?? ''));
  const touches = (step: Step): boolean => {
    const { tree = '', patch } = writeOf(step) ?? {};
    return (
      (step.type === 'TreeCreated' && person.origins.has(tree)) ||
      scan.trace(position, tree, patch).some(({ touchesRecord }) => touchesRecord)
    );
  };
  if (steps.length === 0) return undefined;
  if (!person.applied.has(position) && !steps.some(touches) && !mentionsRecord(content, person))
    return undefined;
  const emptied = (step: Step): Step => {
    if (steps.includes(step))
      return {
        ...step,
        content: step.type === 'TreeCreated' ? { value: null } : { reason: ERASED, patch: [] },
      };
    return isJsonObject(step.content) && 'reason' in step.content
      ? { ...step, content: { ...step.content, reason: ERASED } }
      : step;
  };
  const isOfTree = (type: string): boolean => steps.some((step) => step.type === type);
  return {
    reason: ERASED,
    steps: content.steps.map(emptied),
    changes: content.changes.map((line) => (isOfTree(line.type) ? { ...line, summary: ERASED } : line)),
    notes: [],
  };
}

function writeOf({ type, data, content }: Step): { tree: string; patch: Json | undefined } | undefined {
  if (!isJsonObject(data) || !isJsonObject(content)) return undefined;
  if (type === 'TreeCreated' && typeof data.name === 'string')
    return { tree: data.name, patch: creationOf(content.value ?? null) };
  return typeof data.tree === 'string' && 'patch' in content
    ? { tree: data.tree, patch: content.patch }
    : undefined;
}
