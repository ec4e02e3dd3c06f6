import { connectAgent, readTimeoutMs } from '../agents/calls';
import { ClientSide } from '../agents/mcp/client-side';
import { runProxy } from '../agents/mcp/proxy';
import { inOneSession } from '../agents/mcp/session';
import { UsageError } from '../failure';

export interface McpFlags {
  prefix?: string;
  timeout?: string;
}

export async function mcp(command: string[], { prefix, timeout }: McpFlags): Promise<void> {
  const client = new ClientSide(timeout === undefined ? undefined : readTimeoutMs(timeout));
  if (command.length > 0) {
    process.exitCode = await inOneSession(connectAgent(), (session) =>
      runProxy(session, client, command, prefix ?? ''),
    );
    return;
  }
  if (prefix !== undefined)
    throw new UsageError("--prefix is for another server's tools, so it needs -- COMMAND.");
  const { serveTrees } = await import('../agents/mcp/tree-server.js');
  const docket = connectAgent();
  await inOneSession(docket, (session) =>
    serveTrees(
      {
        request: docket.request.bind(docket),
        tree: docket.tree.bind(docket),
        propose: (input, options) => session().propose(input, options),
      },
      client,
    ),
  );
}
