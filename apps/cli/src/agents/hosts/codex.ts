import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isJsonObject } from '@docket/json';
import { claudeCode } from './claude-code';
import type { Call, Ending, Host, Input } from './host';
import { callIn, exited, failed, kindIn, originIn, promptIn, replyIn, requireText, succeeded } from './input';

const EVENTS = {
  PreToolUse: 'call',
  PostToolUse: 'ending',
  UserPromptSubmit: 'prompt',
  Stop: 'turn-end',
  SubagentStop: 'turn-end',
  SessionEnd: 'session-end',
} as const;

/** A command's entry is among the last, and holds up to a megabyte of its output. */
const TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024;

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  events: EVENTS,
  timeoutUnit: 'seconds',
  defaultTimeoutSeconds: 50,
  needsReason: true,
  blocksAt: ['call', 'prompt'],
  read(input) {
    const [kind, origin] = [kindIn(input, EVENTS), originIn(input)];
    if (kind === 'prompt') return { ...origin, kind, message: promptIn(input, origin) };
    if (kind === 'turn-end')
      return { ...origin, kind, message: replyIn(input, 'last_assistant_message', origin) };
    if (kind === 'session-end') return { ...origin, kind };
    const call = callIn(input, requireText(input, 'tool_use_id'));
    // It takes "ask" for a failure of the hook, and runs the call.
    return kind === 'call'
      ? { ...origin, kind, call, cannotAsk: 'a hook cannot have Codex ask' }
      : { ...origin, kind, call, ending: endingOf(input, call) };
  },
  sample: (call) => claudeCode.sample(call),
};

function endingOf({ tool_response: response, transcript_path: path }: Input, { tool, id }: Call): Ending {
  if (isJsonObject(response) && response.isError === true) return failed('The tool reported an error.');
  if (tool !== 'Bash') return succeeded(response);
  const code = typeof path === 'string' ? exitCodeIn(path, id) : undefined;
  return code === undefined
    ? { outcome: 'UNKNOWN', detail: { error: 'Codex gave no exit code.' }, result: response, hasRun: true }
    : exited(code, response);
}

/** The event holds a command's output alone, whether it failed or not. */
function exitCodeIn(transcript: string, id: string | undefined): number | undefined {
  const lines = tailOf(transcript).split('\n');
  for (const line of lines.filter((each) => each.includes(JSON.stringify(id))).reverse()) {
    const { call_id: callId, type, item } = payloadIn(line);
    if (isJsonObject(item) && item.id === id && typeof item.exit_code === 'number') return item.exit_code;
    // Anything before its start is about an earlier call with the same id.
    if (type === 'function_call' && callId === id) break;
  }
  return undefined;
}

function payloadIn(line: string): Input {
  try {
    const { payload } = JSON.parse(line) as Input;
    return isJsonObject(payload) ? payload : {};
  } catch {
    return {};
  }
}

function tailOf(path: string): string {
  let file: number | undefined;
  try {
    const { size } = statSync(path);
    if (size === 0) return '';
    file = openSync(path, 'r');
    const tail = Buffer.allocUnsafe(Math.min(size, TRANSCRIPT_TAIL_BYTES));
    return tail.toString('utf8', 0, readSync(file, tail, 0, tail.length, size - tail.length));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
