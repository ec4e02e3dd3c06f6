import { Injectable } from '@nestjs/common';
import { Refusals } from '@docket/engine';
import { Refusal, type Issue } from '@docket/events';
import type { FastifyReply } from 'fastify';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';

/** GraphQL's own messages repeat the input, which may run to megabytes. */
const MAX_MESSAGE_LENGTH = 2000;
const MAX_ISSUES = 20;

/** All that is wrong with a query, or with its variables. */
export class InvalidDocument extends Error {
  constructor(readonly errors: readonly GraphQLError[]) {
    super('The document is not valid.');
  }
}

/** Gives the errors of GraphQL and HTTP one of the API's codes too. */
@Injectable()
export class ErrorTranslator {
  constructor(private readonly refusals: Refusals) {}

  format(error: unknown): GraphQLFormattedError[] {
    const cause: unknown = error instanceof GraphQLError ? (error.originalError ?? error) : error;
    if (cause instanceof InvalidDocument) return cause.errors.flatMap((each) => this.format(each));
    const { locations, path } = error instanceof GraphQLError ? error : ({} as Partial<GraphQLError>);
    // An error with no path arose before any resolver ran.
    const isRequestError = error instanceof GraphQLError && !path && cause instanceof GraphQLError;
    const refusal = isRequestError ? this.refusals.of(this.ofRequest(error)) : this.toRefusal(cause);
    return [{ message: shorten(refusal.message), locations, path, extensions: extensionsOf(refusal) }];
  }

  /** For a request that failed as a whole, on any route but those under /v1. */
  send(error: unknown, reply: FastifyReply): void {
    const errors = this.format(error);
    void reply.code(httpStatusOf(errors[0]?.extensions?.code)).send({ data: null, errors });
  }

  toRefusal(error: unknown): Refusal {
    return this.refusals.of(this.ofHttp(error) ?? error);
  }

  private ofHttp(error: unknown): Refusal | undefined {
    const { statusCode, message } = error as { statusCode?: number; message: string };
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

function extensionsOf({ code, issues, ownStanding, request }: Refusal): {
  code: string;
  issues?: Issue[];
  ownStanding?: string;
  request?: Refusal['request'];
} {
  if (request) return { code, request };
  if (ownStanding) return { code, ownStanding };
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
