// Claude Code runs a tool unless its hook exits with 2, so every way out of here but one gives 2.
import { addAbortSignal } from 'node:stream';
import { parseArgs } from 'node:util';
import type { DocketClient, Outcome, Proposal } from '@docket/client';
import {
  decodeJson,
  couldBeRedactionOf,
  isJsonObject,
  parseStrictJson,
  type Json,
  type JsonObject,
} from '@docket/json';
import { UsageError } from '../failure';
import { warn } from '../output';
import {
  abortAfter,
  connectAgent,
  describeBlock,
  describeError,
  excerpt,
  onStopSignal,
  readTimeoutMs,
} from './calls';

const BLOCK = 2;
/** Under the 60 seconds in the settings that we give: a hook that Claude Code times out blocks nothing. */
export const DEFAULT_HOOK_TIMEOUT = '50';

const FIND = `query ($id: String!) {
  proposals(where: { reference: $id }) { nodes { id requestId claimed outcome args } }
}`;

interface HookInput {
  event: string;
  tool: string;
  args: JsonObject;
  id: string;
  all: JsonObject;
}

interface Ending {
  outcome: Outcome;
  detail: object;
}

/** The events that follow a call, and what each says of it. */
const ENDINGS = new Map<unknown, (input: JsonObject) => Ending>([
  ['PostToolUse', () => ({ outcome: 'SUCCEEDED', detail: {} })],
  [
    'PostToolUseFailure',
    ({ error, is_interrupt }) => ({
      outcome: is_interrupt === true ? 'UNKNOWN' : 'FAILED',
      detail: { error: excerpt(error) },
    }),
  ],
  [
    'PermissionDenied',
    ({ reason }) => ({ outcome: 'FAILED', detail: { ran: false, error: excerpt(reason) } }),
  ],
]);

/** `flags` is what follows `hook claude-code` on the command line. It never throws. */
export async function claudeCodeHook(flags: string[]): Promise<void> {
  process.exitCode = BLOCK;
  let describe = describeBlock;
  process.on('uncaughtException', (error) => {
    try {
      warn(describe(error));
    } finally {
      process.exit(BLOCK);
    }
  });
  const stop = new AbortController();
  onStopSignal((signal) => stop.abort(new Error(`The hook was stopped by ${signal}.`)));
  let timer: NodeJS.Timeout | undefined;
  try {
    const { values } = parseArgs({ args: flags, options: { timeout: { type: 'string' } } });
    timer = abortAfter(readTimeoutMs(values.timeout ?? DEFAULT_HOOK_TIMEOUT), stop);
    const input = readInput(await readStdin(stop.signal));
    const ending = ENDINGS.get(input.event)?.(input.all);
    if (ending) {
      describe = (error) =>
        `Docket did not record how this call ended. That is no reason to run it again. ${describeError(error)}`;
      await recordEnding(connectAgent(), input, ending, stop.signal);
    } else {
      const { tool, args, id } = input;
      await connectAgent().permit(tool, args, { requestId: id, reference: id, signal: stop.signal });
    }
    // With nothing on standard output: an explicit "allow" would skip the user's own prompt.
    process.exitCode = 0;
  } catch (error) {
    warn(describe(error));
  } finally {
    clearTimeout(timer);
  }
}

async function readStdin(signal: AbortSignal): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of addAbortSignal(signal, process.stdin)) chunks.push(chunk as Buffer);
  } catch (error) {
    throw signal.aborted ? new UsageError("The hook's input never ended.") : error;
  }
  return Buffer.concat(chunks);
}

function readInput(bytes: Buffer): HookInput {
  const bad = (problem: string): UsageError => new UsageError(`The hook's input ${problem}.`);
  let all: unknown;
  try {
    all = parseStrictJson(decodeJson(bytes));
  } catch (error) {
    throw bad(`is not valid JSON: ${describeError(error)}`);
  }
  if (!isJsonObject(all)) throw bad('is not a JSON object');
  const { hook_event_name: event, tool_name: tool, tool_input: args, tool_use_id: id } = all;
  if (typeof event !== 'string' || (event !== 'PreToolUse' && !ENDINGS.has(event)))
    throw bad(`needs a hook_event_name that is one of PreToolUse, ${[...ENDINGS.keys()].join(', ')}`);
  if (typeof tool !== 'string' || tool === '') throw bad('needs a tool_name');
  if (!isJsonObject(args)) throw bad('needs a tool_input that is an object');
  if (typeof id !== 'string' || id === '') throw bad('needs a tool_use_id');
  return { event, tool, args, id, all };
}

/** It searches and does not propose again, which would record a proposal for a call that never asked. */
async function recordEnding(
  client: DocketClient,
  { id, args, all }: HookInput,
  { outcome, detail }: Ending,
  signal: AbortSignal,
): Promise<void> {
  const { proposals } = await client.request<{ proposals?: { nodes?: Proposal[] } }>(
    FIND,
    { id },
    { signal },
  );
  const proposal = proposals?.nodes?.find(
    ({ requestId, claimed }) => claimed && couldBeRedactionOf(requestId ?? null, id),
  );
  if (!proposal) throw new UsageError('It has no claimed proposal. Is the PreToolUse hook set up too?');
  if (proposal.outcome === outcome) return;
  // Another hook, or the user, can change the input after the gate has seen it.
  const changedArgs = JSON.parse(JSON.stringify(args)) as Json;
  const isChanged = !couldBeRedactionOf(proposal.args as Json, changedArgs);
  await client.reportOutcome(proposal.id, outcome, {
    detail: { ...detail, session: excerpt(all.session_id), changedArgs: isChanged ? changedArgs : undefined },
    signal,
  });
}
