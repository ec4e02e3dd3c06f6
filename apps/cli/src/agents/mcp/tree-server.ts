// An MCP server of our own, since the SDK's parser would round a large number before the gate could refuse it.
import { z } from 'zod';
import { version } from '../../version';
import { describeError } from '../calls';
import type { Client } from './client';
import { CALL, revisionOf, RPC, RpcError, toolResult, type Message } from './messages';
import { Order } from './order';
import type { Agent, Service } from './service';
import { TREE_TOOLS, type TreeAccess } from './tree-tools';
import { withUsersReason } from './confirm';
import { noteOfJoining, WaitingCalls } from './waiting-calls';

const STATELESS_REVISIONS: unknown[] = ['2026-07-28'];
const HANDSHAKE_REVISIONS: unknown[] = ['2025-11-25', '2025-06-18', '2024-11-05'];
const CAPABILITIES = { tools: {} };
const CACHING = { ttlMs: 3_600_000, cacheScope: 'public' };
const SERVER_INFO = { name: 'docket', version: version() };
const TOOLS = TREE_TOOLS.map(({ name, description, input, isReadOnly }) => ({
  name,
  description,
  inputSchema: z.toJSONSchema(input),
  annotations: { readOnlyHint: isReadOnly, openWorldHint: false },
}));

export class TreeServer implements Service {
  private end!: (status: number) => void;
  readonly ended = new Promise<number>((resolve) => (this.end = resolve));
  readonly calls: WaitingCalls;
  private readonly access: TreeAccess;

  constructor(
    { docket, session }: Agent,
    private readonly client: Client,
    timeoutMs: number | undefined,
  ) {
    this.calls = new WaitingCalls({ docket, client, order: new Order(), timeoutMs, actsOnApproval: true });
    this.access = {
      request: docket.request.bind(docket),
      tree: docket.tree.bind(docket),
      propose: (input, options) => session().propose(input, options).catch(withUsersReason),
    };
  }

  get isBusy(): boolean {
    return this.calls.size > 0;
  }

  async receive(request: Message): Promise<void> {
    const { client } = this;
    const { id, method, params, batch } = request;
    if (batch)
      return client.fail(
        undefined,
        new RpcError(RPC.invalidRequest, 'Send each message on a line of its own.'),
      );
    if (client.takes(request) || this.calls.cancel(request) || id === undefined || method === undefined)
      return;
    const requested = revisionOf(request);
    if (requested !== undefined && !STATELESS_REVISIONS.includes(requested)) {
      const data = { supported: STATELESS_REVISIONS, requested };
      return client.fail(id, new RpcError(RPC.unsupportedRevision, 'That revision is not supported.', data));
    }
    switch (method) {
      case 'initialize': {
        const protocolVersion =
          HANDSHAKE_REVISIONS.find((each) => each === params.protocolVersion) ?? HANDSHAKE_REVISIONS[0];
        return this.answer(request, { protocolVersion, capabilities: CAPABILITIES, serverInfo: SERVER_INFO });
      }
      case 'server/discover':
        return this.answer(
          request,
          { supportedVersions: STATELESS_REVISIONS, capabilities: CAPABILITIES },
          CACHING,
        );
      case 'ping':
        return this.answer(request, {});
      case 'tools/list':
        return this.answer(request, { tools: TOOLS }, CACHING);
      case CALL:
        return this.call(request);
      default:
        return client.fail(id, new RpcError(RPC.noMethod, `There is no method ${JSON.stringify(method)}.`));
    }
  }

  finish(): void {
    void this.calls.finish().then(() => this.end(0));
  }

  stop(reason: string): void {
    this.calls.stop(reason);
    this.finish();
  }

  private call(request: Message): Promise<void> {
    const { name, arguments: args } = request.params;
    const tool = TREE_TOOLS.find((each) => each.name === name);
    if (!tool)
      return this.client.fail(
        request.id,
        new RpcError(RPC.invalidParams, `There is no tool ${JSON.stringify(name)}.`),
      );
    return this.calls.start(
      request,
      async (call, options) => {
        await call.turn.wait(call.signal);
        const text = JSON.stringify(await tool.run(this.access, args ?? {}, options));
        await call.latestRequest();
        const { latest, earlier } = call.release();
        const content = [{ type: 'text', text }];
        for (const each of earlier)
          await this.answer(each, { content: [...content, noteOfJoining], isError: false });
        if (latest) await this.answer(latest, { content, isError: false });
      },
      (each, error) => this.answer(each, toolResult(describeError(error), true)),
    );
  }

  private answer(request: Message, result: object, whenStateless: object = {}): Promise<void> {
    return this.client.answer(
      request,
      revisionOf(request) === undefined
        ? result
        : { ...result, ...whenStateless, _meta: { 'io.modelcontextprotocol/serverInfo': SERVER_INFO } },
    );
  }
}
