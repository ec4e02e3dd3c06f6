import { DocketError, type Erasure, type ErasurePlace, type ErasureText, type KeptAs } from '@docket/client';
import { FileError, readText } from '@docket/formats';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { withFile } from '../files';
import { count, report, warn } from '../output';

export interface EraseFlags extends RequestFlags {
  file?: string;
  secrets?: boolean;
  dryRun?: boolean;
  expect?: string;
}

const PLACE = '{ position type path excerpt keptAs }';
const ERASE = `mutation ($texts: [String!], $secrets: Boolean, $reason: String!, $dryRun: Boolean, $expect: String) {
  erase(texts: $texts, secrets: $secrets, reason: $reason, dryRun: $dryRun, expectedFingerprint: $expect) {
    events texts { index placeCount keptCount sparedCount longerWords }
    placeCount places ${PLACE} keptCount kept ${PLACE} warnings fingerprint } }`;

const WHY_KEPT: Record<KeptAs, string> = {
  DATA: 'in the leaf, which is signed',
  NUMBER: 'a number that may be an amount or a count',
  SYNTAX: "an array's index, or across the segments of a path",
  STATE: 'in a tree or a patch',
};

/** One of the texts, and how to point to it without repeating it. */
interface NamedText {
  text: string;
  name: string;
}

export async function erase(args: string[], flags: EraseFlags): Promise<void> {
  const { file, secrets = false, dryRun = false, reason = dryRun ? 'dry run' : undefined } = flags;
  const given = [
    ...args.map((text, index) => ({ text, name: `Text ${index + 1}` })),
    ...(file === undefined ? [] : await withFile(file, () => readLines(file))),
  ];
  if (secrets === given.length > 0)
    throw new UsageError('Give either the texts to erase, also by --file FILE, or --secrets.');
  if (reason === undefined) throw new UsageError('An erasure needs --reason. To look first, add --dry-run.');
  const texts = given.map(({ text }) => text);
  const refuse = (error: unknown): never => {
    throw error instanceof DocketError ? namingText(error, given) : error;
  };
  if (flags.request)
    return requestCommand('erase', { texts, secrets, expectedFingerprint: flags.expect }, flags).catch(
      refuse,
    );
  const { erase: erasure } = await connect()
    .request<{ erase: Erasure }>(
      ERASE,
      { texts, secrets, reason, dryRun, expect: flags.expect },
      { timeoutMs: 0 },
    )
    .catch(refuse);
  const what = secrets ? 'secrets' : 'texts';
  report(flags, { dryRun, ...erasure }, () => [
    ...describeErased(erasure, what, dryRun),
    ...erasure.texts.flatMap((found) => describeText(found, given[found.index], dryRun)),
    ...describeKept(erasure, what),
    ...erasure.warnings.map((warning) => `Warning: ${warning}`),
    ...(dryRun && erasure.events > 0
      ? [`To erase just these places, add --expect=${erasure.fingerprint}`]
      : []),
  ]);
  const unmatched = erasure.texts.filter(isUnmatched).map(({ index }) => given[index]?.name.toLowerCase());
  if (unmatched.length > 0) warn(`Warning: nothing matched ${unmatched.join(', ')}.`);
}

/** The server knows a text only by its index. */
function namingText(error: DocketError, given: NamedText[]): DocketError {
  const { path: [field, index] = [], message } = error.issues[0] ?? {};
  const name = field === 'texts' && typeof index === 'number' ? given[index]?.name : undefined;
  return name === undefined ? error : new DocketError(error.code, `${name}: ${message}`);
}

/** The server takes quotes, bullets and the like off a text. A line of nothing else is an empty row. */
async function readLines(path: string): Promise<NamedText[]> {
  const lines = (await readText(path)).split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/);
  const given = lines.flatMap((text, index) =>
    /[\p{L}\p{N}]/u.test(text) ? { text: text.trim(), name: `Line ${index + 1}` } : [],
  );
  if (given.length === 0) throw new FileError('it holds no text');
  return given;
}

function isUnmatched({ placeCount, keptCount }: ErasureText): boolean {
  return placeCount + keptCount === 0;
}

/** Only a dry run repeats the text, since a terminal or a log would keep it. */
function describeText(found: ErasureText, given: NamedText | undefined, dryRun: boolean): string[] {
  const { placeCount, keptCount, sparedCount, longerWords } = found;
  const name = `${given?.name}${dryRun ? `, ${JSON.stringify(given?.text)}` : ''}`;
  const stays = keptCount > 0 ? `, and stays in ${count(keptCount, 'place')}` : '';
  const examples = longerWords.length > 0 ? `: ${longerWords.join(', ')}` : '';
  return [
    `  ${name}: ${isUnmatched(found) ? '0 places. It matched nothing' : count(placeCount, 'place') + stays}.`,
    ...(sparedCount > 0 ? [`    Left alone in ${count(sparedCount, 'longer word')}${examples}`] : []),
  ];
}

function describeErased({ events, placeCount, places }: Erasure, what: string, dryRun: boolean): string[] {
  if (events === 0)
    return [`No content that can be erased holds any ${what === 'texts' ? 'of the texts' : what}.`];
  if (!dryRun) return [`Erased the ${what} from ${count(events, 'event')}.`];
  return [
    ...places.map((place) => `  ${describePlace(place)}`),
    ...andMore(placeCount - places.length),
    `Would erase ${count(placeCount, 'place')} in ${count(events, 'event')}. Nothing was changed.`,
  ];
}

/** An id stands in every event of its principal, so like places are shown once. */
function describeKept({ keptCount, kept }: Erasure, what: string): string[] {
  if (keptCount === 0) return [];
  const groups = new Map<string, { first: ErasurePlace; others: number }>();
  for (const place of kept) {
    const key = JSON.stringify([place.type, place.path, place.excerpt]);
    const group = groups.get(key);
    groups.set(key, group ? { ...group, others: group.others + 1 } : { first: place, others: 0 });
  }
  const lines = [...groups.values()].map(({ first, others }) => {
    const repeats = others > 0 ? `; and in ${count(others, 'later event')}` : '';
    return `  ${describePlace(first)} (${WHY_KEPT[first.keptAs ?? 'DATA']}${repeats})`;
  });
  return [
    `The ${what} stay in ${count(keptCount, 'place')} that cannot be erased:`,
    ...lines,
    ...andMore(keptCount - kept.length),
  ];
}

function describePlace({ position, type, path, excerpt }: ErasurePlace): string {
  return `${position} ${type} ${path.replaceAll('\n', '\\n')}: ${JSON.stringify(excerpt)}`;
}

function andMore(more: number): string[] {
  return more > 0 ? [`  and ${count(more, 'more place')}`] : [];
}
