import { Injectable } from '@nestjs/common';
import type { CommandBus, QueryBus } from '@nestjs/cqrs';
import { AbstractGraphQLDriver, type GqlModuleOptions } from '@nestjs/graphql';
import { readTypeDefs } from '@docket/contract';
import { Authenticator, Settings, type Jobs } from '@docket/engine';
import type { FastifyInstance } from 'fastify';
import type { GraphQLSchema } from 'graphql';
import { ErrorTranslator } from '../errors';
import { HeavyWork } from '../heavy-work';
import { Connections } from '../http/connections';
import { bindRootFields } from './bindings';
import { derivedFields } from './derived-fields';
import { Documents } from './documents';
import { enforceFieldReaders } from './field-guards';
import { withQuickInputs } from './inputs';
import { countLargeValues } from './large-values';
import { GraphqlRoute } from './route';
import { SCALARS } from './scalars';
import { Subscriptions } from './subscriptions';
import { serveWebSockets } from './websocket';

export function graphqlOptions(commands: CommandBus, queries: QueryBus, jobs: Jobs): GqlModuleOptions {
  return {
    typeDefs: readTypeDefs(),
    resolvers: { ...SCALARS, ...derivedFields(jobs) },
    transformSchema: (schema) =>
      withQuickInputs(countLargeValues(enforceFieldReaders(bindRootFields(schema, commands, queries)))),
  };
}

/** Nest's stock drivers bound neither their caches nor their answers by size, and send an answer as one string. */
@Injectable()
export class GraphqlDriver extends AbstractGraphQLDriver {
  private endSubscriptions = (): Promise<void> => Promise.resolve();

  constructor(
    private readonly connections: Connections,
    private readonly heavyWork: HeavyWork,
    private readonly authenticator: Authenticator,
    private readonly errors: ErrorTranslator,
    private readonly settings: Settings,
  ) {
    super();
  }

  start({ schema }: { schema: GraphQLSchema }): Promise<void> {
    const { connections, heavyWork, authenticator, errors } = this;
    const { limits } = this.settings;
    const fastify = this.httpAdapterHost.httpAdapter.getInstance<FastifyInstance>();
    const documents = new Documents(schema, heavyWork, limits);
    new GraphqlRoute(schema, documents, heavyWork, errors, limits).serve(fastify);
    const subscriptions = new Subscriptions(schema, documents, heavyWork, connections.budget, limits);
    const parts = { subscriptions, connections, authenticator, errors };
    this.endSubscriptions = serveWebSockets(fastify.server, parts, limits);
    return Promise.resolve();
  }

  stop(): Promise<void> {
    return this.endSubscriptions();
  }
}
