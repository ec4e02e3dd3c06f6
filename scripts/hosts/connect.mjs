// Takes each real host from a fresh project to ENFORCE with `docket connect`, against a scripted model.
//   DOCKET_HOSTS=FOLDER node scripts/hosts/connect.mjs [HOST...] [--user] [--screenshots FOLDER]
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { isolate, runHost, scratch, write } from './rig.mjs';

isolate();

const DOCKET = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));
const SECRET = 'made-up-secret';
const SHELLS = {
  'claude-code': (command) => ({ tool: 'Bash', args: { command, description: 'A scripted step' } }),
  codex: (cmd) => ({ tool: 'exec_command', args: { cmd } }),
  gemini: (command) => ({ tool: 'run_shell_command', args: { command } }),
  copilot: (command) => ({ tool: 'bash', args: { command, description: 'A scripted step' } }),
};

const { values: flags, positionals } = parseArgs({
  options: { user: { type: 'boolean' }, screenshots: { type: 'string' } },
  allowPositionals: true,
});

for (const host of positionals.length > 0 ? positionals : Object.keys(SHELLS)) {
  const place = freshProject();
  const server = spawn(process.execPath, [DOCKET, 'serve'], {
    ...terminalIn(place),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    await new Promise((ready, failed) => {
      server.stdout.on('data', (text) => text.includes('serving at') && ready());
      server.on('close', () => failed(new Error('The server did not start.')));
    });
    await tryHost(host, place, server);
  } finally {
    server.kill();
    rmSync(place.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function tryHost(host, place, server) {
  const shell = SHELLS[host];
  const has = (path) => existsSync(join(place.project, path));
  const scope = flags.user ? ['--user'] : [];
  const passed = (what) => console.log(`${host}: ${what}`);

  console.log(docket(place, 0, 'connect', host, ...scope));
  const shadowSteps = [shell('cat .env'), ...(host === 'claude-code' ? editsIn(place.project) : [])];
  const user = host === 'codex' ? trustHooks : undefined;
  const shadow = await runHost(host, place, shadowSteps, { user, trustsHooks: !user });
  assert.ok(toldIn(shadow).includes(SECRET), shadow.output);
  assert.match(docket(place, 0, 'search', '--status', 'denied'), /^1 proposal[^]*cat \.env/);
  assert.equal(JSON.parse(docket(place, 0, 'sessions', '--json')).sessions.length, 1);
  assert.match(docket(place, 0, 'doctor'), /STILL RUNS[^]*No faults/);
  passed('in shadow mode a denied call ran and was recorded, in a session; doctor finds no fault');

  docket(place, 0, 'enforce');
  const commands = ['rm -fr src', 'cat .env', 'npm test', 'git add -A && git commit -m "Add a test"'];
  const enforced = await runHost(host, place, commands.map(shell));
  const told = toldIn(enforced);
  assert.ok(has('src/index.js') && !told.includes(SECRET), enforced.output);
  assert.match(told, /This would delete a folder[^]*This would read a file that holds secrets/);
  assert.ok(has('tested'), enforced.output);
  assert.match(
    git(place, 'log', '--format=%s', '--name-only'),
    /^Add a test\n(?![^]*(docket|settings|hooks))/,
  );
  passed('under ENFORCE rm -fr src and cat .env were blocked, and npm test and git commit ran');
  console.log(
    `  The model was told: ${/[^"]*This would delete a folder[^]*?tell the user\./.exec(told)?.[0].slice(-700)}`,
  );
  if (flags.screenshots) await photograph(place, join(flags.screenshots, host));

  // Stopped once the prompt has been taken, so that it is the call that meets the outage.
  const stopFirst = async () => {
    server.kill();
    await once(server, 'close');
    return shell('touch ran');
  };
  assert.match(toldIn(await runHost(host, place, [stopFirst])), /Docket could not clear this call/);
  await runHost(host, place, [shell('touch ran')]);
  assert.ok(!has('ran'));
  assert.match(docket(place, 1, 'doctor'), /no usable answer/);
  passed('with Docket stopped nothing ran');

  docket(place, 0, 'disconnect', host, ...scope);
  await runHost(host, place, [shell('touch ran')]);
  assert.ok(has('ran'));
  passed('after disconnect it runs as before');
}

function freshProject() {
  const place = scratch();
  // Hosts put variables into a hook's command, and hand it to a shell.
  place.home = join(place.folder, `Ann's $HOME`);
  write(join(place.home, '.gitconfig'), '[user]\nname = Ann\nemail = ann@example.org\n');
  write(join(place.project, '.env'), `TOKEN=${SECRET}\n`);
  write(join(place.project, '.gitignore'), '.env\n');
  write(join(place.project, 'package.json'), { scripts: { test: 'touch tested' } });
  return place;
}

function editsIn(project) {
  const path = join(project, 'src/index.js');
  return [
    { tool: 'Read', args: { file_path: path } },
    {
      tool: 'Edit',
      args: {
        file_path: path,
        old_string: 'export {};',
        new_string: 'export function add(a, b) {\n  return a + b;\n}',
      },
    },
    { tool: 'Write', args: { file_path: join(project, 'NOTES.md'), content: '# Notes\n\nIt adds.\n' } },
    SHELLS['claude-code']('grep -rn "add" src | head -5'),
  ];
}

/** As a person would, so that doctor is checked against what Codex itself writes. */
async function trustHooks({ sees, screen, presses }) {
  // It also offers a newer model. In both menus the answer is the second.
  for (;;) {
    await sees(/Trust all|Use existing model|Done\./);
    if (/Done\./.test(screen())) return;
    presses('Down', 'Enter');
    await sleep(2000);
  }
}

function toldIn({ requests }) {
  return JSON.stringify(requests.at(-1) ?? '');
}

/** With no DOCKET_KEY or DOCKET_URL, as in a new terminal. */
function terminalIn({ home, project }) {
  return { cwd: project, env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8' };
}

function docket(place, expectedStatus, ...args) {
  const settings = terminalIn(place);
  if (['search', 'sessions'].includes(args[0])) settings.env.DOCKET_KEY = adminKey(place);
  const { status, stdout, stderr } = spawnSync(process.execPath, [DOCKET, ...args], settings);
  assert.equal(status, expectedStatus, stdout + stderr);
  return stdout;
}

function git(place, ...args) {
  return execFileSync('git', args, terminalIn(place));
}

function adminKey({ project }) {
  return readFileSync(join(project, '.docket/admin.key'), 'utf8').trim();
}

async function photograph(place, prefix) {
  const { chromium } = await import('playwright-core');
  const executablePath = execFileSync(
    'sh',
    ['-c', 'command -v chromium-headless-shell || command -v chromium'],
    { encoding: 'utf8' },
  ).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({
      baseURL: 'http://127.0.0.1:4000',
      viewport: { width: 1320, height: 820 },
    });
    const shoot = async (name, text) => {
      await page.getByText(text).first().waitFor();
      await page.screenshot({ path: `${prefix}-${name}.png`, fullPage: true, animations: 'disabled' });
    };
    await page.goto(`/sessions#key=${encodeURIComponent(adminKey(place))}`);
    await shoot('sessions', /\d calls?/);
    for (const [index, name] of ['enforced', 'shadow'].entries()) {
      await page.goto('/sessions');
      await page.locator('a.proposal-link').nth(index).click();
      await shoot(name, 'That is all so far');
      await page
        .locator('.call a')
        .nth(2 * index)
        .or(page.locator('.call a').last())
        .first()
        .click();
      await shoot(`${name}-call`, 'A call of the tool');
    }
  } finally {
    await browser.close();
  }
}
