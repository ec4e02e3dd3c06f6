// Answers an access request: a job that writes one person's file, and records that it was done.
import type { Gathering } from '@docket/contract';
import { writePersonalData, type PersonalDataSummary } from '@docket/documents';
import { parseOrRefuse, reason as reasonSchema, Refusal, refusingAt, skimEvent } from '@docket/events';
import { Calendar, legalHolds, Outlines, readPerson, type Person, type PersonInput } from '@docket/kernel';
import { withTightHeap } from '../../core/admission/heap';
import type { JobView } from '../../core/jobs/job-view';
import type { Jobs } from '../../core/jobs/jobs';
import { recordForJob } from '../../core/jobs/record-for-job';
import type { RunningJob } from '../../core/jobs/running-job';
import type { Caller } from '../../core/workspaces/caller';
import { findPerson } from '../erasure/find-person';
import { findHeld } from '../erasure/holds';
import { identify, idsOf } from './identify';
import { PersonalFile } from './personal-file';
import { Survey } from './survey';

export interface GatherArgs {
  person: PersonInput;
  reason?: string | null;
}

/** Where each part of the work ends, as a share of the job's progress. */
const ENDS = { finding: 0.35, surveying: 0.9, writing: 0.99 };

/** Until the job has ended, what names the person is kept in this server's memory alone. */
export async function startGathering(caller: Caller, args: GatherArgs, jobs: Jobs): Promise<JobView> {
  const request = { kind: 'GATHERING', asked: args } as const;
  // Before the check, since the trees may have changed.
  const earlier = await jobs.startedEarlier(caller, request);
  if (earlier) return earlier;
  if (typeof args.reason === 'string') refusingAt('reason', () => parseOrRefuse(reasonSchema, args.reason));
  await caller.workspace.ledger.read((state) => readPerson(args.person, state));
  return jobs.start(caller, {
    ...request,
    size: caller.size,
    run: (job) => withTightHeap(() => gather(caller, args, job)),
  });
}

async function gather(
  caller: Caller,
  { person: input, reason }: GatherArgs,
  job: RunningJob,
): Promise<Gathering> {
  const { ledger, name } = caller.workspace;
  const pace = (): Promise<void> => job.pace();
  const report = (from: number, to: number, share: number): void =>
    job.progress(Math.max(job.done, Math.floor((from + (to - from) * share) * caller.size)), caller.size);
  const start = await ledger.read((state, now) => ({
    holds: legalHolds(state),
    calendar: Calendar.of(state),
    lastErasure: state.lastErasure,
    retentionDays: state.retention?.days,
    now,
  }));
  const person = await findPerson(caller.workspace, input, {
    pace,
    progress: (done, total) => report(0, ENDS.finding, done / total),
  });
  refuseMistyped(person);

  const [survey, outlines] = [new Survey(person, idsOf(person)), new Outlines()];
  for await (const page of ledger.history.scan(0, person.size)) {
    for (const event of page.map(skimEvent)) {
      survey.see(event);
      if (start.holds.length > 0) outlines.add(event);
    }
    report(ENDS.finding, ENDS.surveying, (page.at(-1)?.position ?? 0) / person.size);
    await pace();
  }
  const held =
    start.holds.length > 0 ? await findHeld(outlines, start.holds, start.calendar, pace) : undefined;
  const steps = identify(person, survey);
  let step = steps.next();
  for (; !step.done; step = steps.next()) await pace();

  const toRead =
    survey.history.changes.size + survey.messages.length + survey.actions.size + survey.mentions.length;
  let read = 0;
  const file = new PersonalFile({
    ...step.value,
    ledger,
    person,
    survey,
    held,
    pace(events) {
      report(ENDS.surveying, ENDS.writing, (read += events) / toRead);
      return pace();
    },
  });
  const { counts, screen } = file;
  const summarize = (): PersonalDataSummary => ({
    gatheredAt: start.calendar.dateOf(start.now),
    searched: person.size,
    foundBy: matched(person, survey, file).texts,
    counts,
    withheld: screen.withheld.list().map(({ cause, count }) => ({ cause, count })),
    underLegalHold: [...file.held.values()].reduce((sum, events) => sum + events, 0),
    otherRecords: person.relatedCount,
    retentionDays: start.retentionDays,
    hadErasures: start.lastErasure !== undefined,
  });
  const sections = {
    records: file.noting(file.records()),
    changes: file.noting(file.changes()),
    messages: file.noting(file.messages()),
    actions: file.noting(file.actions()),
    mentions: file.noting(file.mentions()),
  };
  await job.saveFile(
    {
      name: `${name}-personal-data.json`,
      mediaType: 'application/json; charset=utf-8',
      about: { what: 'SUBJECT' },
    },
    writePersonalData(sections, summarize),
  );

  const withheld = screen.withheld.list();
  const found = counts.entries > file.searches.size;
  const named = matched(person, survey, file);
  await pace();
  const position = await recordForJob(
    caller,
    job,
    {
      type: 'PersonalDataGathered',
      data: {
        size: person.size,
        entries: counts.entries,
        withheld: withheld.reduce((sum, { count }) => sum + count, 0),
      },
      content: Object.values(named).flat().length > 0 ? { ...named, reason: reason ?? undefined } : undefined,
    },
    ({ lastErasure }) => {
      if (lastErasure !== start.lastErasure)
        throw new Refusal('CONFLICT', 'An erasure took effect while the ledger was searched. Start again.');
    },
  );
  return {
    position,
    found,
    counts,
    withheld,
    doubtful: [...screen.withheld.doubtful],
    namesakes: [...step.value.namesakes],
    relatedCount: person.relatedCount,
    related: person.related,
    held: [...file.held].sort(([a], [b]) => a - b).map(([id, events]) => ({ incident: String(id), events })),
    warnings: warningsOf(person, survey, file),
  };
}

