import { Refusal } from '@docket/events';
import {
  getDirectiveValues,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
} from 'graphql';
import { checkPermission, type Authenticator, type Permission } from '../core/authenticator';
import type { RequestContext } from './context';

type Field = GraphQLField<unknown, RequestContext>;
type Resolver = GraphQLFieldResolver<unknown, RequestContext>;

/** Mutations that may append nothing to the caller's ledger, so that no sequencer would check them again. */
const CHECKED_UP_FRONT = [
  'createWorkspace',
  'correctClock',
  'rebuildViews',
  'apply',
  'startReplay',
  'startExport',
  'startReport',
  'cancelJob',
  'erase',
];
/** No rate limit may hold up a halt. The last two are charged by their handler, unless they are urgent. */
const MAY_BE_URGENT = ['halt', 'heartbeat', 'reportFinding'];
const MAX_IDEMPOTENCY_KEY_LENGTH = 256;

export function permissionOf(
  schema: GraphQLSchema,
  field: Field | undefined,
  isMutation: boolean,
): Permission {
  const directive = schema.getDirective('allow');
  const values = directive && field?.astNode ? getDirectiveValues(directive, field.astNode) : undefined;
  if (!values) throw new Error(`The field ${field?.name} does not declare who may use it. Give it @allow.`);
  return { ...(values as Omit<Permission, 'isMutation'>), isMutation };
}

/** Puts each root field behind its `@allow`. A field without one stops the server from starting. */
export function enforcePermissions(schema: GraphQLSchema, authenticator: Authenticator): GraphQLSchema {
  for (const type of [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]) {
    const step = type === schema.getSubscriptionType() ? 'subscribe' : 'resolve';
    for (const field of Object.values<Field>(type?.getFields() ?? {})) {
      const permission = permissionOf(schema, field, type === schema.getMutationType());
      const resolver = field[step];
      if (!resolver) throw new Error(`The field ${field.name} has no resolver.`);
      field[step] = guard(field.name, resolver, permission, authenticator);
    }
  }
  return schema;
}

function guard(
  name: string,
  resolver: Resolver,
  permission: Permission,
  authenticator: Authenticator,
): Resolver {
  const mayPresume = permission.isMutation && !CHECKED_UP_FRONT.includes(name);
  return async (source, args, context, info) => {
    // Counted before any check, so that a refused field does not shift the ids of those after it.
    const ordinal = permission.isMutation ? context.mutations++ : 0;
    const presumed = mayPresume ? authenticator.presume(context.key, permission) : undefined;
    if (permission.isMutation) context.authenticated = undefined;
    const caller = presumed ?? (await (context.authenticated ??= authenticator.authenticate(context.key)));
    checkPermission(caller.principal, permission);
    if (!MAY_BE_URGENT.includes(name)) caller.workspace.rateLimiter.take(caller.principal.id);
    const retryId = permission.isMutation ? retryIdOf(context, ordinal) : undefined;
    context.caller = retryId === undefined ? caller : { ...caller, retryId };
    return resolver(source, args, context, info);
  };
}

function retryIdOf({ idempotencyKey }: RequestContext, ordinal: number): string | undefined {
  if (idempotencyKey === undefined) return undefined;
  if (idempotencyKey === '' || idempotencyKey.length > MAX_IDEMPOTENCY_KEY_LENGTH) {
    throw new Refusal('BAD_INPUT', `An Idempotency-Key has 1 to ${MAX_IDEMPOTENCY_KEY_LENGTH} characters.`);
  }
  return `${ordinal}:${idempotencyKey}`;
}
