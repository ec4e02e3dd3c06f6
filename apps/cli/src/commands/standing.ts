import type { Principal, Transition } from '@docket/client';
import { connect } from '../connect';
import { report, type ReportFlags } from '../output';

export type StandingCommand = 'halt' | 'liftHalt' | 'suspend' | 'resume' | 'revoke';

export interface StandingFlags extends ReportFlags {
  reason?: string;
}

/** A stop must not fail for want of a flag. */
const NO_REASON = 'No reason was given on the command line';

export async function changeStanding(
  mutation: StandingCommand,
  principal: string | undefined,
  flags: StandingFlags,
): Promise<void> {
  const { reason = NO_REASON } = flags;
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

export async function disableKey(principal: string, flags: StandingFlags): Promise<void> {
  const { disabled } = await connect().request<{ disabled: Principal }>(
    `mutation ($principal: ID!, $reason: String!) {
      disabled: disableKey(principal: $principal, reason: $reason) { id keyDisabledAt }
    }`,
    { principal, reason: flags.reason ?? NO_REASON },
  );
  report(flags, disabled, () => [`The key of ${principal} no longer works.`]);
}
