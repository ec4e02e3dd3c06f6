import { zonedTime } from '@docket/events';
import { getOwn, readNumber, setOwn } from '@docket/json';
import { GraphQLError, GraphQLScalarType, Kind, type ValueNode } from 'graphql';

function readLiteral(node: ValueNode, variables?: Readonly<Record<string, unknown>> | null): unknown {
  switch (node.kind) {
    case Kind.INT:
    case Kind.FLOAT:
      return readNumber(node.value);
    case Kind.NULL:
      return null;
    case Kind.LIST:
      return node.values.map((item) => readLiteral(item, variables) ?? null);
    case Kind.OBJECT: {
      const object: Record<string, unknown> = {};
      for (const { name, value } of node.fields) setOwn(object, name.value, readLiteral(value, variables));
      return object;
    }
    case Kind.VARIABLE:
      // Validation runs without variables, and takes undefined for a failure.
      return variables ? getOwn(variables, node.name.value) : null;
    case Kind.ENUM:
      throw new GraphQLError(`JSON has no bare word ${node.value}; put it in quotes.`, { nodes: node });
    default:
      return node.value;
  }
}

function scalar(name: string, parseValue: (value: unknown) => unknown): GraphQLScalarType {
  return new GraphQLScalarType({
    name,
    parseValue,
    parseLiteral: (node, variables) => parseValue(readLiteral(node, variables)),
  });
}

function wholeNumber(value: unknown): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  throw new GraphQLError('It must be a whole number from 0 to 2^53-1.');
}

function dateTime(value: unknown): string {
  const { data, error } = zonedTime.safeParse(value);
  if (error) throw new GraphQLError(`It ${error.issues[0]?.message}.`);
  return data;
}

export const SCALARS = {
  JSON: scalar('JSON', (value) => value),
  DateTime: scalar('DateTime', dateTime),
  Position: scalar('Position', wholeNumber),
  Count: scalar('Count', wholeNumber),
};
