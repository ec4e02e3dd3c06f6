import { isInputObjectType, type GraphQLSchema } from 'graphql';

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
