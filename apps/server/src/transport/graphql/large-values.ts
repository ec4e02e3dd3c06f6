import { memoryOf } from '@docket/engine';
import {
  defaultFieldResolver,
  getNamedType,
  isObjectType,
  type GraphQLField,
  type GraphQLSchema,
} from 'graphql';
import type { RequestContext } from './context';

const LARGE_BYTES = 16 * 1024;

/**
 * Counts each large JSON value as it joins a result. Pages and trees were counted when they were loaded, and have
 * waited for room then. This catches the rest, such as the arguments of an old call in the result of its claim.
 */
export function countLargeValues(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const field of Object.values<GraphQLField<unknown, RequestContext>>(type.getFields())) {
      if (getNamedType(field.type).name !== 'JSON') continue;
      const { resolve = defaultFieldResolver } = field;
      field.resolve = (source, args, context, info) => {
        const value = resolve(source, args, context, info);
        return value instanceof Promise
          ? value.then((each) => counted(each, context))
          : counted(value, context);
      };
    }
  }
  return schema;
}

/** It cannot wait for room, since the value would be held meanwhile. */
function counted(value: unknown, { sender: { memory }, largeValues }: RequestContext): unknown {
  if (!memory || !largeValues || largeValues.seen?.has(value)) return value;
  if (memory.tooLarge) throw memory.tooLarge;
  const bytes = memoryOf(value);
  if (bytes <= LARGE_BYTES) return value;
  if (!memory.tryGrow(largeValues.bytes + bytes - memory.bytes)) throw memory.noRoom();
  largeValues.bytes += bytes;
  (largeValues.seen ??= new Set()).add(value);
  return value;
}
