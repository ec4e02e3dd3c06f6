import { isInputObjectType, type GraphQLSchema } from 'graphql';

type Given<T> = { [Key in keyof T]: Exclude<T[Key], null> };

/** To GraphQL null and absent differ; to Docket's inputs they do not. */
export function withoutNulls<T extends object>(input: T): Given<T> {
  const given: Record<string, unknown> = {};
  for (const key in input) if (input[key] !== null) given[key] = input[key];
  return given as Given<T>;
}

/**
 * graphql-js lists an input type's fields for every value that it reads, and holds them in an object that V8 keeps as
 * a hash table. Listing a copy with a fixed shape is about twice as quick.
 */
export function withQuickInputs(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap()).filter(isInputObjectType)) {
    const fields = Object.fromEntries(Object.entries(type.getFields()));
    Object.setPrototypeOf(fields, null);
    type.getFields = () => fields;
  }
  return schema;
}
