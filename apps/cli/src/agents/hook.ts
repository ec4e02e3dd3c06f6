// Claude Code runs a tool unless its hook exits with 2, so for a call every way out of here but one gives 2.
// It never ends a session, since Claude Code can resume one under the same id.
import { addAbortSignal } from 'node:stream';
import { parseArgs } from 'node:util';
import type { DocketClient, Recording } from '@docket/client';
import { UsageError } from '../failure';
import { warn } from '../output';
import { abortAfter, connectAgent, describeBlock, describeError, onStopSignal, readTimeoutMs } from './calls';
import { badInput, readInput, type MessageEvent } from './hook-input';
import { catchUp, recordEnding } from './hook-outcomes';

const BLOCK = 2;
/** After a reply, 2 would make Claude go on, and on. */
const WARN = 1;
/** Under the 60 seconds in the settings that we give: a hook that Claude Code times out blocks nothing. */
export const DEFAULT_HOOK_TIMEOUT = '50';

const RECORDING = '{ recording { messages } }';
const RECORD = `mutation ($session: ID!, $role: MessageRole!, $text: String!) {
  recordMessage(session: $session, role: $role, text: $text) { position }
}`;

/** `flags` is what follows `hook claude-code` on the command line. It never throws. */
export async function claudeCodeHook(flags: string[]): Promise<void> {
  process.exitCode = BLOCK;
  let describe = describeBlock;
  process.on('uncaughtException', (error) => {
    try {
      warn(describe(error));
    } finally {
      process.exit(process.exitCode === WARN ? WARN : BLOCK);
    }
  });
  const stop = new AbortController();
  onStopSignal((signal) => stop.abort(new Error(`The hook was stopped by ${signal}.`)));
  let timer: NodeJS.Timeout | undefined;
  try {
    const { values } = parseArgs({ args: flags, options: { timeout: { type: 'string' } } });
    timer = abortAfter(readTimeoutMs(values.timeout ?? DEFAULT_HOOK_TIMEOUT), stop);
    const input = readInput(await readStdin(stop.signal));
    const { signal } = stop;
    if (!('tool' in input)) {
      if (input.event === 'Stop') process.exitCode = WARN;
      describe = (error) => `Docket did not record this message. ${describeError(error)}`;
      await recordMessage(connectAgent(), input, signal);
    } else if (input.event === 'PreToolUse') {
      const { tool, args, id, session } = input;
      const client = connectAgent();
      await catchUp(client, input, signal);
      await client.permit(tool, args, { requestId: id, reference: id, session, signal });
    } else {
      describe = (error) =>
        `Docket did not record how this call ended. That is no reason to run it again. ${describeError(error)}`;
      await recordEnding(connectAgent(), input, signal);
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

/** Not through a session object, which would leave a failure for a retry that this process will not see. */
async function recordMessage(
  client: DocketClient,
  { event, all }: MessageEvent,
  signal: AbortSignal,
): Promise<void> {
  const { session_id: session, prompt, last_assistant_message: reply } = all;
  const [role, text] = event === 'Stop' ? ['ASSISTANT', reply ?? ''] : ['USER', prompt];
  if (typeof session !== 'string' || typeof text !== 'string')
    throw badInput("needs a session_id and the message's text");
  if (text === '') return;
  const { recording } = await client.request<{ recording: Recording }>(RECORDING, {}, { signal });
  if (recording.messages)
    await client.request(RECORD, { session, role, text: text.toWellFormed() }, { signal });
}
