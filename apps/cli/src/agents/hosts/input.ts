// Reads the fields that hosts have in common.
import { decodeJson, getOwn, isJsonObject, parseStrictJson } from '@docket/json';
import { UsageError } from '../../failure';
import { describeError, excerpt } from '../calls';
import type { Call, Ending, Input, Message, Origin } from './host';

export function badInput(problem: string): UsageError {
  return new UsageError(`The hook's input ${problem}.`);
}

export function parseInput(bytes: Buffer): Input {
  let input: unknown;
  try {
    input = parseStrictJson(decodeJson(bytes));
  } catch (error) {
    throw badInput(`is not valid JSON: ${describeError(error)}`);
  }
  if (!isJsonObject(input)) throw badInput('is not a JSON object');
  return input;
}

export function kindIn<Kind>({ hook_event_name: name }: Input, events: Readonly<Record<string, Kind>>): Kind {
  const kind = typeof name === 'string' ? getOwn(events, name) : undefined;
  if (kind === undefined)
    throw badInput(`needs a hook_event_name that is one of ${Object.keys(events).join(', ')}`);
  return kind;
}

/** The first of these fields that is there and not empty. */
export function textIn(input: Input, ...fields: string[]): string | undefined {
  const field = fields.find((each) => (input[each] ?? '') !== '');
  if (field === undefined) return undefined;
  if (typeof input[field] !== 'string') throw badInput(`needs a ${field} that is a string`);
  return input[field];
}

export function requireText(input: Input, ...fields: string[]): string {
  const text = textIn(input, ...fields);
  if (text === undefined) throw badInput(`needs a ${fields.join(' or ')}`);
  return text;
}

export function originIn(input: Input): Origin {
  return {
    session: textIn(input, 'session_id'),
    cwd: textIn(input, 'cwd'),
    turn: textIn(input, 'prompt_id', 'turn_id'),
    subagent: textIn(input, 'agent_id'),
  };
}

export function callIn(input: Input, id?: string): Call {
  const tool = requireText(input, 'tool_name');
  if (!isJsonObject(input.tool_input)) throw badInput('needs a tool_input that is an object');
  return { tool, args: input.tool_input, id };
}

/** Hosts also submit prompts of their own, such as a background command's report, in tags like these. */
const NOTICE = /^\s*<[a-z]+[_-](notification|reminder|message)[\s>]/;

/** What a model or a tool wrote must not pass for the user's word, and a subagent's task is a model's. */
export function promptIn(input: Input, { subagent }: Origin, isTyped = true): Message {
  const { prompt: text } = input;
  if (typeof text !== 'string') throw badInput('needs a prompt');
  return { role: isTyped && subagent === undefined && !NOTICE.test(text) ? 'USER' : 'SYSTEM', text };
}

export function replyIn(input: Input, field: string, { subagent }: Origin): Message | undefined {
  return subagent === undefined ? { role: 'ASSISTANT', text: textIn(input, field) ?? '' } : undefined;
}

export function succeeded(result: unknown): Ending {
  return { outcome: 'SUCCEEDED', result, hasRun: true };
}

export function failed(error: unknown): Ending {
  return { outcome: 'FAILED', detail: { error: excerpt(error) }, hasRun: true };
}

export function exited(code: number, result: unknown): Ending {
  return code === 0 ? succeeded(result) : failed(`Exit code ${code}`);
}

/** It may yet fail, and no event will say so. */
export function launched(): Ending {
  return { outcome: 'UNKNOWN', detail: { background: true }, hasRun: true };
}
