// Reads how a request names a person. No message here repeats what was given.
import { badInputAt, fits, Refusal, shortText } from '@docket/events';
import { formatPointer, isJsonObject, nodeAt, parsePointer, type Json, type Path } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { WILDCARD } from '../../rules/resources/pattern';
import { readTexts } from '../matching/given-text';
import { isEmail } from './distinctive';

const MAX_IDS = 100;
const MAX_RECORDS = 1000;
const MAX_RECORD_LENGTH = 2048;

export interface PersonInput {
  texts?: readonly string[] | null;
  onBehalfOf?: readonly string[] | null;
  records?: readonly string[] | null;
}

export interface TreePlace {
  tree: string;
  path: Path;
}

export interface GivenPerson {
  texts: readonly string[];
  onBehalfOf: readonly string[];
  records: readonly TreePlace[];
}

export function readPerson(input: PersonInput, state: WorkspaceState): GivenPerson {
  const [texts, onBehalfOf, records] = [input.texts ?? [], input.onBehalfOf ?? [], input.records ?? []];
  if (texts.length + onBehalfOf.length + records.length === 0)
    throw badInputAt(['texts'], 'give at least one, or else onBehalfOf or records.');
  if (onBehalfOf.length > MAX_IDS)
    throw new Refusal('TOO_LARGE', `onBehalfOf: the limit is ${MAX_IDS} at a time.`);
  if (records.length > MAX_RECORDS)
    throw new Refusal('TOO_LARGE', `records: the limit is ${MAX_RECORDS} at a time.`);
  if (texts.length > 0) readTexts(texts);
  const blank = onBehalfOf.findIndex((id) => !fits(shortText, id) || !/\S/.test(id));
  if (blank !== -1)
    throw badInputAt(['onBehalfOf', blank], 'needs 1 to 256 characters, none of them a control character.');
  return { texts, onBehalfOf, records: records.map((record, index) => readRecord(record, index, state)) };
}

export function resourceOf({ tree, path }: TreePlace): string {
  return `tree:${tree}${formatPointer(path)}`;
}

function readRecord(record: string, index: number, { trees }: WorkspaceState): TreePlace {
  const refusal = (problem: string): Refusal => badInputAt(['records', index], problem);
  const [, tree, pointer = ''] = /^tree:([^/]+)(.*)$/s.exec(record) ?? [];
  const path = parsePointer(pointer);
  if (tree === undefined || !path || path.at(-1) === '' || [tree, ...path].includes(WILDCARD))
    throw refusal('must be one place in a tree, such as tree:shop/users/u7, with no * and no final /.');
  if (record.length > MAX_RECORD_LENGTH) throw refusal(`the limit is ${MAX_RECORD_LENGTH} characters.`);
  const value = trees.get(tree)?.value;
  if (value === undefined)
    throw refusal(
      `there is no such tree. The trees are: ${[...trees.keys()].slice(0, 20).join(', ') || 'none'}.`,
    );
  if (holdsPeople(nodeAt(value, path), path.length === 0))
    throw refusal("it holds the records of several people. Name this person's own record within it.");
  return { tree, path };
}

/** A path that lacks its last segment would take everybody, and that cannot be undone. */
function holdsPeople(node: Json | undefined, isRoot: boolean): boolean {
  const members = Object.values(typeof node === 'object' && node !== null ? node : {});
  const emails = members.flatMap((member) =>
    isJsonObject(member)
      ? (Object.values(member).find((value) => typeof value === 'string' && isEmail(value)) ?? [])
      : [],
  );
  if (new Set(emails).size > 1 && emails.length > members.length / 2) return true;
  return isRoot && members.some((member) => holdsPeople(member, false));
}
