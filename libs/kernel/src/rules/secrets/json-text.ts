// Reads JSON that stands inside a string. `JSON.parse` gives no places, and its exception costs as much as a kilobyte.

type Expected = 'value' | 'key' | 'colon' | 'comma';

// eslint-disable-next-line no-control-regex -- JSON forbids these in a string.
const UNESCAPED = /[^"\\\x00-\x1f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

/**
 * Whether `JSON.parse` would take the text. As far as it would, `visit` is given each bracket, string, number and
 * literal in turn.
 */
export function scanJson(
  text: string,
  visit?: (start: number, end: number, isKey: boolean) => void,
): boolean {
  const closers: string[] = [];
  let expected = 'value' as Expected;
  let isEmpty = false;
  for (let at = 0, end; at < text.length; at = end) {
    const character = text.charAt(at);
    end = at + 1;
    if (character === ' ' || character === '\n' || character === '\r' || character === '\t') continue;
    const mayClose = isEmpty || expected === 'comma';
    isEmpty = false;
    if (character === '}' || character === ']') {
      if (!mayClose || closers.pop() !== character) return false;
      visit?.(at, end, false);
      expected = 'comma';
    } else if (expected === 'comma') {
      if (character !== ',' || closers.length === 0) return false;
      expected = closers.at(-1) === '}' ? 'key' : 'value';
    } else if (expected === 'colon') {
      if (character !== ':') return false;
      expected = 'value';
    } else if (expected === 'value' && (character === '{' || character === '[')) {
      closers.push(character === '{' ? '}' : ']');
      visit?.(at, end, false);
      expected = character === '{' ? 'key' : 'value';
      isEmpty = true;
    } else {
      if (character === '"') end = endOfString(text, at);
      else end = expected === 'value' ? endOfMatch(SCALAR, text, at) : -1;
      if (end === -1) return false;
      visit?.(at, end, expected === 'key');
      expected = expected === 'key' ? 'colon' : 'comma';
    }
  }
  return expected === 'comma' && closers.length === 0;
}

function endOfString(text: string, start: number): number {
  for (let at = start + 1; at !== -1; at = endOfMatch(ESCAPE, text, at)) {
    at = endOfMatch(UNESCAPED, text, at);
    if (text[at] === '"') return at + 1;
  }
  return -1;
}

function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}
