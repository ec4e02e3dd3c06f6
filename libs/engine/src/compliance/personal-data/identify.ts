// Settles, from a survey, what is the person's own and who else there is.
import { Refusal } from '@docket/events';
import { nodeAt, type Json, type JsonObject } from '@docket/json';
import { isDistinctive, type Person } from '@docket/kernel';
import { isPersonLike, isPersonsOwn, normal, wordsIn } from './person-like';
import { Claims, OwnDetails } from './own-details';
import { Screen } from './screen';
import type { Survey } from './survey';

export interface Identified {
  screen: Screen;
  /** The texts that are also someone else's name. */
  namesakes: ReadonlySet<string>;
  /** Before this position, the person's id may have stood for someone else. */
  since: number;
}

/** An index, or a word such as `profile`, is no id. */
export function idsOf(person: Person): Set<string> {
  const keys = person.records
    .flatMap((record) => [record, ...record.places])
    .flatMap(({ path }) => path.slice(-1))
    .filter((key) => person.values.isRecordKey(key) && (/\d/.test(key) || person.values.isTelling(key)));
  return new Set([...person.onBehalfOf, ...keys]);
}

/** It yields now and then, to let other work run. */
export function* identify(person: Person, survey: Survey): Generator<void, Identified> {
  const { history, others, scan } = survey;
  const records = history.allClaims();
  // An address that the record held may be that of its earlier holder.
  const isStranger = (id: string): boolean =>
    !person.given.onBehalfOf.includes(id) &&
    !person.values.isRecordKey(id) &&
    !records.values.has(normal(id));
  const ids = new Set([...idsOf(person), ...history.ids].filter((id) => !isStranger(id)));
  survey.disown(isStranger);
  refuseFormerHolder(person, history.formerClaims, records);
  const since = Math.max(0, ...history.takenOverAt.values());
  const told = new Claims();
  for (const [profile, position] of survey.told)
    if (position >= since && !survey.shared.has(position)) told.add([], JSON.parse(profile) as Json);

  const trees = [...scan.trees.values()].map(({ value }) => value ?? null);
  for (const { tree, path } of person.records.flatMap(({ places }) => places))
    if (path.length > 0) others.learnNeighbours(nodeAt(scan.trees.get(tree)?.value, path.slice(0, -1)));
  const first = new Screen(new OwnDetails(person, ids, records, told), others);
  const bearers = new Map(person.texts.filter((text) => first.own.isMereName(text)).map((text) => [text, 0]));
  const unnamed: JsonObject[] = [];
  yield* others.learnBelongings(trees, (node, key) => {
    const owner = first.whose(node, key);
    if (owner === 'own' && ids.has(key) && isPersonsOwn(node) && unnamed.length < ids.size)
      unnamed.push(node);
    if (owner === 'own' || key === 'name' || !isPersonLike(node)) return owner;
    const theirs = new Claims();
    theirs.add([], node);
    for (const [text, count] of bearers)
      if (theirs.names.size > 0 && wordsIn(text).every((word) => theirs.names.has(word)))
        bearers.set(text, count + 1);
    // Saying "my email is" does not make it so.
    if (owner === 'other')
      for (const [value, kind] of theirs.values) if (kind === 'contact') told.values.delete(value);
    return owner;
  });
  for (const record of unnamed) told.add([], record);

  // With no id given, one of the bearers is the person.
  const allowed = ids.size === 0 ? 1 : 0;
  return {
    screen: new Screen(new OwnDetails(person, ids, records, told), others),
    namesakes: new Set([...bearers].flatMap(([text, count]) => (count > allowed ? text : []))),
    since,
  };
}

function refuseFormerHolder({ texts }: Person, former: Claims[], present: Claims): void {
  const describes = ({ values, names }: Claims, text: string): boolean =>
    isDistinctive(text) ? values.has(normal(text)) : wordsIn(text).every((word) => names.has(word));
  if (!texts.some((text) => !describes(present, text) && former.some((each) => describes(each, text))))
    return;
  throw new Refusal(
    'CONFLICT',
    "One of the records was given to someone else, and the texts are those of its earlier holder. Leave that record and its id out, so that the new holder's data is not gathered.",
  );
}
