import { isJsonObject } from '@docket/json';
import { excerpt } from '../calls';
import type { Call, Ending, Host, Input } from './host';
import {
  callIn,
  failed,
  kindIn,
  launched,
  originIn,
  promptIn,
  replyIn,
  requireText,
  succeeded,
} from './input';

const EVENTS = {
  PreToolUse: 'call',
  PostToolUse: 'ending',
  PostToolUseFailure: 'ending',
  PermissionDenied: 'ending',
  UserPromptSubmit: 'prompt',
  Stop: 'turn-end',
  SubagentStop: 'turn-end',
  SessionEnd: 'session-end',
} as const;

/** Those in which a hook's "ask" is put to the user. A mode that is added later is not trusted to. */
const PROMPTING_MODES: unknown[] = ['default', 'acceptEdits', 'plan', 'auto'];

export const claudeCode: Host = {
  name: 'claude-code',
  title: 'Claude Code',
  events: EVENTS,
  timeoutUnit: 'seconds',
  defaultTimeoutSeconds: 50,
  rootVariable: 'CLAUDE_PROJECT_DIR',
  needsReason: false,
  // After a call, 2 only tells Claude.
  blocksAt: ['call', 'ending', 'prompt'],
  read(input) {
    const [kind, origin] = [kindIn(input, EVENTS), originIn(input)];
    if (kind === 'prompt') return { ...origin, kind, message: promptIn(input, origin, isTyped(input)) };
    if (kind === 'turn-end')
      return { ...origin, kind, message: replyIn(input, 'last_assistant_message', origin) };
    if (kind === 'session-end') return { ...origin, kind };
    const call = callIn(input, requireText(input, 'tool_use_id'));
    return kind === 'call'
      ? { ...origin, kind, call, cannotAsk: whyNoPrompt(input) }
      : { ...origin, kind, call, ending: endingOf(input, call) };
  },
  ask: (reason) => ({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: reason,
    },
  }),
  sample: ({ command, session, id, cwd }) => ({
    session_id: session,
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: id,
  }),
};

/** Another source is, for one, a wake-up that the model wrote for itself. */
function isTyped({ source = 'user' }: Input): boolean {
  return source === 'user' || source === 'sdk';
}

function whyNoPrompt({ permission_mode: mode }: Input): string | undefined {
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry } = process.env;
  if (attended === '0' || entry?.startsWith('sdk')) return 'Claude Code is running with nobody to ask';
  if (PROMPTING_MODES.includes(mode)) return undefined;
  return typeof mode === 'string'
    ? `Claude Code is in the mode ${mode}, which is meant not to ask`
    : 'Claude Code does not say whether it would ask';
}

function endingOf(input: Input, { tool, args }: Call): Ending {
  const { hook_event_name: event, tool_response: response } = input;
  if (event === 'PermissionDenied')
    return { outcome: 'FAILED', detail: { ran: false, error: excerpt(input.reason) }, hasRun: false };
  if (event === 'PostToolUseFailure')
    return input.is_interrupt === true
      ? { outcome: 'UNKNOWN', detail: { error: excerpt(input.error) }, hasRun: false }
      : failed(input.error);
  if (tool.startsWith('mcp__')) return succeeded(response);
  const { backgroundTaskId, status, interrupted } = isJsonObject(response) ? response : ({} as Input);
  // A command that outlasts its timeout is moved to the background unasked.
  if (
    args.run_in_background === true ||
    backgroundTaskId ||
    status === 'async_launched' ||
    tool === 'Monitor'
  )
    return launched();
  return interrupted === true
    ? { outcome: 'UNKNOWN', detail: { error: 'It was interrupted.' }, hasRun: true }
    : succeeded(response);
}
