import type { Command } from 'commander';
import { claudeCodeHook, DEFAULT_HOOK_TIMEOUT } from '../agents/hook';
import type { McpFlags } from '../commands/mcp';

export function addAgentCommands(program: Command): void {
  program
    .command('mcp [command...]')
    .usage('[options] [-- command...]')
    .description("Gate a stdio MCP server's tool calls; with no command, serve tools to read and patch trees")
    .option('--prefix <text>', "put this before each tool's name in proposals")
    .option('--timeout <seconds>', 'withdraw a call that is not decided by then (default: wait)')
    .action(async (command: string[], flags: McpFlags) =>
      (await import('../commands/mcp.js')).mcp(command, flags),
    );

  // main.ts takes a shorter way to the same function.
  program
    .command('hook')
    .description("Gate an agent's tool calls from its own hooks")
    .command('claude-code')
    .description("Handle one of Claude Code's events from standard input; exit status 2 blocks the call")
    .option('--timeout <seconds>', 'block a call that is not decided by then', DEFAULT_HOOK_TIMEOUT)
    .action(({ timeout }: { timeout: string }) => claudeCodeHook([`--timeout=${timeout}`]));
}
