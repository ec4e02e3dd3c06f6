// The assignments and redirections of a command.
import type { Assignment, CommandArgument, HereDoc, Redirection } from 'unbash';
import { BREAK, DOWNLOADED, SOME_TEXT, UNKNOWN, type Word } from '../words/marks';
import type { Expansion } from './expansion';
import type { Invocation } from './invocation';

export interface Redirected {
  reads: Word[];
  writes: Word[];
  /** A text, or the file that holds it. */
  input?: { text: Word } | { file: Word };
  divertsOutput?: true;
}

export function assignedBy({ name, value, append, index }: Assignment, expansion: Expansion): Word {
  const text =
    value.type === 'Word'
      ? expansion.text(value)
      : value.elements.flatMap((each) => expansion.fields(each)).join(BREAK);
  if (index) expansion.scan(index);
  if (index || (value.type !== 'Word' && value.elements.some((each) => each.text.startsWith('['))))
    return UNKNOWN + name;
  return append ? expansion.valueOf(name) + (value.type === 'Word' ? '' : BREAK) + text : text;
}

export function wordsOf(args: readonly CommandArgument[], expansion: Expansion, words: Word[]): Word[] {
  for (const arg of args) {
    if (arg.type === 'Assignment') words.push(`${arg.name}=${assignedBy(arg, expansion)}`);
    else for (const field of expansion.fields(arg)) words.push(field);
  }
  return words;
}

export function redirectedBy(redirects: readonly Redirection[], expansion: Expansion): Redirected {
  const result: Redirected = { reads: [], writes: [] };
  for (const redirect of redirects) {
    const descriptor =
      redirect.descriptor?.type === 'FileDescriptorVariable' ? -1 : redirect.descriptor?.value;
    if (redirect.type !== 'Redirect') {
      const text =
        redirect.type === 'HereDoc'
          ? bodyOf(redirect, expansion)
          : redirect.target && expansion.text(redirect.target);
      if (!descriptor) result.input = { text: text ?? '' };
      continue;
    }
    const { operator, target } = redirect;
    if (!operator.startsWith('<') && (descriptor ?? 1) === 1) result.divertsOutput = true;
    for (const file of target ? expansion.fields(target) : []) {
      const isDescriptor = operator.endsWith('&') && /^\d*-?$/.test(file);
      if (operator.startsWith('<') && !descriptor)
        result.input = isDescriptor ? { text: SOME_TEXT } : { file };
      if (isDescriptor) continue;
      if (operator.startsWith('<')) result.reads.push(file);
      if (operator.includes('>')) result.writes.push(file);
    }
  }
  return result;
}

/** Notes the files, and gives the command its standard input. */
export function applyRedirections(
  { reads, writes, input }: Redirected,
  call: Invocation,
  inherited: Word,
): void {
  call.reads(reads);
  call.writes(writes);
  if (!input) call.input = inherited;
  else if ('text' in input) call.input = input.text;
  else if (/^\/dev\/(?:tcp|udp)\//.test(input.file)) call.input = DOWNLOADED;
  else call.input = input.file === '/dev/null' ? '' : (call.contentOf(input.file) ?? SOME_TEXT);
}

function bodyOf({ body, delimiter, operator }: HereDoc, expansion: Expansion): Word {
  let { text } = body;
  if (!delimiter?.quoted) {
    const { parts } = body;
    text = parts
      ? expansion.join(parts, false).replaceAll(BREAK, ' ')
      : text.replace(/\\([$`\\])|\\\n/g, '$1');
  }
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}
