import { Injectable } from '@nestjs/common';
import { Refusals, Settings } from '@docket/engine';
import { Refusal, type Issue } from '@docket/events';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';

/** GraphQL's own messages repeat the input, which may run to megabytes. */
const MAX_MESSAGE_LENGTH = 2000;
const MAX_ISSUES = 20;

/** Gives the errors of GraphQL and HTTP one of the API's codes too. */
@Injectable()
export class ErrorTranslator {
  constructor(
    private readonly refusals: Refusals,
    private readonly settings: Settings,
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
    const refusal = isRequestError ? this.refusals.of(this.ofRequest(error)) : this.toRefusal(cause);
    return [{ message: shorten(refusal.message), locations, path, extensions: extensionsOf(refusal) }];
  }

  toRefusal(error: unknown): Refusal {
    return this.refusals.of(this.ofHttp(error) ?? error);
  }

  private ofHttp(error: unknown): Refusal | undefined {
    const { code, statusCode, message } = error as { code?: unknown; statusCode?: number; message: string };
    if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
      return new Refusal(
        'TOO_LARGE',
        `The request is over the limit of ${this.settings.limits.requestBytes} bytes.`,
      );
    }
    return statusCode !== undefined && statusCode < 500 ? new Refusal('BAD_INPUT', message) : undefined;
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

function extensionsOf({ code, issues }: Refusal): { code: string; issues?: Issue[] } {
  if (issues.length === 0) return { code };
  const shown = issues.slice(0, MAX_ISSUES).map(({ path, message }) => ({
    path: path.map((key) => (typeof key === 'string' ? shorten(key) : key)),
    message: shorten(message),
  }));
  return { code, issues: shown };
}

export function shorten(message: string): string {
  const half = MAX_MESSAGE_LENGTH / 2;
  return message.length <= MAX_MESSAGE_LENGTH
    ? message
    : `${message.slice(0, half)} ... ${message.slice(-half)}`;
}

const STATUS_BY_CODE: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

/** For a request that failed as a whole. An error in a field comes with the status 200. */
export function httpStatusOf(code: unknown): number {
  return STATUS_BY_CODE[String(code)] ?? 400;
}
