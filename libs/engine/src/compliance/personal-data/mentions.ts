// Where a person's details stand outside their own records and conversations. What surrounds them is seldom theirs.
import type { Mention } from '@docket/documents';
import type { LedgerEvent } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { parsedOrNot } from '@docket/kernel';
import { ownOperation, type Reading } from './actions';
import { sentencesOf } from './passages';
import { operationsOf } from './record-history';
import { isRule, plainIdIn } from './survey';

const MAX_PASSAGES = 1000;
const MAX_SENTENCE_LENGTH = 2000;
/** What staff, monitors and agents write in their own words. */
const REMARKS =
  /^(?:title|summary|text|reason|resolution|description|rationale|justification|note|notes|comment|body|message|subject)$/;

export interface Setting {
  /** The event is part of someone else's session or proposal. */
  isOthers: boolean;
  /** The texts that are also someone else's name. */
  namesakes: ReadonlySet<string>;
  /** If it changes a record: the values that it writes there, which the record's history shows. */
  inRecords?: (Json | undefined)[];
}

/** Undefined if it holds nothing that is known to be the person's. */
export function mentionOf(event: LedgerEvent, setting: Setting, reading: Reading): Mention | undefined {
  const { screen } = reading;
  const { own } = screen;
  const { isOthers, namesakes, inRecords } = setting;
  const [details, sentences] = [new Set<string>(), new Set<string>()];
  let hasDoubtfulName = false;
  const detailsIn = (text: string, field: string): string[] => {
    const sought = own.spellings
      .search(text)
      .finds.flatMap(({ texts }) => texts.map((index) => own.sought[index] ?? ''));
    const isDoubtful = (each: string): boolean => own.isMereName(each) && (isOthers || namesakes.has(each));
    hasDoubtfulName ||= sought.some(isDoubtful);
    return [...sought.filter((each) => !isDoubtful(each)), plainIdIn(text, field, own.ids) ?? []].flat();
  };
  const visit = (node: unknown, field: string): void => {
    if (Array.isArray(node)) return node.forEach((element) => visit(element, field));
    if (typeof node === 'object' && node !== null) {
      for (const [key, member] of Object.entries(node)) {
        visit(key, '');
        visit(member, key);
      }
      return;
    }
    if (typeof node !== 'string' && typeof node !== 'number') return;
    const text = String(node);
    const found = detailsIn(text, field);
    for (const detail of found) details.add(detail);
    if (found.length === 0 || !REMARKS.test(field) || parsedOrNot(text) !== undefined) return;
    for (const { start, end } of sentencesOf(text)) {
      const sentence = text.slice(start, end).trim();
      if (sentence.length <= MAX_SENTENCE_LENGTH && detailsIn(sentence, '').length > 0)
        sentences.add(sentence);
    }
  };
  visit(event.content, '');
  if (isRule(event.type)) visit(event.data, '');

  screen.withheld.position = event.position;
  if (details.size === 0) return void (hasDoubtfulName && !inRecords && screen.withhold('NAMESAKE'));
  const objects = dataIn(event, isOthers)
    .flatMap((value) => screen.ownObjectsIn(value))
    .filter((object) => !inRecords?.some((value) => jsonEqual(value, object)));
  const tree = reading.treeOf(('tree' in event.data ? event.data.tree : undefined) ?? '');
  const operations = isOthers || inRecords ? [] : operationsOf(event);
  // In a tree, a remark may stand in anyone's record.
  const isQuotable =
    !isOthers &&
    !inRecords &&
    !['TreeCreated', 'PersonalDataGathered', 'DataRead', 'ChangeRequested'].includes(event.type) &&
    operations.length === 0;
  const passages: Json[] = [
    ...objects.slice(0, MAX_PASSAGES).map((object) => screen.at([], object)),
    ...operations.flatMap((operation) => [ownOperation(operation, tree, screen) ?? []].flat()),
    ...(isQuotable ? [...sentences] : []).map((sentence) =>
      screen.namesAnother(sentence) ? screen.withhold('OTHER_PERSON') : screen.words(sentence),
    ),
  ];
  if (objects.length > MAX_PASSAGES) passages.push(screen.withhold('UNSURE'));
  if (inRecords && passages.length === 0) return undefined;
  if (isOthers) screen.withhold('OTHER_PERSON');
  return { ...reading.enter(event), where: whereIs(event, isOthers), details: [...details], passages };
}

/** The values in which an object may be the person's. What someone else sent is theirs, whomever it names. */
function dataIn(event: LedgerEvent, isOthers: boolean): Json[] {
  if (event.type === 'TreeCreated') return [event.content.value];
  if (event.type === 'OutcomeReported') return [event.content?.result ?? null];
  return event.type === 'ProposalSubmitted' && !isOthers ? [event.content.args ?? null] : [];
}

function whereIs({ type, data }: LedgerEvent, isOthers: boolean): string {
  if (type === 'TreeCreated') return `Our stored data (${data.name})`;
  if (type === 'PersonalDataGathered') return 'An earlier request for your data';
  if (type === 'MessageRecorded') return 'A conversation that is not known to be yours';
  if (isOthers) return 'Something that an agent did, not known to be for you';
  if (isRule(type)) return 'One of our rules for agents';
  if (/^(?:Incident|LegalHold|Notification|WhatIf)/.test(type)) return 'Our notes on an incident';
  if (type === 'DataRead') return 'A search or an export by our staff';
  if ('tree' in data && data.tree !== undefined) return `A change to our stored data (${data.tree})`;
  if (type === 'ProposalSubmitted') return 'Something that an agent asked to do';
  return 'proposal' in data ? 'What followed a request of an agent' : 'A note made in running our agents';
}
