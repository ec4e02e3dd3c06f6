// How every command asks for approval in place of acting.
import type { ChangeRequest, DocketClient } from '@docket/client';
import { connect } from '../connect';
import { describeFailure, UsageError } from '../failure';
import { flatten, RESULT, type Replayed } from '../histories/run-replay';
import { report, warn, type ReportFlags } from '../output';
import { describeKeys, describeRequest, REQUEST, type ShownRequest } from './describe';

export interface RequestFlags extends ReportFlags {
  request?: boolean;
  reason?: string;
  /** False to replay nothing. */
  flips?: boolean;
}

type Change = { manifest: unknown; prune: boolean } | { command: string; arguments: unknown };

const FILE = `mutation ($manifest: JSON, $prune: Boolean, $command: String, $arguments: JSON, $reason: String!) {
  requestChange(manifest: $manifest, prune: $prune, command: $command, arguments: $arguments, reason: $reason) {
    ${REQUEST} keys { principal key }
  }
}`;

/** Asks for a mutation, and prints the request. `args` are the mutation's own, and need no `reason`. */
export function requestCommand(command: string, args: unknown, flags: RequestFlags): Promise<void> {
  return requestChange({ command, arguments: args }, flags);
}

export async function requestChange(change: Change, flags: RequestFlags): Promise<void> {
  const { reason } = flags;
  if (reason === undefined) throw new UsageError('A request needs --reason, which its approvers will read.');
  const client = connect();
  const { requestChange: filed } = await client.request<{ requestChange: ShownRequest }>(
    FILE,
    { ...change, reason },
    { timeoutMs: 0 },
  );
  const flips = flags.flips === false ? undefined : await flipsOf(client, filed.id);
  const { id, keys, newKeys } = filed;
  report(flags, { ...filed, flips }, () => [
    ...describeRequest({ ...filed, flips }),
    ...describeKeys('New keys, shown only this once. They work once the change is applied:', keys),
    ...(newKeys.length > 0 && keys.length === 0
      ? ['', `No key is shown again. If one is lost, reject change ${id} and ask anew.`]
      : []),
    '',
    `Nothing has changed yet. A colleague can decide it in the console, or run: docket change approve ${id} --reason TEXT`,
  ]);
}

/** A failure is only a warning, since it must not keep a request's keys from being printed. */
export async function flipsOf(client: DocketClient, id: string): Promise<Replayed | undefined> {
  try {
    const { changeRequest } = await client.request<{ changeRequest: ChangeRequest }>(
      `query ($id: ID!) { changeRequest(id: $id) { flips ${RESULT} } }`,
      { id },
      { timeoutMs: 0 },
    );
    return changeRequest.flips ? flatten(changeRequest.flips) : undefined;
  } catch (error) {
    warn(`Warning: the decisions that it would flip are not known. ${describeFailure(error).message}`);
    return undefined;
  }
}
