// Changes one member of a message and leaves every other byte, where parsing and writing it would round numbers.
import { stringifyExact } from '@docket/json';
import { applyEdits, findNodeAtLocation, modify, type JSONPath, type Node } from 'jsonc-parser';
import { syntaxAt } from '../json-syntax';

/** A member that is missing is added. */
export function withMember(json: string, path: JSONPath, value: unknown): string {
  const node = syntaxAt(json, path);
  return node ? replace(json, node, stringifyExact(value)) : applyEdits(json, modify(json, path, value, {}));
}

/** Keeps the items of a list whose `name` passes. */
export function withItemsNamed(json: string, path: JSONPath, keeps: (name: unknown) => boolean): string {
  const list = syntaxAt(json, path);
  if (list?.type !== 'array') return json;
  const kept = (list.children ?? []).filter((item) => keeps(findNodeAtLocation(item, ['name'])?.value));
  return replace(
    json,
    list,
    `[${kept.map(({ offset, length }) => json.slice(offset, offset + length)).join(',')}]`,
  );
}

function replace(json: string, { offset, length }: Node, content: string): string {
  return applyEdits(json, [{ offset, length, content }]);
}
