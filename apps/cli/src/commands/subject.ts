import { access, constants, link, lstat, rename, rm } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { DocketError, type Gathering } from '@docket/client';
import { FileError, toFileError } from '@docket/formats';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { withFile } from '../files';
import { followJob } from '../follow-job';
import { count, listed, report, type ReportFlags } from '../output';
import { namingInput, readTexts, type PersonFlags } from '../person';
import { writePartial } from '../save-file';

export interface SubjectFlags extends ReportFlags, PersonFlags {
  out?: string[];
  reason?: string;
  force?: boolean;
}

const START =
  'mutation ($person: PersonInput!, $reason: String) { startGathering(person: $person, reason: $reason) { id } }';
const DEFAULT_FILES = ['personal-data.pdf', 'personal-data.html', 'personal-data.json'];
const EXISTS =
  'it exists already, and may be the answer to someone else. Choose another name with --out, or add --force';
const MAX_POSITIONS = 10;

export async function subject(args: string[], flags: SubjectFlags): Promise<void> {
  const { onBehalfOf = [], record: records = [], out: files = DEFAULT_FILES, reason, force = false } = flags;
  const texts = await readTexts(args, flags.file);
  if (texts.length + onBehalfOf.length + records.length === 0)
    throw new UsageError(
      'Name the person by --on-behalf-of ID, by --record PLACE, or by texts, also with --file FILE.',
    );
  if (new Set(files.map((file) => resolve(file))).size < files.length)
    throw new UsageError('--out names one file twice.');
  // Before the search, since that is recorded.
  for (const file of files) await checkFile(file, force);

  const client = connect();
  const person = { texts: texts.map(({ text }) => text), onBehalfOf, records };
  const {
    startGathering: { id },
  } = await client
    .request<{ startGathering: { id: string } }>(START, { person, reason })
    .catch((error: unknown) => {
      throw error instanceof DocketError ? namingInput(error, texts) : error;
    });
  const gathering = (await followJob(client, id, 'Gathering')).result as Gathering;

  // No file takes its name until all are whole, so that two people's answers are never mixed.
  const partialOf = (file: string): string => `${file}.${process.pid}.partial`;
  const discard = (): Promise<unknown> =>
    Promise.allSettled(files.map((file) => rm(partialOf(file), { force: true })));
  const interrupt = (): void => void discard().then(() => process.kill(process.pid, 'SIGINT'));
  process.once('SIGINT', interrupt);
  try {
    for (const file of files) {
      const format = formatOf(file);
      const path = format === 'json' ? `/jobs/${id}/file` : `/exports/personal-data/${id}.${format}`;
      await writePartial(await client.download(path), partialOf(file), file);
    }
    for (const file of files) await checkFile(file, force);
    for (const file of files) await withFile(file, () => giveName(partialOf(file), file, force));
  } finally {
    process.off('SIGINT', interrupt);
    await discard();
  }
  report(flags, { files, ...gathering }, () => describe(gathering, files));
}

function formatOf(file: string): string {
  return extname(file).slice(1).toLowerCase();
}

function checkFile(file: string, mayReplace: boolean): Promise<void> {
  if (!['pdf', 'html', 'json'].includes(formatOf(file)))
    throw new UsageError(`${file}: the name must end in .pdf, .html or .json.`);
  return withFile(file, async () => {
    const existing = await lstat(file).catch(() => undefined);
    if (existing && !mayReplace) throw new FileError(EXISTS);
    if (existing?.isFile() === false) throw new FileError('it is not a regular file');
    await access(dirname(file), constants.W_OK).catch((error: unknown) => Promise.reject(toFileError(error)));
  });
}

/** A link fails if the name was taken meanwhile, where a rename would replace it. Some file systems have no links. */
async function giveName(partial: string, file: string, mayReplace: boolean): Promise<void> {
  if (mayReplace) return rename(partial, file);
  await link(partial, file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EEXIST') throw new FileError(EXISTS);
    return rename(partial, file);
  });
}

function describe(gathering: Gathering, files: string[]): string[] {
  const { found, counts, withheld, doubtful, related, relatedCount, held, warnings, position } = gathering;
  const whereIs = (positions: number[]): string =>
    positions.length === 0
      ? ''
      : `, in ${positions.length === 1 ? 'event' : 'events'} ${positions.slice(0, MAX_POSITIONS).join(', ')}${positions.length > MAX_POSITIONS ? ' and more' : ''}`;
  return [
    found
      ? `Found ${count(counts.records, 'record')} with ${count(counts.changes, 'change')}, ${count(counts.conversations, 'conversation')} with ${count(counts.messages, 'message')}, ${count(counts.actions, 'action')}, and ${count(counts.mentions, 'mention')} elsewhere.`
      : 'Nothing was found on this person, and the files say so. Check the spelling before you send them.',
    ...held.map(
      ({ incident, events }) =>
        `The legal hold of incident ${incident} covers ${count(events, 'event')} of these.`,
    ),
    ...(counts.erased > 0 ? [`Some or all of ${counts.erased} of these was erased earlier.`] : []),
    ...listed(
      'Withheld:',
      withheld.map((each) => `${each.explanation}: ${count(each.count, 'detail')}${whereIs(each.positions)}`),
    ),
    ...listed(
      "These were withheld in doubt. Give any that is the person's as a text:",
      doubtful.map((value) => JSON.stringify(value)),
    ),
    ...listed(
      'These other records refer to the person. For the whole history of one that is theirs, give it with --record:',
      related,
      relatedCount,
    ),
    ...gathering.namesakes.map(
      (name) =>
        `Someone else is also called ${JSON.stringify(name)}. If you go on to erase, leave that text out.`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Wrote ${files.join(', ')}, and recorded it as event ${position}.${found ? ' Read them before you send them: free text can describe someone without naming them.' : ''}`,
  ];
}
