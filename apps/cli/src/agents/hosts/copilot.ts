// Copilot CLI has two forms of input: its own, and one in Claude Code's style for hooks that were written for that.
import { isJsonObject, parseStrictJson } from '@docket/json';
import type { Call, Ending, EventKind, Host, Input, Origin } from './host';
import {
  badInput,
  exited,
  failed,
  kindIn,
  launched,
  promptIn,
  requireText,
  succeeded,
  textIn,
} from './input';
import { claudeCode } from './claude-code';

/** Its own form does not name the event, so each is known by a field. */
const TELLING_FIELDS: [string, EventKind][] = [
  ['toolResult', 'ending'],
  ['error', 'ending'],
  ['toolName', 'call'],
  ['prompt', 'prompt'],
  ['stopReason', 'turn-end'],
  ['reason', 'session-end'],
];

const SHELLS = ['bash', 'powershell', 'Bash'];

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  events: {
    preToolUse: 'call',
    postToolUse: 'ending',
    postToolUseFailure: 'ending',
    userPromptSubmitted: 'prompt',
    agentStop: 'turn-end',
    sessionEnd: 'session-end',
  },
  timeoutUnit: 'seconds',
  defaultTimeoutSeconds: 20,
  rootVariable: 'COPILOT_PROJECT_DIR',
  needsReason: false,
  blocksAt: ['call'],
  read(input) {
    const [kind, origin] = [kindOf(input), originOf(input)];
    if (kind === 'prompt') return { ...origin, kind, message: promptIn(input, origin) };
    if (kind === 'turn-end' || kind === 'session-end') return { ...origin, kind };
    const call = { tool: requireText(input, 'toolName', 'tool_name'), args: argsOf(input) };
    return kind === 'call'
      ? { ...origin, kind, call, cannotAsk: 'Copilot CLI does not tell a hook whether it would ask' }
      : { ...origin, kind, call, ending: endingOf(input, call) };
  },
  deny: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  sample: ({ command, session, cwd }) => ({
    sessionId: session,
    timestamp: Date.now(),
    cwd,
    toolName: 'bash',
    toolArgs: { command },
  }),
};

/** Whether an input for Claude Code's hook is Copilot's, which also loads a project's `.claude/settings.json`. */
export function isCopilots(input: Input): boolean {
  return 'timestamp' in input && !('tool_use_id' in input);
}

function kindOf(input: Input): EventKind {
  if ('hook_event_name' in input) return kindIn(input, claudeCode.events);
  const [, kind] = TELLING_FIELDS.find(([field]) => field in input) ?? [];
  if (!kind) throw badInput(`is none of Copilot's ${Object.keys(copilot.events).join(', ')}`);
  return kind;
}

/** A subagent has a session id of its own. It works in its parent's, so that rules remember across the two. */
function originOf(input: Input): Origin {
  const { timestamp } = input;
  return {
    session: textIn(input, 'parentAgentId', 'parent_agent_id', 'sessionId', 'session_id'),
    cwd: textIn(input, 'cwd'),
    subagent: textIn(input, 'agentId', 'agent_id'),
    time: typeof timestamp === 'number' ? String(timestamp) : textIn(input, 'timestamp'),
  };
}

/** They come as an object, as the text of one, or as bare text, such as a patch. */
function argsOf(input: Input): Input {
  const given = input.toolArgs ?? input.tool_input;
  if (typeof given === 'string' && !given.trimStart().startsWith('{')) return { input: given };
  const args = typeof given === 'string' ? parseStrictJson(given) : given;
  if (!isJsonObject(args)) throw badInput('needs a toolArgs or tool_input that is an object or a text');
  return args;
}

function endingOf(input: Input, { tool, args }: Call): Ending {
  const result = input.toolResult ?? input.tool_result;
  if (!isJsonObject(result)) return failed(input.error);
  const text = textIn(result, 'textResultForLlm', 'text_result_for_llm') ?? '';
  if (textIn(result, 'resultType', 'result_type') !== 'success') return failed(text);
  if (!SHELLS.includes(tool)) return args.mode === 'background' ? launched() : succeeded(result);
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  const [, code] = /^<.* exit code (-?\d+)>$/.exec(lastLine) ?? [];
  if (code !== undefined) return exited(Number(code), result);
  return args.mode === 'async' || /^<command /.test(lastLine) ? launched() : succeeded(result);
}
