import { Refusal, UnreadableEventError } from '@docket/events';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import type { Limits } from '../core/limits';
import type { Log } from '../core/log';
import { mask } from '../core/mask';

/** GraphQL's own messages repeat the input, which may run to megabytes. */
const MAX_MESSAGE_LENGTH = 2000;

/** Gives every error one of the API's codes. What is not understood is UNAVAILABLE: the outcome is unknown. */
export class ErrorTranslator {
  constructor(
    private readonly log: Log,
    private readonly limits: Limits,
    private readonly adminKey?: string,
  ) {}

  format(error: unknown): GraphQLFormattedError[] {
    const cause: unknown = error instanceof GraphQLError ? (error.originalError ?? error) : error;
    const { code, errors } = cause as { code?: unknown; errors?: unknown };
    if (typeof code === 'string' && code.startsWith('MER_ERR_') && Array.isArray(errors)) {
      return errors.flatMap((each: unknown) => this.format(asRequestError(each)));
    }
    const { locations, path } = error instanceof GraphQLError ? error : ({} as Partial<GraphQLError>);
    // An error with no path arose before any resolver ran.
    const isRequestError = error instanceof GraphQLError && !path && cause instanceof GraphQLError;
    const refusal = isRequestError ? this.masked(this.ofRequest(error)) : this.toRefusal(cause);
    return [{ message: shorten(refusal.message), locations, path, extensions: { code: refusal.code } }];
  }

  toRefusal(error: unknown): Refusal {
    return this.masked(this.ofError(error));
  }

  /** A message may repeat the input, and goes on into a model's context or a job's outcome. */
  private masked(refusal: Refusal): Refusal {
    const message = mask(refusal.message, this.adminKey);
    return message === refusal.message ? refusal : new Refusal(refusal.code, message);
  }

  private ofError(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof UnreadableEventError)
      return new Refusal('UNAVAILABLE', `The ledger is damaged: ${error.message}.`);
    const { code, statusCode, message } = error as { code?: unknown; statusCode?: number; message: string };
    if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
      return new Refusal('TOO_LARGE', `The request is over the limit of ${this.limits.requestBytes} bytes.`);
    }
    if (statusCode !== undefined && statusCode < 500) return new Refusal('BAD_INPUT', message);
    this.log.defect(error);
    return new Refusal('UNAVAILABLE', 'The server failed, so the outcome is unknown. Its log has the cause.');
  }

  private ofRequest({ message }: GraphQLError): Refusal {
    if (message.startsWith('Maximum call stack') || message.startsWith('Maximum introspection depth')) {
      return new Refusal('TOO_LARGE', 'The query is nested past the depth limit.');
    }
    if (message.startsWith('Validation aborted')) {
      return new Refusal('TOO_LARGE', 'The query is past the limit on the work of validating it.');
    }
    return new Refusal(/contains more th.. \d+ tokens/.test(message) ? 'TOO_LARGE' : 'BAD_INPUT', message);
  }
}

function asRequestError(error: unknown): GraphQLError {
  const { message, nodes, source, positions } = error as GraphQLError;
  return new GraphQLError(message, { nodes, source, positions });
}

function shorten(message: string): string {
  const half = MAX_MESSAGE_LENGTH / 2;
  return message.length <= MAX_MESSAGE_LENGTH
    ? message
    : `${message.slice(0, half)} ... ${message.slice(-half)}`;
}

const STATUS_BY_CODE: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

/** For a request that failed as a whole. An error in a field comes with the status 200. */
export function httpStatusOf(code: unknown): number {
  return STATUS_BY_CODE[String(code)] ?? 400;
}
