import type { DocketClient, Retention, RetentionSweep } from '@docket/client';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { followJob } from '../follow-job';
import { count, report } from '../output';

export interface RetentionFlags extends RequestFlags {
  days?: string;
  off?: boolean;
  now?: boolean;
  dryRun?: boolean;
}

const FIELDS = '{ days setAt holds warning }';

export async function retention(flags: RetentionFlags): Promise<void> {
  const { off, now, dryRun = false } = flags;
  if (off && (flags.days !== undefined || now || dryRun)) {
    throw new UsageError('--off does not go with --days, --now or --dry-run.');
  }
  if (flags.days !== undefined && !/^[1-9]\d{0,4}$/.test(flags.days)) {
    throw new UsageError('--days must be a whole number of days, such as 365.');
  }
  const days = flags.days === undefined ? undefined : Number(flags.days);
  const isChange = !dryRun && (off === true || days !== undefined);
  if (flags.request) {
    if (isChange === (now === true))
      throw new UsageError('--request goes with one of --days, --off and --now.');
    return isChange
      ? requestCommand('setRetention', { days }, flags)
      : requestCommand('applyRetention', {}, flags);
  }
  if (isChange && flags.reason === undefined) throw new UsageError('A change of retention needs --reason.');
  if (!isChange && !dryRun && flags.reason !== undefined)
    throw new UsageError('--reason goes with --days or --off.');

  const client = connect();
  const { retention: period } = await client.request<{ retention: Retention | null }>(
    isChange
      ? `mutation ($days: Int, $reason: String!) { retention: setRetention(days: $days, reason: $reason) ${FIELDS} }`
      : `{ retention ${FIELDS} }`,
    isChange ? { days, reason: flags.reason } : {},
  );
  const swept = now || dryRun ? await sweep(client, dryRun, dryRun ? days : undefined) : undefined;
  const warning = (swept ?? period)?.warning;
  report(flags, { retention: period, dryRun, sweep: swept }, () => [
    period
      ? `Content is kept for ${count(period.days, 'day')}.`
      : 'Retention is off: content is kept for ever.',
    ...(period && !swept
      ? period.holds.map((id) => `What the legal hold of incident ${id} covers is kept for longer.`)
      : []),
    ...(isChange && period && !swept
      ? ['The daily sweep starts in a day. To see what it will drop, add --dry-run.']
      : []),
    ...(swept ? describeSweep(swept, dryRun) : []),
    ...(swept?.spaceWarning ? [`Warning: ${swept.spaceWarning}`] : []),
    ...(warning ? [`Warning: ${warning}`] : []),
  ]);
}

async function sweep(
  client: DocketClient,
  dryRun: boolean,
  days: number | undefined,
): Promise<RetentionSweep> {
  const { startRetention } = await client.request<{ startRetention: { id: string } }>(
    'mutation ($dryRun: Boolean, $days: Int) { startRetention(dryRun: $dryRun, days: $days) { id } }',
    { dryRun, days },
  );
  const { result } = await followJob(client, startRetention.id, dryRun ? 'Searching' : 'Dropping');
  // A job's result leaves out what GraphQL gives as null.
  const swept = result as RetentionSweep;
  return { ...swept, warning: swept.warning ?? null, spaceWarning: swept.spaceWarning ?? null };
}

function describeSweep({ events, olderThan, types, held }: RetentionSweep, dryRun: boolean): string[] {
  return [
    `${dryRun ? 'Would drop' : 'Dropped'} the content of ${count(events, 'event')} from before ${olderThan}.`,
    ...types.map((each) => `  ${each.type}: ${each.events.toLocaleString('en-US')}`),
    ...held.map(
      (each) => `The legal hold of incident ${each.incident} keeps back ${count(each.events, 'event')}.`,
    ),
  ];
}
