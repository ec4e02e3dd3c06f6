import type { LedgerEvent } from '@docket/events';
import { commandInWords } from './phrases';
import { shorten } from './words';

const SUMMARY_LENGTH = 200;
const VERBS = { ADD: 'add', UPDATE: 'change', END: 'end' };
/** A manifest's lines name a thing, and leave the verb to their action. */
const NAMES_A_THING = /^(?:grant|principal|policy|tree|card|workspace)\b/;

/** A requested change in one line. */
export function summaryOfRequest({ data, content }: LedgerEvent<'ChangeRequested'>): string {
  const [first, ...rest] = content.changes;
  if (!first) return `A request ${commandInWords(data.command)}`;
  const [head = '', ...details] = first.summary.split('\n');
  const line = shorten(head === 'policy' ? `the policy: ${details.join('; ')}` : head, SUMMARY_LENGTH);
  const verb = NAMES_A_THING.test(head) ? `${VERBS[first.action]} ` : '';
  const sentence = `${verb}${line}${rest.length > 0 ? `, and ${rest.length} more` : ''}`;
  return sentence.replace(/^./, (letter) => letter.toUpperCase());
}
