// What the hook must know of a coding agent, and the one shape into which each host's events are read.
import type { Outcome } from '@docket/client';

export const HOST_NAMES = ['claude-code', 'codex', 'gemini', 'copilot'] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** `call` comes before a tool runs, and `ending` after. */
export type EventKind = 'call' | 'ending' | 'prompt' | 'turn-end' | 'session-end';

export type Input = Record<string, unknown>;

export interface Origin {
  session?: string;
  cwd?: string;
  /** The host's id for the user's prompt and all that follows from it. */
  turn?: string;
  subagent?: string;
  /** When the host raised the event. Where calls have no id, it tells two alike apart. */
  time?: string;
}

export interface Call {
  tool: string;
  args: Input;
  id?: string;
}

export interface Ending {
  outcome: Outcome;
  detail?: Input;
  result?: unknown;
  /** Whether the tool is known to have started, and so to have passed any prompt of the host's. */
  hasRun: boolean;
}

export interface Message {
  role: 'USER' | 'ASSISTANT' | 'SYSTEM';
  text: string;
}

export type HookEvent = Origin &
  (
    | { kind: 'call'; call: Call; cannotAsk: string | undefined }
    | { kind: 'ending'; call: Call; ending: Ending }
    | { kind: 'prompt' | 'turn-end' | 'session-end'; message?: Message }
  );

export type EventOf<Kind extends EventKind> = HookEvent & { kind: Kind };

export interface Host {
  name: HostName;
  title: string;
  /** The events to put the hook on, by the names in the host's settings. */
  events: Readonly<Record<string, EventKind>>;
  /** Of the timeout in its settings. */
  timeoutUnit: 'seconds' | 'milliseconds';
  /** The hook's own, which must pass first: every host runs the call when its timeout does. */
  defaultTimeoutSeconds: number;
  /** The variable in which it names the project's folder. */
  rootVariable?: string;
  /** Whether exit status 2 blocks a call only together with some output. */
  needsReason: boolean;
  /** The events at which a failure ends in status 2. At the others that would hide a result, or start a new turn. */
  blocksAt: readonly EventKind[];
  /** Throws if the input is not an event of this host. */
  read(input: Input): HookEvent;
  /** Standard output for a blocked call, if it does not read standard error. */
  deny?(reason: string): object;
  /** Standard output that has it ask the user. */
  ask?(reason: string): object;
  /** The input for a call of its shell tool. */
  sample(call: { command: string; session: string; id: string; cwd: string }): Input;
}
