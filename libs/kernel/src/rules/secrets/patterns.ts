// The policy's own patterns: `redact.patterns`.
import { badInputAt, Refusal } from '@docket/events';
import { nodeAt, type Json } from '@docket/json';
import { RE2JS, RE2JSException } from 're2js';
import { z } from 'zod';
import { isProgram, SHELL_WORD } from './shell-words';
import type { Span } from './span';

const MAX_PATTERNS = 50;
const MAX_LENGTH = 1024;
/** The cost of each character grows with the size of the compiled pattern. */
const MAX_INSTRUCTIONS = 2000;
/** Each match may cost a reading of the rest of its line, so a line gets this many characters and 8 readings. */
const SPARE_CHARACTERS = 4_000_000;

export const redactSection = z.strictObject({
  patterns: z.array(z.string().max(MAX_LENGTH)).max(MAX_PATTERNS).default([]),
});

export type SecretPattern = RE2JS;

const compiled = new WeakMap<object, SecretPattern[]>();

/** Apart from the rest of the policy, so that no fault in that can stop an input from being redacted. */
export function secretPatternsOf(policy: { document: Json } | undefined): SecretPattern[] {
  if (!policy) return [];
  let patterns = compiled.get(policy);
  if (!patterns) {
    const sources = nodeAt(policy.document, ['redact', 'patterns']) as string[] | undefined;
    compiled.set(policy, (patterns = compileSecretPatterns(sources ?? [])));
  }
  return patterns;
}

export function compileSecretPatterns(sources: readonly string[]): SecretPattern[] {
  return sources.map((source, index) => {
    const refusal = (problem: string): Refusal => badInputAt(['redact', 'patterns', index], problem);
    if (/\p{Cc}/u.test(source))
      throw refusal('it holds a control character. In YAML, put a pattern with \\b in single quotes');
    let pattern;
    try {
      pattern = RE2JS.compile(source, RE2JS.MULTILINE);
    } catch (error) {
      throw error instanceof RE2JSException ? refusal(`it is no RE2 pattern (${error.message})`) : error;
    }
    if (pattern.test('')) throw refusal('it matches the empty text');
    if (pattern.programSize() > MAX_INSTRUCTIONS) throw refusal('it repeats too much. Use smaller counts');
    return pattern;
  });
}

export function findByPattern(pattern: SecretPattern, text: string, spans: Span[]): void {
  if (!pattern.test(text)) return;
  let allowance = SPARE_CHARACTERS + 8 * text.length;
  let offset = 0;
  for (const line of text.split('\n')) {
    for (const matcher = pattern.matcher(line); matcher.find();) {
      if ((allowance -= line.length - matcher.end()) < 0)
        throw new Refusal('TOO_LARGE', 'A line has too many matches of policy.redact.patterns. Split it.');
      const from = offset + matcher.start();
      for (const { 0: word, index } of line.slice(matcher.start(), matcher.end()).matchAll(SHELL_WORD))
        if (!isProgram(word))
          spans.push({ start: from + index, end: from + index + word.length, kind: 'custom' });
    }
    offset += line.length + 1;
  }
}
