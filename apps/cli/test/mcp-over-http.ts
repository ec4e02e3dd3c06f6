// Servers on the official SDKs in the test's own process, and the proxy as a server, all on loopback.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import * as client2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import * as server2 from '@modelcontextprotocol/server';
import { startDocket } from '@test/agents';
import { eventually, type Api } from '@test/api';
import { atEnd } from '@test/stores';
import { z } from 'zod';

const INFO = { name: 'test', version: '1' };
export const said = (text: string) => ({ content: [{ type: 'text' as const, text }] });
export const toolError = (text: string) => ({ isError: true, ...said(expect.stringContaining(text)) });

export async function listen(handle: RequestListener) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  atEnd(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, close };
}

/** `pay` and `wipe` note that they ran, and `ask` puts a question of the server's own. */
export async function startUpstream(major: 1 | 2) {
  const ran: string[] = [];
  const requests: { method?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const to = z.string().meta({ 'x-mcp-header': 'To' });
  const form = { type: 'object' as const, properties: { confirm: { type: 'boolean' as const } } };
  const question = { message: 'Docket asks you to confirm.', requestedSchema: form };
  const equip = (server: any) => {
    for (const name of ['pay', 'wipe'])
      server.registerTool(name, { inputSchema: z.object({ to }) }, (args: any) => {
        ran.push(`${name} ${args.to}`);
        return said(`Done: ${args.to}`);
      });
    server.registerTool('ask', {}, async (context: any) => {
      const answer =
        major === 1
          ? await server.server.elicitInput(question, { relatedRequestId: context.requestId })
          : context.mcpReq.inputResponses?.docket;
      const inputRequests = { docket: server2.inputRequired.elicit(question) };
      return answer ? said(answer.action) : server2.inputRequired({ inputRequests });
    });
    server.registerResource('secret', 'test://secret', {}, () => ({
      contents: [{ uri: 'test://secret', text: 'kept' }],
    }));
    return server;
  };

  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  const handler = server2.createMcpHandler(() => equip(new server2.McpServer(INFO)));
  const { url } = await listen(async (request, response) => {
    const { method, headers } = request;
    const body = await text(request);
    requests.push({ method, headers, body });
    if (major === 2) {
      const init = { method, headers: headers as any, body: body || undefined };
      const answer = await handler.fetch(new Request(url, init));
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      for await (const chunk of (answer.body as any) ?? []) response.write(chunk);
      return void response.end();
    }
    let transport = sessions.get(headers['mcp-session-id']);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (id) => void sessions.set(id, transport!),
      });
      await equip(new McpServer(INFO)).connect(transport);
    }
    await transport.handleRequest(request, response, body ? JSON.parse(body) : undefined);
  });
  atEnd(() => Promise.all([handler.close(), ...[...sessions.values()].map((each) => each.close())]));
  return { url, ran, requests };
}

/** The proxy has no key of its own. */
export async function serveProxy(admin: Api, args: string[], env: object = {}) {
  const { name } = await admin.ask('{ workspace { name } }');
  const started = startDocket(admin.withKey(''), ['mcp', '--listen', '0', '--workspace', name, ...args], env);
  let log = '';
  started.child.stderr.on('data', (more) => (log += more));
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(log)![0]);
  return { ...started, url };
}

export interface Connecting {
  /** Answers an elicitation. Without it, the client has no such ability. */
  onElicit?: (params: any, signal: AbortSignal) => any;
  headers?: object;
}

/** 1 is the 1.x SDK, under 2025-11-25. 2 is the 2.x SDK, under 2026-07-28 unless `mode` says otherwise. */
export async function connectHttp(
  major: 1 | 2,
  url: string,
  { key }: Api,
  { onElicit, headers }: Connecting = {},
  mode: any = { pin: '2026-07-28' },
) {
  const capabilities = onElicit ? { elicitation: { form: {} } } : {};
  const options = { requestInit: { headers: { authorization: `Bearer ${key}`, ...headers } } };
  const client: any =
    major === 1
      ? new Client(INFO, { capabilities })
      : new client2.Client(INFO, { capabilities, versionNegotiation: { mode } });
  if (onElicit)
    client.setRequestHandler(
      major === 1 ? ElicitRequestSchema : 'elicitation/create',
      (request: any, more: any) => onElicit(request.params, (more.mcpReq ?? more).signal),
    );
  const Transport = major === 1 ? StreamableHTTPClientTransport : client2.StreamableHTTPClientTransport;
  const transport = new Transport(new URL(url), options);
  atEnd(() => client.close());
  await client.connect(transport);
  const call = (name: string, to?: string, options?: object) =>
    client.callTool({ name, arguments: { to } }, ...(major === 1 ? [undefined, options] : [options]));
  const tools = async () => (await client.listTools()).tools.map(({ name }: any) => name);
  return { client, transport, call, tools };
}
