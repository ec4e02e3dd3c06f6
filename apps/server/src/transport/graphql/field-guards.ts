import { isAmong, LIMITED_ROLES, type Readers } from '@docket/engine';
import { Refusal } from '@docket/events';
import {
  defaultFieldResolver,
  isListType,
  isNonNullType,
  isObjectType,
  type GraphQLField,
  type GraphQLSchema,
} from 'graphql';
import type { RequestContext } from './context';
import { readersOf } from './fields';

type Field = GraphQLField<unknown, RequestContext>;

/** Puts every field below the roots behind its row in the table. */
export function enforceFieldReaders(schema: GraphQLSchema): GraphQLSchema {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || roots.includes(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values<Field>(type.getFields())) {
      const readers = readersOf(type.name, field.name) ?? [];
      if (readers.length < LIMITED_ROLES.length) guard(field, readers);
    }
  }
  Object.values<Field>(schema.getSubscriptionType()?.getFields() ?? {}).forEach(followRoles);
  return schema;
}

/** A subscription outlasts a change of roles, so each item is shown to the reader as it is now. */
function followRoles(field: Field): void {
  const { resolve = defaultFieldResolver } = field;
  field.resolve = (source, args, context, info) => {
    const { caller } = context.sender;
    const principal = caller?.workspace.ledger.unsettledState.principals.get(caller.principal.id);
    if (caller && principal) context.sender.caller = { ...caller, principal };
    return resolve(source, args, context, info);
  };
}

/** A closed field is null, or an empty list. One that can be neither is refused. */
function guard(field: Field, readers: Readers): void {
  const { resolve = defaultFieldResolver, type } = field;
  field.resolve = (source, args, context, info) => {
    const { caller } = context.sender;
    if (caller && isAmong(caller.principal, readers)) return resolve(source, args, context, info);
    if (!isNonNullType(type)) return null;
    if (isListType(type.ofType)) return [];
    throw new Refusal(
      'FORBIDDEN',
      `This needs the role ${['OPERATOR', 'AUDITOR', ...readers].join(' or ')}.`,
    );
  };
}
