import type { MutationInputs, WhatIf as WhatIfInput } from '@docket/contract';
import {
  decodeEvent,
  parseOrRefuse,
  reason as reasonSchema,
  Refusal,
  refusingAt,
  type DataOf,
  type GrantTerms,
} from '@docket/events';
import type { Json } from '@docket/json';
import type { ApprovalRule } from '@docket/stats';
import type { JobView } from '../../core/jobs/job-view';
import { Jobs } from '../../core/jobs/jobs';
import { recordForJob } from '../../core/jobs/record-for-job';
import type { RunningJob } from '../../core/jobs/running-job';
import { withoutNulls } from '../../core/reading/inputs';
import { grantInWords, ruleInWords } from '../../core/sentences/phrases';
import { whoIs } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { termsOf } from '../../gate/grants/grant-view';
import { ReplayRun } from './replay';

const DIFFERENCES_KEPT = 100;
/** An incident's events are read whole. */
const MAX_CHARACTERS = { whatIf: 100_000, reason: 20_000 };

type Differences = DataOf<'WhatIfKept'>['answer']['differences'];

/** The sender gives only the question. The answer that is recorded is worked out here. */
export async function keepWhatIf(
  caller: Caller,
  args: MutationInputs['keepWhatIf'],
  jobs: Jobs,
): Promise<JobView> {
  const request = { kind: 'KEPT_WHAT_IF', asked: args } as const;
  // Before the what-if is checked, since it may no longer fit the workspace.
  const earlier = await jobs.startedEarlier(caller, request);
  if (earlier) return earlier;

  const { incident, whatIf, reason, expectedSummary } = args;
  refusingAt('reason', () => parseOrRefuse(reasonSchema, reason));
  refuseIfLong('reason', reason);
  refuseIfLong('whatIf', JSON.stringify(whatIf));
  const run = await ReplayRun.prepare(caller, { incident, whatIf }, caller.workspace.limits);
  const question = await questionInWords(caller, whatIf);
  return jobs.start(caller, {
    ...request,
    size: caller.size,
    async run(job) {
      const differences = await firstDifferences(run, job);
      const {
        summary = '',
        notes,
        decisions,
        diverged,
        failed,
        erased,
        unknown,
        labelledBad,
        labelledGood,
      } = run.figures();
      if (summary !== (expectedSummary ?? summary))
        throw new Refusal(
          'CONFLICT',
          `Nothing was kept, because the answer is no longer the one that you read. ${summary}`,
        );
      const counts = { decisions, changed: diverged - failed, failed, erased, labelledBad, labelledGood };
      await job.pace();
      const position = await recordForJob(caller, job, {
        type: 'WhatIfKept',
        data: {
          incident: Number(incident),
          answer: { size: caller.size, ...counts, unknown: unknown || undefined, differences },
        },
        content: { whatIf: whatIf as Json, question, summary, notes, reason },
      });
      return { position };
    },
  });
}

function refuseIfLong(field: keyof typeof MAX_CHARACTERS, text: string): void {
  if (text.length > MAX_CHARACTERS[field])
    throw new Refusal('TOO_LARGE', `"${field}" is over the limit of ${MAX_CHARACTERS[field]} characters.`);
}

async function firstDifferences(run: ReplayRun, job: RunningJob): Promise<Differences> {
  const first: Differences = [];
  const pause = (done: number): Promise<void> => {
    job.progress(done, run.events);
    return job.pace();
  };
  for await (const part of run.differences(pause)) {
    for (const { proposal, baselineStatus: from, status: to, failed } of part.slice(
      0,
      DIFFERENCES_KEPT - first.length,
    ))
      first.push({ proposal, from, to, failed });
  }
  return first;
}

/** It cuts nothing short, since an erasure would not know half a name. */
async function questionInWords(caller: Caller, whatIf: WhatIfInput): Promise<string[]> {
  const {
    policy,
    manifest,
    prune,
    rules = [],
    addGrants = [],
    endGrants = [],
    against,
  } = withoutNulls(whatIf);
  const terms = (grant: GrantTerms): string => grantInWords(grant, (id) => whoIs(caller, id));
  const ended = (await caller.workspace.ledger.history.readAt(endGrants.map(Number))).map(decodeEvent);
  const changes = [
    ...(policy === undefined ? [] : ['another policy had applied']),
    ...(manifest === undefined
      ? []
      : [`a manifest had been applied${prune ? ', and every grant that it does not list ended' : ''}`]),
    ...rules.map(
      ({ tier, rule }) => `the tier ${tier} had needed ${ruleInWords(rule as ApprovalRule)} its monitors`,
    ),
    ...addGrants.map((grant) => `there had been a grant that ${terms(termsOf(grant))}`),
    ...ended.map(
      ({ position, data }) => `grant ${position}, which ${terms(data as GrantTerms)}, had never been given`,
    ),
  ];
  if (changes.length === 0)
    throw new Refusal('BAD_INPUT', 'whatIf changes nothing, so there is nothing to keep.');
  const question = changes.map((change, index) => `${index === 0 ? 'What if' : 'And if'} ${change}?`);
  return against === 'TODAY'
    ? [...question, 'This was compared with the rules of the day on which it was kept.']
    : question;
}
