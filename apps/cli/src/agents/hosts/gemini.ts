import { isJsonObject } from '@docket/json';
import type { Call, Ending, Host, Input, Message } from './host';
import {
  callIn,
  exited,
  failed,
  kindIn,
  launched,
  originIn,
  promptIn,
  replyIn,
  succeeded,
  textIn,
} from './input';

const EVENTS = {
  BeforeTool: 'call',
  AfterTool: 'ending',
  BeforeAgent: 'prompt',
  AfterAgent: 'turn-end',
  SessionEnd: 'session-end',
} as const;

const SHELL = 'run_shell_command';
/** The lines that it puts after a command's output. */
const EPILOGUE =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: (.+))?(\nBackground PIDs: .+)?(?:\nProcess Group PGID: \d+)?(?:\n<\/untrusted_context>)?$/;
const MAX_EPILOGUE_LENGTH = 2000;

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  events: EVENTS,
  timeoutUnit: 'milliseconds',
  defaultTimeoutSeconds: 50,
  rootVariable: 'GEMINI_PROJECT_DIR',
  needsReason: true,
  blocksAt: ['call', 'prompt'],
  read(input) {
    const kind = kindIn(input, EVENTS);
    const origin = { ...originIn(input), time: textIn(input, 'timestamp') };
    if (kind === 'prompt') return { ...origin, kind, message: withoutFiles(promptIn(input, origin)) };
    if (kind === 'turn-end') return { ...origin, kind, message: replyIn(input, 'prompt_response', origin) };
    if (kind === 'session-end') return { ...origin, kind };
    const call = callIn(input);
    // Its undocumented "ask" is skipped for some calls, and waits for ever in a run with no terminal.
    return kind === 'call'
      ? { ...origin, kind, call, cannotAsk: 'Gemini CLI does not tell a hook whether it would ask' }
      : { ...origin, kind, call, ending: endingOf(input, call) };
  },
  sample: ({ command, session, cwd }) => ({
    session_id: session,
    cwd,
    hook_event_name: 'BeforeTool',
    timestamp: new Date().toISOString(),
    tool_name: SHELL,
    tool_input: { command },
  }),
};

/** It appends the files that a prompt mentions with "@", and their text is not the user's word. */
function withoutFiles({ role, text }: Message): Message {
  return { role, text: text.split('\n--- Content from referenced files ---', 1).join() };
}

function endingOf({ tool_response: response }: Input, { tool, args }: Call): Ending {
  const { error, llmContent: text } = isJsonObject(response) ? response : ({} as Input);
  if (error) return failed(isJsonObject(error) ? error.message : error);
  if (tool !== SHELL) return succeeded(response);
  if (args.is_background === true) return launched();
  if (typeof text !== 'string') return succeeded(response);
  const [start] = /(?<=^(?:<untrusted_context>\n)?)Command (?:was|moved|is running) .*/.exec(text) ?? [];
  if (start?.includes('background')) return launched();
  if (start) return { outcome: 'UNKNOWN', detail: { error: start }, hasRun: true };
  const [, code = '0', signal, background] = EPILOGUE.exec(text.slice(-MAX_EPILOGUE_LENGTH)) ?? [];
  if (signal) return failed(`Signal ${signal}`);
  return background && code === '0' ? launched() : exited(Number(code), response);
}
