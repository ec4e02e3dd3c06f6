import { basename } from 'node:path';
import { DocketError, type AppliedManifest } from '@docket/client';
import { describeFlips, describeKeys, describeStep } from '../changes/describe';
import { requestChange } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { readDocumentFile, readMoment } from '../histories/flags';
import { runReplay } from '../histories/run-replay';
import { placeIn, type ManifestFile } from '../manifest-file';
import { count, report, type ReportFlags } from '../output';

export interface ApplyFlags extends ReportFlags {
  check?: boolean;
  partial?: boolean;
  with?: string[];
  dryRun?: boolean;
  request?: boolean;
  prune?: boolean;
  expect?: string;
  reason?: string;
  flips: boolean;
  flipsSince?: string;
}

const APPLY = `mutation ($manifest: JSON!, $reason: String!, $dryRun: Boolean, $prune: Boolean, $expectedPlan: String) {
  apply(manifest: $manifest, reason: $reason, dryRun: $dryRun, prune: $prune, expectedPlan: $expectedPlan) {
    changes { action type summary position } notes plan keys { principal key }
  }
}`;

/** The changes that a replay can take into account. */
const REPLAYED = ['PolicySet', 'GrantIssued', 'GrantEnded'];

export async function apply(file: string, flags: ApplyFlags): Promise<void> {
  if (flags.partial || flags.with) throw new UsageError('--partial and --with need --check.');
  if (flags.request && flags.expect !== undefined)
    throw new UsageError('--expect does not go with --request, whose approvers read its own difference.');
  const document = { file, ...(await readDocumentFile(file)) };
  const {
    dryRun = false,
    prune = false,
    reason = `${flags.request ? 'Apply' : 'Applied'} ${basename(file)}`,
  } = flags;
  const from = readMoment('--flips-since', flags.flipsSince, 'start');
  if (from && !(dryRun && flags.flips))
    throw new UsageError('--flips-since needs --dry-run, without --no-flips.');
  const client = connect();
  const send = async (isDryRun: boolean): Promise<AppliedManifest> => {
    const variables = {
      manifest: document.value,
      reason,
      dryRun: isDryRun,
      prune,
      expectedPlan: flags.expect,
    };
    try {
      return (await client.request<{ apply: AppliedManifest }>(APPLY, variables)).apply;
    } catch (error) {
      throw located(error, document);
    }
  };
  // A dry run first, so that a job which applies the same file every hour adds nothing to the ledger.
  const planned = await send(true);
  if (flags.request && planned.changes.length > 0) {
    return requestChange({ manifest: document.value, prune }, { ...flags, reason }).catch(
      (error: unknown) => {
        throw located(error, document);
      },
    );
  }
  const applied = dryRun || planned.changes.length === 0 ? planned : await send(false);
  const showsFlips = dryRun && flags.flips;
  const replay =
    showsFlips && applied.changes.some(({ type }) => REPLAYED.includes(type))
      ? await runReplay(client, { from, whatIf: { manifest: document.value, prune, against: 'TODAY' } })
      : undefined;
  const testsPassed = (document.value as { tests?: unknown[] | null }).tests?.length ?? 0;
  report(flags, { dryRun, ...applied, testsPassed, replay }, () => [
    ...(testsPassed > 0
      ? [`${count(testsPassed, 'test')} passed, under this file and the rules that stay.`]
      : []),
    ...describe(applied, dryRun),
    ...(showsFlips ? describeFlips(applied.changes, replay) : []),
  ]);
}

function located(error: unknown, manifest: ManifestFile): unknown {
  if (
    !(error instanceof DocketError) ||
    error.request ||
    ['UNAVAILABLE', 'UNAUTHENTICATED'].includes(error.code)
  )
    return error;
  const { code, message, issues } = error;
  // Failed tests stand one below the other, each as an issue of its own.
  const failures = issues.filter((issue) => message.includes(`\n${issue.message}`));
  if (failures.length === 0) {
    const place = placeIn(manifest, issues[0]?.path);
    return new DocketError(code, `${place}: ${message.replace(/\.$/, '')}. Nothing was changed.`);
  }
  const withLines = failures.reduce(
    (text, issue) =>
      text.replace(`\n${issue.message}`, () => `\n${placeIn(manifest, issue.path)}: ${issue.message}`),
    message,
  );
  return new DocketError(code, `${withLines}\nNothing was changed.`);
}

function describe({ changes, notes, plan, keys }: AppliedManifest, dryRun: boolean): string[] {
  const lines = changes.map(describeStep);
  const removals = lines.join('\n').match(/^ *- /gm)?.length ?? 0;
  const made =
    count(changes.length, 'change') + (removals > 0 ? `, with ${count(removals, 'removal')} (marked -)` : '');
  lines.push(...notes.map((note) => `! ${note}`));
  if (changes.length === 0) lines.push('Nothing to change.');
  else
    lines.push(
      '',
      dryRun
        ? `Dry run: ${made}${removals > 0 ? ',' : ''} would be applied. To apply exactly this, add --expect ${plan}.`
        : `Applied ${made}.`,
    );
  return [...lines, ...describeKeys('New keys, shown only this once:', keys)];
}
