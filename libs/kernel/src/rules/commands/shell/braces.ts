// Brace expansion, on a word whose unquoted braces and commas are marked.
import { CLOSE, COMMA, NUMBER, OPEN, type Word } from '../words/marks';
import type { LineBudget } from '../words/budget';

const NUMBERS = /^-?\d+\.\.-?\d+(?:\.\.-?\d+)?$/;
const LETTERS = /^([a-z])\.\.([a-z])(?:\.\.-?\d+)?$/i;

export function markBraces(text: string): Word {
  return text.replace(/\\(.)|[{},]/gs, (match, escaped?: string) => {
    if (escaped !== undefined) return escaped === '\n' ? '' : escaped;
    return match === '{' ? OPEN : match === ',' ? COMMA : CLOSE;
  });
}

/** Innermost first, which gives the same words as the shell, though some twice. */
export function expandBraces(word: Word, budget: LineBudget): Word[] {
  const done = new Set<Word>();
  const waiting = [word];
  for (let next; (next = waiting.pop()) !== undefined;) {
    const end = next.indexOf(CLOSE);
    const start = end === -1 ? -1 : next.lastIndexOf(OPEN, end);
    if (start === -1) {
      done.add(next.replaceAll(OPEN, '{').replaceAll(COMMA, ',').replaceAll(CLOSE, '}'));
      continue;
    }
    for (const choice of choicesIn(next.slice(start + 1, end)).reverse()) {
      budget.spendOn(next);
      waiting.push(next.slice(0, start) + choice + next.slice(end + 1));
    }
  }
  return [...done];
}

function choicesIn(body: Word): Word[] {
  if (body.includes(COMMA)) return body.split(COMMA);
  if (NUMBERS.test(body)) return [NUMBER];
  const [, from, to] = LETTERS.exec(body) ?? [];
  if (from === undefined || to === undefined) return [`{${body}}`];
  const [low = 0, high = 0] = [from.charCodeAt(0), to.charCodeAt(0)].sort((a, b) => a - b);
  return Array.from({ length: high - low + 1 }, (_, offset) => String.fromCharCode(low + offset));
}
