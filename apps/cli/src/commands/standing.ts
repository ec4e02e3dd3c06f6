import type { Transition } from '@docket/client';
import { connect } from '../connect';
import { report, type ReportFlags } from '../output';

export type StandingCommand = 'halt' | 'liftHalt' | 'suspend' | 'resume' | 'revoke';

export interface StandingFlags extends ReportFlags {
  reason?: string;
}

export async function changeStanding(
  mutation: StandingCommand,
  principal: string | undefined,
  flags: StandingFlags,
): Promise<void> {
  // A stop must not fail for want of a flag.
  const { reason = 'No reason was given on the command line' } = flags;
  const [declared, passed] =
    principal === undefined ? ['', ''] : ['$principal: ID!, ', 'principal: $principal, '];
  const { transition } = await connect().request<{ transition: Transition }>(
    `mutation (${declared}$reason: String!) {
      transition: ${mutation}(${passed}reason: $reason) { position subject from to trigger }
    }`,
    { principal, reason },
  );
  const { position, from, to } = transition;
  report(flags, transition, () => [
    `${principal ?? 'The workspace'} went from ${from} to ${to} at position ${position}.`,
  ]);
}
