import type { Reason } from '../../contract/src/types.generated';

/** What is wrong with one part of an input. `path` holds the keys and indexes that lead to it. */
export interface Issue {
  path: (string | number)[];
  message: string;
}

/** What to give `requestChange`, to ask for approval. A refused `apply` has no `arguments`: give its manifest. */
export interface ChangeToRequest {
  command: string;
  arguments?: Record<string, unknown>;
}

/** A refusal, with the API's code. No answer, or one that makes no sense, is UNAVAILABLE. */
export class DocketError extends Error {
  override name = 'DocketError';
  /** Why a proposal was denied, in parts. Empty for any other error. */
  readonly reasons: Reason[] = [];

  constructor(
    readonly code: string,
    message: string,
    /** The places in the input that the message names. */
    readonly issues: Issue[] = [],
    /** Set if change control refused it, since it needs several people. */
    readonly request?: ChangeToRequest,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is DocketError {
  return error instanceof DocketError && codes.includes(error.code);
}

/** Whether the same request might succeed if it is sent again. */
export function isPassing(error: unknown): boolean {
  return hasCode(error, 'UNAVAILABLE', 'RATE_LIMITED');
}

export function misfit(what: string): DocketError {
  return new DocketError('UNAVAILABLE', `The answer to ${what} does not fit the request.`);
}

/** For what the harness's own function threw. */
export function failureOf(code: string, consequence: string, cause: unknown): DocketError {
  return Object.assign(new DocketError(code, within(consequence, cause).message), { cause });
}

/** Says what was being done, and keeps the code. */
export function within(context: string, error: unknown): Error {
  const message = `${context}: ${error instanceof Error ? error.message : String(error)}`;
  const wrapped =
    error instanceof DocketError ? new DocketError(error.code, message, error.issues) : new Error(message);
  return Object.assign(wrapped, { cause: error });
}
