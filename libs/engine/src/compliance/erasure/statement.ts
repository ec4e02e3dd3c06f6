// What a person is told of their erasure. It is made of counts alone, so that it holds nobody's data.
import type { Erasure } from '@docket/contract';
import { counted } from '../../core/sentences/words';

type Counts = Omit<Erasure, 'warnings' | 'fingerprint' | 'statement'>;

export interface Occasion {
  /** The date, and the position of the `ContentErased` event if there is one. A dry run has neither. */
  date?: string;
  position?: number;
}

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

export function statementOf(erasure: Counts, { date, position }: Occasion): string {
  const when = date === undefined ? 'We have' : `On ${DAY.format(new Date(date))} we`;
  const parts = [
    ...(date === undefined ? ['DRAFT: nothing has been erased yet.'] : []),
    'Your request for erasure',
    `${when} searched the log in which we record what our AI agents do, and the data that it keeps for them.`,
    erasure.events === 0
      ? 'We found nothing about you that could be erased.'
      : list(
          `What we erased${erasure.held.length > 0 ? ', apart from what is under a legal hold' : ''}`,
          erased(erasure),
        ),
    list('What stays, and why', staying(erasure)),
    list('What we did not search', unsearched(erasure)),
    ...(position === undefined
      ? []
      : [
          `The erasure cannot be undone. It is entry ${position} of the log, which does not say whom it was for.`,
        ]),
  ];
  return `${parts.join('\n\n')}\n`;
}

function erased({ events, sessions, proposals, records, texts }: Counts): (string | false)[] {
  const found = records.filter((record) => record.found).length;
  return [
    sessions > 0 &&
      `What was said, looked up and remembered in ${counted(sessions, 'conversation')} with you.`,
    proposals > 0 &&
      `The details of ${counted(proposals, 'action')} that an agent took or asked for on your behalf, with the results and what reviewers noted.`,
    found > 0 &&
      `Every value in ${counted(found, 'record')} about you, past and present, with the values in each change that was made or asked for.`,
    found > 0 &&
      'The details in your records that point to you alone, such as an email address, wherever else they stood.',
    texts.some(({ placeCount }) => placeCount > 0) &&
      'The names, addresses and numbers that we were given for you, wherever they stood as whole words.',
    `In all, ${entries(events)} of the log changed, and the old contents were destroyed.`,
  ];
}

function staying({
  held,
  keptCount,
  proposals,
  records,
  relatedCount,
  sharedCount,
}: Counts): (string | false)[] {
  return [
    ...held.map(
      ({ incident, events }) =>
        `${entries(events)} with data about you, and whatever ${events === 1 ? 'it' : 'they'} wrote into our records, under the legal hold of our incident ${incident}. We must keep that whole as evidence while the hold stands. You can ask us again once it is released.`,
    ),
    'The outline of each entry: when it was made, by which agent or member of staff, what kind of action it was, and whether it was allowed. The outlines are signed, so that an auditor can tell that the log has not been tampered with.',
    records.length > 0 &&
      'The empty form of your records: where they were filed, how many items they had, and the names of the fields that most records have.',
    keptCount > 0 &&
      `In ${counted(keptCount, 'place')}, one of your details could not be erased. It is part of a signed outline or of one of our rules, or it cannot be told from an ordinary amount or count.`,
    proposals > 0 &&
      'Any change that was made on your behalf to our other data, such as the status of an order, since later changes build on it.',
    proposals > 0 &&
      'Any amount that counted toward a limit on our agents, without your name, so that the limit goes on working.',
    relatedCount > 0 &&
      `${counted(relatedCount, 'other record')} that referred to you, such as orders. We were not asked to erase ${relatedCount === 1 ? 'it' : 'these'} whole, and a short reference to your record may remain there.`,
    `Other people's data, even where it is the same as yours, such as a first name, a town or a date of birth${sharedCount > 0 ? ', or an address or a number that you share with someone' : ''}.`,
    'Backups, files that were exported earlier, and copies that were sent to other systems. This erasure does not reach them, and each is deleted on its own schedule.',
  ];
}

function unsearched({ texts, records, sessions, proposals, onBehalfOf }: Counts): (string | false)[] {
  return [
    texts.length === 0 &&
      "Your name, where someone wrote it outside your own records and conversations. It may be anyone's.",
    records.length === 0 && 'Any record about you as a whole, since none was named.',
    sessions + proposals === 0 &&
      onBehalfOf.every((id) => id.sessions + id.proposals === 0) &&
      'Conversations with you as a whole, since none was found under your identifier.',
    "Details that may be anyone's, such as a town, where they stand apart from your records and conversations.",
    'Images, and files that are compressed or encrypted, outside your own records and conversations.',
  ];
}

function entries(count: number): string {
  return count === 1 ? '1 entry' : `${count.toLocaleString('en-GB')} entries`;
}

function list(heading: string, items: (string | false)[]): string {
  return [heading, ...items.filter(Boolean).map((item) => `- ${item}`)].join('\n');
}
