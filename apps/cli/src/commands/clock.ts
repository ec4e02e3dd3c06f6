import type { Clock, ClockCorrection } from '@docket/client';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { describeGrant, GRANT } from '../histories/describe';
import { report, type ReportFlags } from '../output';

export async function showClock(flags: ReportFlags): Promise<void> {
  const { clock } = await connect().request<{ clock: Clock }>(
    '{ clock { serverTime ledgerTime offsetMs offset correctedAt problem } }',
  );
  report(flags, clock, () => [
    `The server's clock: ${clock.serverTime}`,
    `The ledger's time:  ${clock.ledgerTime}`,
    ...(clock.offset ? [describeOffset(clock.offset)] : []),
    ...(clock.problem
      ? [
          `Nothing is approved or claimed: ${clock.problem}.`,
          "If the server's clock is wrong, set it right. If it is right, run: docket correct-clock --reason TEXT",
        ]
      : []),
  ]);
}

export async function correctClock(flags: RequestFlags): Promise<void> {
  if (flags.request) return requestCommand('correctClock', {}, flags);
  const { correctClock: done } = await connect().request<{ correctClock: ClockCorrection }>(
    `mutation ($reason: String!) {
      correctClock(reason: $reason) { position offsetMs offset firstPosition reissued { ${GRANT} } lapsed { ${GRANT} } }
    }`,
    { reason: flags.reason },
    { timeoutMs: 0 },
  );
  const isDenyLost = done.lapsed.some(({ effect }) => effect === 'DENY');
  report(flags, done, () => [
    `The clock is corrected. ${describeOffset(done.offset)}`,
    ...done.reissued.map((grant) => `In force again: ${describeGrant(grant)}`),
    ...done.lapsed.map((grant) => `Expired early, and stays ended: ${describeGrant(grant)}`),
    ...(isDenyLost
      ? ['The workspace is HALTED, since a DENY could not be issued again. Replace it; then run: docket lift']
      : []),
    `The wrong clock dated the events from position ${done.firstPosition}. Look over what was approved or stopped since.`,
  ]);
}

function describeOffset(offset: string): string {
  return `Event times are ${offset} ahead of the calendar.`;
}
