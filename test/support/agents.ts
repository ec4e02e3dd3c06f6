// The hook and the MCP command, driven as their clients drive them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { eventually, type Api } from './api';
import { DOCKET } from './process';
import { atEnd, scratchFolder } from './stores';

export const FILESYSTEM_SERVER = [
  process.execPath,
  resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'),
];

let hookNotes: string | undefined;

export const environmentOf = ({ url, key }: Api) => ({
  XDG_STATE_HOME: (hookNotes ??= scratchFolder()),
  PATH: process.env.PATH!,
  DOCKET_URL: url,
  DOCKET_KEY: key!,
});

/** The command, with its input left open. */
export function startDocket(agent: Api, args: string[], env: object = {}) {
  const child = spawn(process.execPath, [DOCKET, ...args], { env: { ...environmentOf(agent), ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => undefined);
  atEnd(() => child.kill());
  return { child, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export function hookInput(fields: object = {}) {
  return {
    session_id: 'session-1',
    transcript_path: '/home/user/transcript.jsonl',
    cwd: '/home/user',
    permission_mode: 'default',
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
    tool_use_id: `toolu_${crypto.randomUUID()}`,
    ...fields,
  };
}

export function runHook(agent: Api, input: object | string, flags: string[] = []) {
  const { child, ended } = startDocket(agent, ['hook', 'claude-code', ...flags]);
  child.stdin.end(typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input));
  return ended;
}

export function mcpCommand(agent: Api, args: string[]) {
  return {
    command: process.execPath,
    args: [DOCKET, 'mcp', ...args],
    env: environmentOf(agent),
    stderr: 'ignore' as const,
  };
}

/** The official SDK's client for 2025-11-25. */
export async function connectMcp(agent: Api, args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  atEnd(() => client.close());
  await client.connect(new StdioClientTransport(mcpCommand(agent, args)));
  return client;
}

/** A client that writes whatever it is told to. */
export function rawMcp(agent: Api, args: string[]) {
  const started = startDocket(agent, ['mcp', ...args]);
  const received: any[] = [];
  createInterface(started.child.stdout).on('line', (line) => received.push(JSON.parse(line)));
  const send = (message: object | string) => {
    started.child.stdin.write(
      typeof message === 'string' || Buffer.isBuffer(message)
        ? message
        : JSON.stringify({ jsonrpc: '2.0', ...message }),
    );
    started.child.stdin.write('\n');
  };
  const answerTo = (id: unknown) =>
    eventually(() => {
      const answer = received.flat().find((each) => each.id === id);
      expect(answer).toBeDefined();
      return answer;
    });
  return { ...started, received, send, answerTo };
}

export const proposalsOf = (agent: Api, fields = 'tool args status code claimed outcome') =>
  agent.all('proposals(', fields);

/** The one proposal that waits. */
export const pendingOf = (agent: Api) =>
  eventually(async () => {
    const pending = await agent.all('proposals(where: { status: PENDING },', 'id');
    expect(pending).toHaveLength(1);
    return pending[0].id as string;
  });

export const setMode = (admin: Api, agent: string, mode: string) =>
  admin.ask(`mutation { setMode(principal: "${agent}", mode: ${mode}, reason: "test") { id } }`);

export const requireReview = (admin: Api, resource: string) =>
  admin.setPolicy({ tiers: [{ name: 'risky', match: [resource], review: 'always' }] });
