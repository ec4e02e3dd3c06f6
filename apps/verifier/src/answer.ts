// An outcome, in plain words.
import { reveal } from '@docket/json';
import type { Failed, Inputs, Outcome, Verified } from './check';

/** A cause may quote the file. */
const MAX_CAUSE_LENGTH = 400;
const MAX_TIME_LENGTH = 40;

const INPUT_NAMES: Record<keyof Inputs, string> = {
  file: 'The evidence file',
  key: 'The key',
  since: 'The earlier checkpoint',
  excerpt: 'The excerpt',
};

export interface Answer {
  tone: 'good' | 'part' | 'bad' | 'neutral';
  headline: string;
  lead: string;
  sections: { title: string; points: string[] }[];
}

export const UNFIT_BROWSER = notChecked(
  'This browser cannot check Ed25519 signatures here. Save this page, and open it from disk in Chrome or Edge 137, Firefox 129, Safari 17, or a later version.',
);

export function notChecked(why: string): Answer {
  return { tone: 'neutral', headline: 'Nothing was checked', lead: why, sections: [] };
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

export function answerTo(outcome: Outcome, fileName: string): Answer {
  if (outcome.kind === 'notChecked') return notChecked(`${INPUT_NAMES[outcome.input]}: ${outcome.message}.`);
  return outcome.kind === 'failed'
    ? describeFailed(outcome, reveal(fileName))
    : describeVerified(outcome, reveal(fileName));
}

function describeFailed({ reason, seemsExcerpt }: Failed, fileName: string): Answer {
  const cause = `${reveal(reason, MAX_CAUSE_LENGTH)}${reason.length > MAX_CAUSE_LENGTH ? '…' : '.'}`;
  const legend = /\b(line|position) \d/.test(reason)
    ? ["Lines of the file are counted from 1. A position is an event's number in the ledger, counted from 0."]
    : [];
  const advice = seemsExcerpt
    ? 'If you expected only some events, tick “The file is an excerpt” and check again. Otherwise ask for the whole ledger.'
    : 'Make sure that the key, and any earlier checkpoint, are those of this ledger. If they are, keep the file as it is, and ask its sender to explain.';
  return {
    tone: 'bad',
    headline: seemsExcerpt ? 'Not verified as a whole ledger' : 'Not verified: do not rely on this file',
    lead: seemsExcerpt
      ? `${fileName} looks like an excerpt, and was checked as a whole ledger.`
      : `${fileName} does not pass the check against this key.`,
    sections: [
      { title: 'Cause', points: [cause, ...legend] },
      { title: 'What to do', points: [advice] },
    ],
  };
}

function showTime(time: string): string {
  return reveal(time, MAX_TIME_LENGTH).replace(/T(\d\d:\d\d:\d\d)\.\d+Z$/, ' $1 UTC');
}

function describeVerified(verified: Verified, fileName: string): Answer {
  const { origin, keyId, size, events, complete, times } = verified;
  const span = [...new Set(times.map(showTime))].join(' to ');
  const dated = span && ` They are dated ${span}.`;
  return {
    tone: complete ? 'good' : 'part',
    headline: complete
      ? `Verified: all ${count(size, 'event')}, none changed, missing or out of order`
      : `Verified as an excerpt: ${events.toLocaleString('en-US')} of the ledger's ${count(size, 'event')}`,
    lead: `${fileName} holds events of the ledger ${reveal(origin)}, signed with the key ${keyId}.${dated}`,
    sections: [
      { title: 'What this proves', points: proved(verified).filter((point) => point !== false) },
      { title: 'What it does not prove', points: notProved(verified).filter((point) => point !== false) },
    ],
  };
}

function proved({ complete, erased, keptSize, judgments: { signed } }: Verified): (string | false)[] {
  return [
    complete
      ? "These events, in this order and no others, are what the key's holder signed."
      : "Each of these events is in the ledger that the key's holder signed, at the position that it gives.",
    erased > 0
      ? `The content of ${count(erased, 'event')} is recorded as erased, and is as the erasure left it. All other content is original.`
      : 'All content is original.',
    keptSize !== undefined &&
      `It extends your earlier checkpoint of ${count(keptSize, 'event')}: nothing recorded by then was rewritten.`,
    signed > 0 &&
      `The monitor's signature holds on ${count(signed, 'judgment')}, under the key that the ledger gives for that monitor.`,
  ];
}

function notProved({
  complete,
  erased,
  keptSize,
  judgments: { unsigned, unchecked },
}: Verified): (string | false)[] {
  return [
    !complete &&
      'That nothing is left out. An excerpt is not the whole ledger, and says nothing of the other events, such as a later erasure.',
    'That the decisions followed the rules. This page does not decide them again; “docket verify --replay” does, on a whole ledger.',
    erased > 0 && 'What the erased content said.',
    unsigned > 0 &&
      `Who gave ${count(unsigned, 'judgment')} with no signature, by monitors that have no key.`,
    unchecked > 0 &&
      `The signature on ${count(unchecked, 'judgment')}: the file lacks its proposal or its key.`,
    keptSize === undefined
      ? "That the key's holder never signed another history, or a longer one. Holding a whole ledger against a checkpoint that you kept earlier shows whether its past was rewritten."
      : "That the key's holder never signed a longer history, or another one after your earlier checkpoint.",
    'That what was recorded is true, or that everything which happened was recorded.',
    'Whose key this is. That rests on how you got it.',
  ];
}
