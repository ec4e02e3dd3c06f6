// An MCP server of our own, since the SDK's parser would round a large number before the gate could refuse it.
import { z } from 'zod';
import { version } from '../../version';
import { describeError, onStopSignal } from '../calls';
import type { ClientSide } from './client-side';
import { CALL, revisionOf, RPC, RpcError, sendError, sendResult, toolResult, type Message } from './messages';
import { TREE_TOOLS, type TreeAccess } from './tree-tools';

const STATELESS_REVISIONS: unknown[] = ['2026-07-28'];
const HANDSHAKE_REVISIONS: unknown[] = ['2025-11-25', '2025-06-18', '2024-11-05'];
const UNSUPPORTED_REVISION = -32022;
const CAPABILITIES = { tools: {} };
const CACHING = { ttlMs: 3_600_000, cacheScope: 'public' };

export async function serveTrees(docket: TreeAccess, client: ClientSide): Promise<void> {
  const serverInfo = { name: 'docket', version: version() };
  const tools = TREE_TOOLS.map(({ name, description, input, isReadOnly }) => ({
    name,
    description,
    inputSchema: z.toJSONSchema(input),
    annotations: { readOnlyHint: isReadOnly, openWorldHint: false },
  }));

  const answer = (request: Message, result: object, whenStateless: object = {}): Promise<void> =>
    sendResult(
      request,
      revisionOf(request) === undefined
        ? result
        : { ...result, ...whenStateless, _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo } },
    );

  const call = (request: Message): Promise<void> => {
    const { name, arguments: args } = request.params;
    const tool = TREE_TOOLS.find((each) => each.name === name);
    if (!tool)
      return sendError(
        request.id,
        new RpcError(RPC.invalidParams, `There is no tool ${JSON.stringify(name)}.`),
      );
    return client.start(
      request,
      async (options) =>
        answer(request, toolResult(JSON.stringify(await tool.run(docket, args ?? {}, options)), false)),
      (error) => answer(request, toolResult(describeError(error), true)),
    );
  };

  onStopSignal((signal) => client.stop(`Docket's MCP server was stopped by ${signal}.`));
  await client.listen((request) => {
    const { id, method, params, isBatch } = request;
    if (isBatch)
      return sendError(
        undefined,
        new RpcError(RPC.invalidRequest, 'Send each message on a line of its own.'),
      );
    if (id === undefined || method === undefined) return undefined;
    const requested = revisionOf(request);
    if (requested !== undefined && !STATELESS_REVISIONS.includes(requested)) {
      const data = { supported: STATELESS_REVISIONS, requested };
      return sendError(id, new RpcError(UNSUPPORTED_REVISION, 'That revision is not supported.', data));
    }
    switch (method) {
      case 'initialize': {
        const protocolVersion =
          HANDSHAKE_REVISIONS.find((each) => each === params.protocolVersion) ?? HANDSHAKE_REVISIONS[0];
        return answer(request, { protocolVersion, capabilities: CAPABILITIES, serverInfo });
      }
      case 'server/discover':
        return answer(
          request,
          { supportedVersions: STATELESS_REVISIONS, capabilities: CAPABILITIES },
          CACHING,
        );
      case 'ping':
        return answer(request, {});
      case 'tools/list':
        return answer(request, { tools }, CACHING);
      case CALL:
        return call(request);
      default:
        return sendError(id, new RpcError(RPC.noMethod, `There is no method ${JSON.stringify(method)}.`));
    }
  });
}
