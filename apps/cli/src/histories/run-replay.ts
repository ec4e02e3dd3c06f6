import {
  DocketError,
  type At,
  type Difference,
  type DocketClient,
  type Job,
  type Replay,
  type WhatIf,
} from '@docket/client';
import { followJob } from '../follow-job';
import { count } from '../output';
import { layOut } from '../restart/text';
import { describeAction, describeOutcome, oneLine } from './describe';

const DIFFERENCES_SHOWN = 50;
const ARGUMENTS = ['($from: At, $to: At, $whatIf: WhatIf)', '(from: $from, to: $to, whatIf: $whatIf)'];
const RESULT = `{
  decisions matched diverged erased otherRules earlierRules ambiguousTimeZone divergedInputs
  labelledBad labelledGood earlierPolicy lastPosition
  flips { from to drill count labelledBad labelledGood }
  differences(first: ${DIFFERENCES_SHOWN}) {
    nodes { status code explanation label proposal { id agent status code wouldWait reference drill tree patch tool } }
  }
}`;

export interface ReplayRequest {
  from?: At;
  to?: At;
  whatIf?: WhatIf;
}

/** With the first differences only. */
export type Replayed = Omit<Replay, 'differences'> & { differences: Difference[] };

/** In one request if the range allows, and otherwise as a job. */
export async function runReplay(client: DocketClient, request: ReplayRequest): Promise<Replayed> {
  try {
    const query = `query ${ARGUMENTS[0]} { replay${ARGUMENTS[1]} ${RESULT} }`;
    return flatten((await client.request<{ replay: Replay }>(query, request, { timeoutMs: 0 })).replay);
  } catch (error) {
    if (!(error instanceof DocketError) || error.code !== 'TOO_LARGE') throw error;
    return (await runReplayJob(client, request)).replayed;
  }
}

export async function runReplayJob(
  client: DocketClient,
  request: ReplayRequest,
): Promise<{ replayed: Replayed; job: Job }> {
  const start = `mutation ${ARGUMENTS[0]} { startReplay${ARGUMENTS[1]} { id } }`;
  const { id } = (await client.request<{ startReplay: Job }>(start, request)).startReplay;
  const job = await followJob(client, id, 'Replaying');
  const result = await client.request<{ job: Job | null }>(
    `query ($id: ID!) { job(id: $id) { replay ${RESULT} } }`,
    { id },
  );
  if (!result.job?.replay) throw new DocketError('UNAVAILABLE', "The job's result is gone. Start it again.");
  return { replayed: flatten(result.job.replay), job };
}

function flatten(replay: Replay): Replayed {
  return { ...replay, differences: replay.differences?.nodes ?? [] };
}

export function describeDifferences({ differences, diverged }: Replayed): string[] {
  const hidden = diverged - differences.length;
  const lines = differences.flatMap((difference) => {
    const { proposal, label, explanation } = difference;
    const about = [
      proposal.agent,
      describeAction(proposal),
      proposal.reference,
      proposal.drill && 'a drill',
      label && `labelled ${label}`,
    ];
    return [
      `  proposal ${proposal.id}: was ${describeOutcome(proposal)}, now ${describeOutcome(difference)}. ${oneLine(about.filter(Boolean).join(', '), 200)}`,
      ...(explanation ? [`    ${oneLine(explanation)}`] : []),
    ];
  });
  return hidden > 0
    ? [
        ...lines,
        `  ...and ${hidden.toLocaleString('en-US')} more. docket replay --out FILE.csv lists them all.`,
      ]
    : lines;
}

export function describeWhatIf(replayed: Replayed): string[] {
  const { decisions, diverged: flipped, erased, flips, labelledBad, labelledGood, earlierPolicy } = replayed;
  const unknown =
    erased > 0 ? [`${count(erased, 'decision')} cannot be made again, since content was erased.`] : [];
  if (flipped === 0)
    return [`None of ${count(decisions, 'past decision')} would have come out otherwise.`, ...unknown];
  const table = layOut({
    title: `${flipped.toLocaleString('en-US')} of ${count(decisions, 'past decision')} would have come out otherwise: ${labelledBad} labelled BAD, ${labelledGood} labelled GOOD.`,
    head: ['Was', 'Would be', 'Of', 'Count', 'BAD', 'GOOD', 'Unlabelled'],
    rows: flips.map(({ from, to, drill, count: all, labelledBad: bad, labelledGood: good }) => [
      from,
      to === from ? `${to}, with another code` : to,
      drill ? 'drills' : 'real proposals',
      ...[all, bad, good, all - bad - good].map((number) => number.toLocaleString('en-US')),
    ]),
    note:
      earlierPolicy > 0
        ? `${earlierPolicy} of them were decided under an earlier policy, so today's policy may flip them too.`
        : undefined,
  });
  return [...table.slice(1), ...unknown, '', ...describeDifferences(replayed)];
}
