// A schema's pattern means what ECMA-262 says, and is matched by RE2, which takes linear time. So what the
// two read differently is rewritten here, or refused. RE2's own additions, such as (?i), pass through.
import { getOwn, type WorkMeter } from '@docket/json';
import { compilePattern } from '../expressions/patterns';
import { refuse } from './keyword';

// Each starts and ends with a range, so that a hyphen beside it in a class makes no new one.
const SPACE = '\\t-\\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff\u2000-\u200a';
const NOT_SPACE =
  '\\x00-\\x08\\x0e-\\x1f!-\\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e' +
  '\u2060-\u2fff\u3001-\ufefe\uff00-\u{10ffff}';
const NOT_LINE_END = '[^\\n\\r\u2028\u2029]';

/** RE2 knows Unicode's categories by their short names alone. */
const CATEGORIES: Record<string, string> = {
  Letter: 'L',
  Lowercase_Letter: 'Ll',
  Uppercase_Letter: 'Lu',
  Mark: 'M',
  Number: 'N',
  Decimal_Number: 'Nd',
  digit: 'Nd',
  Punctuation: 'P',
  Symbol: 'S',
  Separator: 'Z',
  Control: 'Cc',
};

const HEX = '[0-9a-fA-F]';
const ESCAPE = `\\\\(?:u[dD][89abAB]${HEX}{2}\\\\u[dD][c-fC-F]${HEX}{2}|u${HEX}{4}|[uxpP]\\{[\\w=^]*\\}|c[A-Za-z]|[^])`;
const OUTSIDE = new RegExp(
  `\\\\Q[^]*?(?:\\\\E|$)|${ESCAPE}|\\[\\^?\\]?|\\(\\?[imsU-]+[:)]|\\{[\\d, ]+\\}|[^]`,
  'uy',
);
const IN_CLASS = new RegExp(`${ESCAPE}|\\[:\\^?[a-z]+:\\]|[^]`, 'uy');

export function schemaPattern(source: string): (text: string, work: WorkMeter) => boolean {
  const pattern = compilePattern(toRe2(source).pattern);
  return (text, work) => {
    work.spend((text.length + 1) * pattern.stepsPerCharacter);
    return pattern.test(text);
  };
}

/** `rewritten` holds each piece that RE2 would have read otherwise, or not at all. */
export function toRe2(source: string): { pattern: string; rewritten: Set<string> } {
  refuseSlips(source);
  const rewritten = new Set<string>();
  /** For each group that is open, whether the flag `s` is on in it. */
  const dotTakesAll = [false];
  let [pattern, isInClass, at] = ['', false, 0];
  while (at < source.length) {
    const tokens: RegExp = isInClass ? IN_CLASS : OUTSIDE;
    tokens.lastIndex = at;
    const [token = ''] = tokens.exec(source) ?? [];
    at += token.length;

    let piece = token;
    if (token.startsWith('\\')) piece = escapeInRe2(token, isInClass);
    else if (isInClass) isInClass = token !== ']';
    else if (token === '.') piece = dotTakesAll.at(-1) ? token : NOT_LINE_END;
    else {
      refuseDoubtful(token);
      followFlags(token, dotTakesAll);
      isInClass = token.startsWith('[');
    }
    if (piece !== token) rewritten.add(token);
    pattern += piece;
  }
  return { pattern, rewritten };
}

function escapeInRe2(token: string, isInClass: boolean): string {
  const [letter, rest] = [token.charAt(1), token.slice(2)];
  const character = (code = 0): string => `\\x{${code.toString(16)}}`;
  if (letter === 's') return isInClass ? SPACE : `[${SPACE}]`;
  if (letter === 'S') return isInClass ? NOT_SPACE : `[^${SPACE}]`;
  if (letter === 'b' && isInClass) return character(8);
  if (letter === 'c' && rest) return character(rest.charCodeAt(0) % 32);
  if (letter === 'u' && rest.startsWith('{')) return `\\x${rest}`;
  if (letter === 'u' && rest) return character((JSON.parse(`"${token}"`) as string).codePointAt(0));
  if (/[pP]/.test(letter)) {
    const name = rest.replace(/^\{((Script|sc|General_Category|gc)=)?|\}$/g, '');
    return rest ? `\\${letter}{${getOwn(CATEGORIES, name) ?? name}}` : token;
  }
  if (/[1-9k]/.test(letter))
    refuse(`${token} refers back to a group, which cannot be matched in linear time`);
  return token;
}

function followFlags(token: string, dotTakesAll: boolean[]): void {
  if (token === ')' && dotTakesAll.length > 1) dotTakesAll.pop();
  if (!token.startsWith('(')) return;
  const [on = '', off = ''] = token.split('-');
  const isOn = !off.includes('s') && (on.includes('s') || dotTakesAll.at(-1) === true);
  // Flags with no group of their own last to the end of the one that they are in.
  if (token.endsWith(')')) dotTakesAll.pop();
  dotTakesAll.push(isOn);
}

/** Of a piece outside any class. */
function refuseDoubtful(token: string): void {
  if (token === '[]' || token === '[^]')
    refuse(`${token} differs between dialects; write \\] for a bracket, or [\\s\\S] for any character`);
  if (token.length > 1 && token.startsWith('{') && !/^\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\}$/.test(token))
    refuse(`${token} would be taken as plain text; write a count as {2}, {2,} or {0,5}`);
  const code = token.charCodeAt(0);
  if (code < 9 || (code > 13 && code < 32)) {
    const escape = `\\x${code.toString(16).padStart(2, '0')}`;
    refuse(
      code === 8
        ? 'holds a backspace, which is what \\b means in double quotes; double the backslash, or use single quotes in YAML'
        : `holds a control character; if that is meant, write it as ${escape}`,
    );
  }
}

function refuseSlips(source: string): void {
  if (source.startsWith('/^') || /[^\\]\$\/[a-z]*$/.test(source))
    refuse('could never match; write it without slashes around it');
  if (/[^\r\n]\n$/.test(source))
    refuse('ends in a line break, as a YAML block does; use |- there, or write \\n if that is meant');
}
