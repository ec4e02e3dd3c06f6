// Each run of the hook is a process of its own. So a success that could not be reported is kept beside the
// transcript, which holds the same text, and the session's next run reports it before anything else.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { DocketError, type DocketClient, type Outcome, type Proposal } from '@docket/client';
import { couldBeRedactionOf, stringifyExact, type Json } from '@docket/json';
import { UsageError } from '../failure';
import { describeError, excerpt } from './calls';
import { readInput, type CallEvent } from './hook-input';

const FIND = `query ($id: String!) {
  proposals(where: { reference: $id }) { nodes { id requestId claimed outcome args recordsResult } }
}`;

class NotClaimed extends UsageError {}

export async function recordEnding(
  client: DocketClient,
  call: CallEvent,
  signal: AbortSignal,
): Promise<void> {
  try {
    await catchUp(client, call, signal);
    await report(client, call, signal);
  } catch (error) {
    // Only a success adds to a session's memory.
    if (call.event === 'PostToolUse' && !isFinal(error)) keep(call);
    throw error;
  }
}

/** Throws unless every success of this session that was kept is now on record. */
export async function catchUp(client: DocketClient, call: CallEvent, signal: AbortSignal): Promise<void> {
  const folder = folderOf(call);
  if (folder === undefined || !existsSync(folder)) return;
  for (const name of readdirSync(folder).sort()) {
    if (!name.endsWith('.json')) continue;
    const file = join(folder, name);
    try {
      await report(client, readInput(readFileSync(file)) as CallEvent, signal);
    } catch (error) {
      // A run beside this one may have reported it, and removed the file.
      if (!isFinal(error) && existsSync(file))
        throw new Error(`An earlier result, kept in ${file}, is not yet recorded. ${describeError(error)}`, {
          cause: error,
        });
    }
    rmSync(file, { force: true });
  }
}

function keep(call: CallEvent): void {
  const folder = folderOf(call);
  if (folder === undefined) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${Date.now()}-${randomUUID()}`);
  writeFileSync(path, stringifyExact(call.all), { mode: 0o600 });
  renameSync(path, `${path}.json`);
}

function folderOf({ all: { transcript_path: path } }: CallEvent): string | undefined {
  return typeof path === 'string' && isAbsolute(path) ? `${path}.docket` : undefined;
}

function isFinal(error: unknown): boolean {
  return (
    error instanceof NotClaimed ||
    (error instanceof DocketError && ['CONFLICT', 'NOT_FOUND'].includes(error.code))
  );
}

/** It searches and does not propose again, which would record a proposal for a call that never asked. */
async function report(client: DocketClient, call: CallEvent, signal: AbortSignal): Promise<void> {
  const { id, args, session } = call;
  const { outcome, detail, result } = endingOf(call);
  const { proposals } = await client.request<{ proposals?: { nodes?: Proposal[] } }>(
    FIND,
    { id },
    { signal },
  );
  if (!Array.isArray(proposals?.nodes))
    throw new DocketError('UNAVAILABLE', 'The answer to the search does not fit the request.');
  const proposal = proposals.nodes.find(
    ({ requestId, claimed }) => claimed && couldBeRedactionOf(requestId ?? null, id),
  );
  if (!proposal) throw new NotClaimed('It has no claimed proposal. Is the PreToolUse hook set up too?');
  if (proposal.outcome === outcome) return;
  // Another hook, or the user, can change the input after the gate has seen it.
  const changedArgs = JSON.parse(JSON.stringify(args)) as Json;
  const isChanged = !couldBeRedactionOf(proposal.args as Json, changedArgs);
  await client.reportOutcome(proposal, outcome, {
    detail: { ...detail, session: excerpt(session), changedArgs: isChanged ? changedArgs : undefined },
    result,
    signal,
  });
}

function endingOf({ event, all }: CallEvent): { outcome: Outcome; detail?: object; result?: unknown } {
  if (event === 'PostToolUse') return { outcome: 'SUCCEEDED', result: all.tool_response };
  if (event === 'PermissionDenied')
    return { outcome: 'FAILED', detail: { ran: false, error: excerpt(all.reason) } };
  return { outcome: all.is_interrupt === true ? 'UNKNOWN' : 'FAILED', detail: { error: excerpt(all.error) } };
}
