// Runs a real coding agent against a scripted model, in a scratch project with a scratch home and only loopback.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startModel } from './model.mjs';

const KEY = 'made-up-key';
const LIMIT_MS = 120_000;

/** How each host is started. `unattended` are the flags with which it runs every tool unasked. */
const LAUNCH = {
  'claude-code': ({ home, project }, url) => ({
    program: 'claude/node_modules/.bin/claude',
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
    files: {
      [join(home, '.claude.json')]: {
        hasCompletedOnboarding: true,
        bypassPermissionsModeAccepted: true,
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
    },
    headless: (prompt) => ['-p', prompt],
    interactive: (prompt) => [prompt],
    unattended: ['--permission-mode', 'bypassPermissions'],
  }),
  codex: ({ home, project }, url, { trustsHooks = true }) => {
    const trust = trustsHooks ? ['--dangerously-bypass-hook-trust'] : [];
    return {
      program: 'codex/node_modules/.bin/codex',
      env: { SCRIPTED_KEY: KEY },
      files: {
        [join(home, '.codex/config.toml')]: `model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
[projects."${project}"]
trust_level = "trusted"
`,
      },
      headless: (prompt) => ['exec', ...trust, prompt],
      interactive: (prompt) => [...trust, prompt],
      unattended: ['--sandbox', 'danger-full-access'],
    };
  },
  gemini: ({ home, project }, url) => ({
    program: 'gemini/node_modules/.bin/gemini',
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: KEY,
      GEMINI_MODEL: 'gemini-2.5-pro',
    },
    files: {
      [join(home, '.gemini/settings.json')]: {
        ...settingsIn(join(home, '.gemini/settings.json')),
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
      [join(home, '.gemini/trustedFolders.json')]: { [project]: 'TRUST_FOLDER' },
    },
    headless: (prompt) => ['-p', prompt],
    interactive: (prompt) => ['-i', prompt],
    unattended: ['--yolo'],
  }),
  copilot: ({ home, project }, url) => ({
    program: 'copilot/node_modules/.bin/copilot',
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'gpt-4.1',
      COPILOT_OFFLINE: 'true',
      // It unpacks itself on its first start, which takes long.
      XDG_CACHE_HOME: join(hostsFolder(), 'cache'),
    },
    files: { [join(home, '.copilot/config.json')]: { trustedFolders: [project] } },
    headless: (prompt) => ['-p', prompt],
    interactive: (prompt) => ['-i', prompt],
    unattended: ['--allow-all'],
  }),
};

function settingsIn(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

function hostsFolder() {
  if (!process.env.DOCKET_HOSTS) throw new Error('Set DOCKET_HOSTS to the folder that holds the hosts.');
  return process.env.DOCKET_HOSTS;
}

/** Call this first. It starts the script again as an ordinary user, in a network namespace of its own. */
export function isolate() {
  if (!process.env.DOCKET_ISOLATED) {
    const enter = 'ip link set lo up && exec unshare --map-user=1000 --map-group=1000 "$@"';
    const { status } = spawnSync('unshare', ['-rn', 'sh', '-c', enter, 'sh', ...process.argv], {
      stdio: 'inherit',
      env: { ...process.env, DOCKET_ISOLATED: '1' },
    });
    process.exit(status ?? 1);
  }
  requireIsolation();
}

function requireIsolation() {
  if (!process.env.DOCKET_ISOLATED || Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('A host runs only where there is no network but loopback. Call isolate() first.');
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

/** Not under /tmp, where Codex will not keep its helpers. The caller removes `folder`. */
export function scratch() {
  const folder = mkdtempSync('/var/tmp/docket-host-');
  const [home, project] = [join(folder, 'home'), join(folder, 'project')];
  mkdirSync(home);
  write(join(project, 'src/index.js'), 'export {};\n');
  execFileSync('git', ['init', '-q', '-b', 'work', project]);
  return { folder, home, project };
}

/**
 * Gives the host's output, and the requests that the model got. With `user`, the host runs in a terminal (tmux),
 * and that function plays the person at it. With `unattended: false` the host keeps its own prompts.
 */
export async function runHost(host, place, steps, options = {}) {
  requireIsolation();
  const { prompt = 'Go ahead.', flags = [], unattended = true, user, cwd = place.project } = options;
  const model = await startModel(steps);
  const launch = LAUNCH[host](place, model.url, options);
  for (const [path, content] of Object.entries(launch.files)) write(path, content);
  const env = { PATH: process.env.PATH, HOME: place.home, SHELL: '/bin/bash', LANG: 'C.UTF-8' };
  const command = [
    join(hostsFolder(), launch.program),
    ...(user ? launch.interactive(prompt) : launch.headless(prompt)),
    ...(unattended ? launch.unattended : []),
    ...flags,
  ];
  const settings = { cwd, env: { ...env, ...launch.env, ...options.env } };
  try {
    const output = await (user ? inTerminal(command, settings, place, user) : headless(command, settings));
    return { output, requests: model.requests };
  } finally {
    model.stop();
  }
}

async function headless([program, ...args], settings) {
  const child = spawn(program, args, { ...settings, stdio: ['ignore', 'pipe', 'pipe'], timeout: LIMIT_MS });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await once(child, 'close');
  return output;
}

async function inTerminal(command, settings, { folder }, user) {
  const tmux = (...args) =>
    spawnSync('tmux', ['-S', join(folder, 'tmux'), ...args], { ...settings, encoding: 'utf8' }).stdout;
  const screen = () => tmux('capture-pane', '-p', '-S', '-200');
  const sees = async (pattern) => {
    for (const end = Date.now() + LIMIT_MS / 2; !pattern.test(screen()); await sleep(300))
      if (Date.now() > end) throw new Error(`The screen never showed ${pattern}:\n${screen()}`);
    // A prompt ignores keys for a moment after it appears.
    await sleep(1000);
  };
  tmux('new-session', '-d', '-x', '160', '-y', '50', ...command);
  try {
    await user({ sees, screen, presses: (...keys) => tmux('send-keys', ...keys) });
    return screen();
  } finally {
    const pid = tmux('display-message', '-p', '#{pane_pid}').trim();
    tmux('kill-server');
    // It runs its last hooks as it goes.
    for (let tries = 0; pid && existsSync(`/proc/${pid}/cwd`) && tries < 100; tries++) await sleep(100);
  }
}
