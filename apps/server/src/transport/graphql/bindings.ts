import type { CommandBus, QueryBus } from '@nestjs/cqrs';
import { DECLARED, type Declaration, type Declared } from '@docket/engine';
import type { GraphQLField, GraphQLSchema } from 'graphql';
import type { RequestContext } from './context';
import { withCheckedCommand } from './requested-command';

type Field = GraphQLField<unknown, RequestContext>;

export function declaredAs(kind: Declaration['kind'], name: string): Declared {
  const found = DECLARED.find(({ declaration }) => declaration.kind === kind && declaration.name === name);
  if (!found) throw new Error(`The field ${name} has no ${kind} of that name declared in libs/engine.`);
  return found;
}

/** Has each root field put the message of its name on the bus. One with no declaration stops the server from starting. */
export function bindRootFields(
  schema: GraphQLSchema,
  commands: CommandBus,
  queries: QueryBus,
): GraphQLSchema {
  const roots = [
    ['command', schema.getMutationType(), commands],
    ['query', schema.getQueryType(), queries],
    ['subscription', schema.getSubscriptionType(), queries],
  ] as const;
  for (const [kind, type, bus] of roots) {
    for (const field of Object.values<Field>(type?.getFields() ?? {})) {
      const Message = declaredAs(kind, field.name);
      const send: Field['resolve'] = (_, args, { sender, sent }, { path }) => {
        sent?.push(String(path.key));
        return (bus as QueryBus).execute(
          new Message(
            sender,
            (field.name === 'requestChange' ? withCheckedCommand(schema, args as object) : args) as never,
          ),
        );
      };
      field.resolve = kind === 'subscription' ? (item) => item : send;
      if (kind === 'subscription') field.subscribe = send;
    }
  }
  return schema;
}
