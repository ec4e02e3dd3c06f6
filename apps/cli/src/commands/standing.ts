import type { Principal, Transition } from '@docket/client';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { report } from '../output';

export type StandingCommand = 'halt' | 'liftHalt' | 'suspend' | 'resume' | 'revoke';

/** A stop must not fail for want of a flag. */
const NO_REASON = 'No reason was given on the command line';

export async function changeStanding(
  mutation: StandingCommand,
  principal: string | undefined,
  flags: RequestFlags,
): Promise<void> {
  if (flags.request) return requestCommand(mutation, { principal }, flags);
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

export async function disableKey(principal: string, flags: RequestFlags): Promise<void> {
  if (flags.request) return requestCommand('disableKey', { principal }, flags);
  const { disabled } = await connect().request<{ disabled: Principal }>(
    `mutation ($principal: ID!, $reason: String!) {
      disabled: disableKey(principal: $principal, reason: $reason) { id keyDisabledAt }
    }`,
    { principal, reason: flags.reason ?? NO_REASON },
  );
  report(flags, disabled, () => [`The key of ${principal} no longer works.`]);
}
