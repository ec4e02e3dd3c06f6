// Reads what someone typed or pasted: into the one search box, or as words to find.
import { badInputAt } from '@docket/events';
import { foldText, SEARCHED_LENGTH, wordsIn, type Sought, type SoughtWords } from '@docket/views';
import { nameOf } from '../../core/reading/names';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

const WRAPPING = /^[\s"'`\p{Pi}\p{Pf}„‚「」]+|[\s"'`\p{Pi}\p{Pf}„‚「」]+$/gu;

/** Undefined for a blank, which asks for nothing. */
export function readSearch(caller: Caller, typed: string): Sought | undefined {
  checkLength('search', typed);
  // Quotation marks alone are what is sought.
  const unwrap = (text: string): string => foldText(text).replace(WRAPPING, '') || foldText(text).trim();
  const text = unwrap(typed);
  if (text === '') return undefined;
  const { ledger } = caller.workspace;
  // A secret in a reference is stored as its digest.
  const redacted = unwrap(ledger.redactor().text(typed));
  return {
    texts: [...new Set([text, redacted, text.replace(/^(tool|tree):(?=.)/, '')])],
    id: toPosition(text.replace(/^(#|proposal |decision )/, '')),
    agents: [...ledger.unsettledState.people.keys()].filter((id) =>
      foldText(nameOf(caller, id) ?? '').includes(text),
    ),
    words: soughtWords(caller, typed),
    names: [...new Set([text, redacted])],
  };
}

/** Undefined for a blank, which asks for nothing. */
export function readWords(caller: Caller, typed: string): SoughtWords | undefined {
  checkLength('text', typed);
  return typed.trim() === '' ? undefined : soughtWords(caller, typed);
}

/** As it was given, and as it would be stored today, if it holds a secret. */
export function storedForms({ workspace }: Caller, text: string): string[] {
  return [...new Set([text, workspace.ledger.redactor().text(text)])];
}

function soughtWords(caller: Caller, typed: string): SoughtWords {
  const lists = storedForms(caller, typed).map(wordsIn);
  return { lists: lists.filter(({ length }) => length > 0), history: caller.workspace.ledger.history };
}

function checkLength(field: string, typed: string): void {
  if (typed.length > SEARCHED_LENGTH)
    throw badInputAt([field], `It may have at most ${SEARCHED_LENGTH} characters.`);
}