/** Nothing else is kept of what was asked, so that a check after an erasure does not write the person back. */
function matched(person: Person, survey: Survey, file: PersonalFile): Record<keyof PersonInput, string[]> {
  return {
    texts: person.texts.filter((_, index) => !file.unmatched.has(index)),
    onBehalfOf: person.given.onBehalfOf.filter((id) => person.activity.has(id)),
    records: survey.history.allClaims().values.size > 0 ? person.records.map(({ resource }) => resource) : [],
  };
}

/** A file that lacked the record would tell the person that there is none. */
function refuseMistyped({ records }: Person): void {
  const index = records.findIndex(({ isFound }) => !isFound);
  if (index !== -1)
    throw new Refusal(
      'NOT_FOUND',
      `Record ${index + 1} matched nothing: no value has ever stood there. Check its spelling and its case. Nothing was gathered.`,
    );
}

function warningsOf(person: Person, survey: Survey, file: PersonalFile): string[] {
  const { given, activity, doubtfulIds } = person;
  return [
    ...[...file.unmatched].map(
      (index) => `Text ${index + 1} matched nothing that is known to be this person's.`,
    ),
    ...given.onBehalfOf.flatMap((id, index) =>
      activity.has(id)
        ? []
        : `Id ${index + 1} matched nothing: no session or proposal was on its behalf. An id must be exact.`,
    ),
    ...doubtfulIds
      .slice(0, 10)
      .map(
        (id) =>
          `Agents have acted on behalf of ${JSON.stringify(id)}, which stands in the records. If that is this person, give it as an id too.`,
      ),
    given.onBehalfOf.length + given.records.length === 0 &&
      "Texts alone find only mentions. For the person's conversations and the history of their records, give their id and their record too.",
    survey.history.takenOverAt.size > 0 &&
      'A record seems to have been given to someone new. Everything from before then is withheld.',
    survey.others.isIncomplete &&
      "The ledger names more people than can be remembered, so some others' names may be left in. Read the files with care.",
  ].filter((warning) => typeof warning === 'string');
}
