// A Docket for a real host to meet, and the settings that put the hook in that host.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { DocketClient } from '../../dist/libs/client/src/index.js';
import { HOSTS, hookCommand, TIMEOUT_MARGIN_SECONDS } from '../../dist/apps/cli/src/agents/hosts/index.js';
import { write } from './rig.mjs';

export const DOCKET = resolve('dist/apps/cli/src/main.js');

const mentions = (word) => `has(args.command) && args.command.contains("${word}")`;

/** A command's fate is decided by a word in it. */
export const MANIFEST = {
  principals: [{ id: 'coder', roles: ['AGENT'], mode: 'ENFORCE' }],
  grants: [
    { to: 'coder', access: ['CALL'], resource: 'tool:*' },
    {
      to: 'coder',
      effect: 'DENY',
      access: ['CALL'],
      resource: 'tool:*',
      when: mentions('forbidden'),
      message: 'Not that file.',
    },
  ],
  policy: {
    record: { messages: true, results: ['tool:*'] },
    tiers: [
      { name: 'asked', match: ['tool:*'], when: mentions('asked'), confirm: true },
      { name: 'reviewed', match: ['tool:*'], when: mentions('reviewed'), review: 'always' },
    ],
  },
};

const APPLY =
  'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "A trial") { keys { key } } }';
const RECORD = `{
  proposals(first: 100) { nodes { tool args code outcome result context session confirmation { approved } } }
  events(first: 100, where: { types: ["MessageRecorded"] }) { nodes { data content } }
}`;

export async function startDocket({ folder, home }) {
  const adminKey = randomUUID();
  const server = spawn(process.execPath, [DOCKET, 'serve', '--port', '0', '--data', join(folder, 'data')], {
    env: { DOCKET_ADMIN_KEY: adminKey },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(server, 'close');
  let url;
  for await (const line of createInterface(server.stdout))
    if ((url = /serving at (\S+)\/graphql/.exec(line)?.[1])) break;
  if (!url) throw new Error('Docket did not start.');
  server.stdout.resume();
  const admin = new DocketClient({ url, key: adminKey });
  const [{ key }] = (await admin.request(APPLY, { manifest: MANIFEST })).apply.keys;
  const keyFile = join(home, 'agent.key');
  write(keyFile, key);
  return {
    url,
    key,
    keyFile,
    server,
    stop: () => (server.kill('SIGKILL'), ended),
    async record() {
      const { proposals, events } = await admin.request(RECORD);
      const messages = events.nodes.map(({ data, content }) => `${data.role}: ${content.text}`);
      return { proposals: proposals.nodes, messages };
    },
  };
}

const SETTINGS = {
  'claude-code': ['.claude/settings.json', '.claude/settings.json'],
  codex: ['.codex/hooks.json', '.codex/hooks.json'],
  gemini: ['.gemini/settings.json', '.gemini/settings.json'],
  copilot: ['.copilot/hooks/docket.json', '.github/hooks/docket.json'],
};

/** `scope` is `home` or `project`. With `isBare`, the command is written as it is. */
export function installHook(name, place, scope, command, options = {}) {
  const host = HOSTS[name];
  const { seconds = host.defaultTimeoutSeconds + TIMEOUT_MARGIN_SECONDS, isBare } = options;
  const entries = Object.keys(host.events).map((event) => {
    const line = isBare ? command : hookCommand(host, event, command);
    const timeout = host.timeoutUnit === 'seconds' ? seconds : seconds * 1000;
    return name === 'copilot'
      ? [event, [{ type: 'command', bash: line, timeoutSec: timeout }]]
      : [event, [{ hooks: [{ type: 'command', command: line, timeout }] }]];
  });
  const path = join(place[scope], SETTINGS[name][scope === 'home' ? 0 : 1]);
  write(path, { ...(name === 'copilot' && { version: 1 }), hooks: Object.fromEntries(entries) });
}
