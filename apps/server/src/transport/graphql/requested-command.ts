import { badInputAt } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import {
  coerceInputValue,
  getNullableType,
  GraphQLInputObjectType,
  isInputObjectType,
  type GraphQLSchema,
} from 'graphql';

interface Request {
  command?: string | null;
  arguments?: Json;
  reason?: string;
}

/** Holds a request's `arguments` to the types of the mutation that it names, as if that had been sent. */
export function withCheckedCommand(schema: GraphQLSchema, request: Request): Request {
  const { command, arguments: sent, reason = '' } = request;
  const fields = schema.getMutationType()?.getFields() ?? {};
  const field = typeof command === 'string' && Object.hasOwn(fields, command) ? fields[command] : undefined;
  // The engine says which names there are.
  if (!field) return request;
  const given = sent ?? {};
  if (!isJsonObject(given))
    throw badInputAt(['arguments'], `must be an object with the arguments of ${command}`);

  const values = { ...given };
  for (const { name, type } of field.args) {
    const [inner, value] = [getNullableType(type), values[name]];
    if (name === 'reason') values.reason = reason;
    if (isInputObjectType(inner) && 'reason' in inner.getFields() && isJsonObject(value))
      values[name] = { ...value, reason };
  }
  const type = new GraphQLInputObjectType({
    name: field.name,
    fields: Object.fromEntries(
      field.args.map(({ name, type, defaultValue }) => [name, { type, defaultValue }]),
    ),
  });
  const checked = coerceInputValue(values, type, (path, _, { message }) => {
    throw badInputAt(['arguments', ...path], message);
  });
  return { ...request, arguments: checked as Json };
}
