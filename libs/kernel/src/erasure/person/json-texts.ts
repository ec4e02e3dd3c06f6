// A tool often gives its result as text: the text of some JSON, JSON among other words, or the rows of a table.
import { isJsonObject, JsonSyntaxError, parseStrictJson, type Json } from '@docket/json';

/** An object that does not parse is searched for objects within it, until the text has been read this often. */
const MAX_READINGS = 8;

/** Rewrites a value, and all JSON in its strings. `rewritePlain` gets the text that is left over. */
export function throughJsonTexts(
  value: Json,
  rewrite: (value: Json) => Json,
  rewritePlain: (text: string) => string,
): Json {
  const asJson = (text: string): string | undefined => {
    const parsed = parsedOrNot(text);
    if (parsed === undefined) return undefined;
    const rewritten = JSON.stringify(rewrite(visit(parsed)));
    return rewritten === JSON.stringify(parsed) ? text : rewritten;
  };
  const asMixed = (text: string): string => {
    let [result, done, allowance] = ['', 0, MAX_READINGS * text.length];
    for (const [start, end] of bracedSpans(text)) {
      if (start < done || (allowance -= end - start) < 0) continue;
      const rewritten = asJson(text.slice(start, end));
      if (rewritten === undefined) continue;
      result += rewritePlain(text.slice(done, start)) + rewritten;
      done = end;
    }
    return result + rewritePlain(text.slice(done));
  };
  const visit = (node: Json): Json => {
    if (Array.isArray(node)) return node.map(visit);
    if (isJsonObject(node))
      return Object.fromEntries(Object.entries(node).map(([key, member]) => [key, visit(member)]));
    return typeof node === 'string' ? (asJson(node) ?? asMixed(node)) : node;
  };
  return rewrite(visit(value));
}

/** The object or the array that a text spells, if it does. */
export function parsedOrNot(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseStrictJson(text) as Json;
  } catch (error) {
    if (error instanceof JsonSyntaxError) return undefined;
    throw error;
  }
}

/** Where an object with members may stand, each before those within it. */
function bracedSpans(text: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  const open: number[] = [];
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (isQuoted) {
      if (character === '\\') at++;
      else isQuoted = character !== '"' && character !== '\n';
    } else if (character === '"') isQuoted = open.length > 0;
    else if (character === '{') open.push(at);
    else if (character === '}') {
      const start = open.pop();
      if (start !== undefined && /^\{\s*"/.test(text.slice(start, at))) spans.push([start, at + 1]);
    }
  }
  return spans.sort(([a], [b]) => a - b);
}
