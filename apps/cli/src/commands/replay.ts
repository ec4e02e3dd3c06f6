import type { Readable } from 'node:stream';
import type { DocketClient, GrantInput, TierRuleInput, WhatIf } from '@docket/client';
import { CSV_START, csvLine, type Cell } from '@docket/formats';
import { connect } from '../connect';
import { EXIT, UsageError } from '../failure';
import { followJob } from '../follow-job';
import { readDocumentFile, readInline, readMoment, readTableFormat } from '../histories/flags';
import {
  describeDifferences,
  describeWhatIf,
  runReplay,
  runReplayJob,
  type Replayed,
  type ReplayRequest,
} from '../histories/run-replay';
import { report, type ReportFlags } from '../output';
import { saveFile } from '../save-file';
import { describeReplay, hasDiverged } from './replay-summary';

export interface ReplayFlags extends ReportFlags {
  from?: string;
  to?: string;
  policy?: string;
  rule?: string[];
  addGrant?: string[];
  endGrant?: string[];
  manifest?: string;
  prune?: boolean;
  against?: 'recorded' | 'today';
  incident?: string;
  keep?: string;
  out?: string;
}

const RULE_EXAMPLE = 'payments={sources: 2}';
const GRANT_EXAMPLE = '{to: payer, effect: DENY, access: [CALL], resource: "tool:pay_*"}';
const COLUMNS = [
  'proposal',
  'time',
  'agent',
  'reference',
  'recordedStatus',
  'recordedCode',
  'status',
  'code',
  'explanation',
  'label',
  'drill',
  'policyVersion',
  'baselineStatus',
  'baselineCode',
  'failed',
];

export async function replay(flags: ReplayFlags): Promise<void> {
  const request = {
    from: readMoment('--from', flags.from, 'start'),
    to: readMoment('--to', flags.to, 'end'),
    whatIf: await readWhatIf(flags),
    incident: flags.incident,
  };
  const { out, keep: reason } = flags;
  if (
    reason !== undefined &&
    (!request.whatIf || request.incident === undefined || request.from || request.to)
  )
    throw new UsageError('--keep needs --incident and a change such as --rule, and takes no --from or --to.');
  const replayed = await (out === undefined
    ? runReplay(connect(), request)
    : replayToFile(connect(), request, out));
  const kept = reason === undefined ? undefined : await keep(connect(), request, reason, replayed);
  report(flags, { ...replayed, file: out, kept }, () => [
    ...(request.whatIf
      ? describeWhatIf(replayed)
      : [describeReplay(replayed), ...describeDifferences(replayed)]),
    ...(out === undefined ? [] : [`Wrote every difference to ${out}.`]),
    ...(kept === undefined ? [] : [`Kept in incident ${request.incident}, as event ${kept}.`]),
  ]);
  // Under other rules a difference is the answer, and no failure.
  if (!request.whatIf && hasDiverged(replayed)) process.exitCode = EXIT.checkFailed;
}

async function keep(
  client: DocketClient,
  { incident, whatIf }: ReplayRequest,
  reason: string,
  { summary }: Replayed,
): Promise<number> {
  const { keepWhatIf } = await client.request<{ keepWhatIf: { id: string } }>(
    `mutation ($incident: ID!, $whatIf: WhatIf!, $reason: String!, $summary: String) {
      keepWhatIf(incident: $incident, whatIf: $whatIf, reason: $reason, expectedSummary: $summary) { id }
    }`,
    { incident, whatIf, reason, summary },
  );
  return ((await followJob(client, keepWhatIf.id, 'Keeping it')).result as { position: number }).position;
}

async function readWhatIf({
  policy,
  rule,
  addGrant,
  endGrant,
  manifest,
  prune,
  against,
}: ReplayFlags): Promise<WhatIf | undefined> {
  const valueIn = async (file: string | undefined): Promise<unknown> =>
    file && (await readDocumentFile(file)).value;
  const whatIf: WhatIf = {
    policy: await valueIn(policy),
    rules: rule?.map(readRule),
    addGrants: addGrant?.map(
      (text) =>
        ({ reason: 'What-if', ...(readInline('--add-grant', text, GRANT_EXAMPLE) as object) }) as GrantInput,
    ),
    endGrants: endGrant,
    manifest: await valueIn(manifest),
    prune,
  };
  if (Object.values(whatIf).some((part) => part !== undefined))
    return against === 'today' ? { ...whatIf, against: 'TODAY' } : whatIf;
  if (against) throw new UsageError('--against needs a change to compare, such as --policy or --rule.');
  return undefined;
}

function readRule(text: string): TierRuleInput {
  const [, tier, rule] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (tier === undefined || rule === undefined)
    throw new UsageError(`--rule takes a tier and its rule, such as '${RULE_EXAMPLE}' or payments=all.`);
  // YAML needs a space after the colon, which nobody types on a command line.
  return { tier: tier.trim(), rule: readInline('--rule', rule.replace(/:(?=[\d[])/g, ': '), RULE_EXAMPLE) };
}

async function replayToFile(client: DocketClient, request: ReplayRequest, file: string): Promise<Replayed> {
  const format = readTableFormat(file);
  const { replayed, job } = await runReplayJob(client, request);
  const download = await client.download(job.file?.path ?? '');
  await saveFile(file, format === 'csv' ? asCsv(download) : download).finally(() => download.destroy());
  return replayed;
}

async function* asCsv(jsonLines: Readable): AsyncGenerator<string> {
  yield CSV_START + csvLine(COLUMNS);
  let unfinished = '';
  for await (const chunk of jsonLines.setEncoding('utf8')) {
    const lines = (unfinished + (chunk as string)).split('\n');
    unfinished = lines.pop() ?? '';
    const rows = lines.map((line) => JSON.parse(line) as Record<string, Cell>);
    yield rows.map((row) => csvLine(COLUMNS.map((column) => row[column]))).join('');
  }
}
