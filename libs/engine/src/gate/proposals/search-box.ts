// Reads what someone typed or pasted into the one search box.
import { badInputAt } from '@docket/events';
import { foldText, SEARCHED_LENGTH, type Sought } from '@docket/views';
import { nameOf } from '../../core/reading/names';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

const WRAPPING = /^[\s"'`\p{Pi}\p{Pf}„‚「」]+|[\s"'`\p{Pi}\p{Pf}„‚「」]+$/gu;

/** Undefined for a blank, which asks for nothing. */
export function readSearch(caller: Caller, typed: string): Sought | undefined {
  if (typed.length > SEARCHED_LENGTH)
    throw badInputAt(['search'], `It may have at most ${SEARCHED_LENGTH} characters.`);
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
  };
}
