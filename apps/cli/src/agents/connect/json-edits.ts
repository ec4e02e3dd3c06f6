// Edits of JSON with comments that leave every other character as it was.
// jsonc-parser's own `modify` lays the neighbouring lines out anew, and drops comments beside what it removes.
import { createScanner, type JSONPath, type Node } from 'jsonc-parser';
import { syntaxAt } from '../json-syntax';

/** Adds a value to the end of the array at `path`, and makes whatever is missing on the way there. */
export function append(text: string, path: string[], value: unknown): string {
  const array = syntaxAt(text, path);
  return array ? addMember(text, array, value) : put(text, path, [value]);
}

/** Sets the value at `path`. Any step of it that does not exist yet must be a key. */
export function put(text: string, path: JSONPath, value: unknown): string {
  const node = syntaxAt(text, path);
  if (node) {
    const isInline = !text.slice(node.offset, endOf(node)).includes('\n');
    const written = isInline ? JSON.stringify(value) : layOut(text, value, indentAt(text, node.offset));
    return splice(text, node.offset, endOf(node), written);
  }
  const [above, key] = [path.slice(0, -1), String(path.at(-1))];
  const parent = syntaxAt(text, above);
  return parent ? addMember(text, parent, value, key) : put(text, above, { [key]: value });
}

export function remove(text: string, path: JSONPath): string {
  const node = syntaxAt(text, path);
  const member = node?.parent?.type === 'property' ? node.parent : node;
  if (!member?.parent) return text;
  const siblings = member.parent.children ?? [];
  const index = siblings.indexOf(member);
  const previous = siblings[index - 1];
  if (index < siblings.length - 1) {
    const comma = commaAfter(text, member);
    return cut(splice(text, comma, comma + 1, ''), member.offset, endOf(member));
  }
  const rest = cut(text, member.offset, endOf(member));
  if (previous) {
    const comma = commaAfter(text, previous);
    return splice(rest, comma, comma + 1, '');
  }
  const inside = member.parent.offset + 1;
  return rest.slice(0, inside) + rest.slice(inside).replace(/^\s+(?=[\]}])/, '');
}

function addMember(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const isInline = last && !text.slice(container.offset, close).includes('\n');
  if (isInline) return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);

  const outer = indentAt(text, container.offset);
  const startsLine = last && text.slice(container.offset, last.offset).includes('\n');
  const indent = startsLine ? indentAt(text, last.offset) : outer + indentUnit(text);
  // After any comment, which then stays beside what it is about.
  const end = text.slice(0, close).trimEnd().length;
  const tail = last || text.slice(end, close).includes('\n') ? '' : lineEnd(text) + outer;
  const added = splice(text, end, end, lineEnd(text) + indent + label + layOut(text, value, indent) + tail);
  return last ? splice(added, endOf(last), endOf(last), ',') : added;
}

/** Takes the member's line with it, if it has one to itself. */
function cut(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const kept = before.trimEnd();
  const startsLine = before.slice(kept.length).includes('\n');
  return startsLine && !/^[ \t]*\r?\n/.test(after) ? before + after.trimStart() : kept + after;
}

function commaAfter(text: string, member: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return scanner.getTokenOffset();
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
