import { decodeJson, isJsonObject, parseStrictJson, type JsonObject } from '@docket/json';
import { UsageError } from '../failure';
import { describeError } from './calls';

const CALL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionDenied'] as const;
const MESSAGE_EVENTS = ['UserPromptSubmit', 'Stop'] as const;

export interface CallEvent {
  event: (typeof CALL_EVENTS)[number];
  session: string | undefined;
  tool: string;
  args: JsonObject;
  id: string;
  all: JsonObject;
}

export interface MessageEvent {
  event: (typeof MESSAGE_EVENTS)[number];
  all: JsonObject;
}

export function badInput(problem: string): UsageError {
  return new UsageError(`The hook's input ${problem}.`);
}

export function readInput(bytes: Buffer): CallEvent | MessageEvent {
  let all: unknown;
  try {
    all = parseStrictJson(decodeJson(bytes));
  } catch (error) {
    throw badInput(`is not valid JSON: ${describeError(error)}`);
  }
  if (!isJsonObject(all)) throw badInput('is not a JSON object');
  const {
    hook_event_name: name,
    session_id: session,
    tool_name: tool,
    tool_input: args,
    tool_use_id: id,
  } = all;
  const event = [...CALL_EVENTS, ...MESSAGE_EVENTS].find((known) => known === name);
  if (!event)
    throw badInput(
      `needs a hook_event_name that is one of ${[...CALL_EVENTS, ...MESSAGE_EVENTS].join(', ')}`,
    );
  if (event === 'UserPromptSubmit' || event === 'Stop') return { event, all };
  if (session !== undefined && typeof session !== 'string')
    throw badInput('needs a session_id that is a string');
  if (typeof tool !== 'string' || tool === '') throw badInput('needs a tool_name');
  if (!isJsonObject(args)) throw badInput('needs a tool_input that is an object');
  if (typeof id !== 'string' || id === '') throw badInput('needs a tool_use_id');
  return { event, session, tool, args, id, all };
}
