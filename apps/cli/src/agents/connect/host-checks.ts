// What would keep a host from running a hook that is in its settings.
import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { canonicalJson, isJsonObject, nodeAt, type Json } from '@docket/json';
import type { HostName } from '../hosts';
import { fault, step, warning, type Finding } from './finding';
import { claudeHome, codexHome, copilotHome, geminiHome, settingsPaths } from './layouts';
import type { Installed } from './merge';
import { isWithin, realPath, repositoryOf, showPath } from './places';
import { readIfThere } from './settings-file';

/** The hooks that `file` holds, and the folder in which the host would be started. */
export interface Site {
  root: string | null;
  folder: string;
  file: string;
  hooks: Installed[];
}

const isMac = process.platform === 'darwin';

export const HOST_CHECKS: Record<HostName, (site: Site) => Promise<Finding[]>> = {
  'claude-code': checkClaudeCode,
  codex: checkCodex,
  gemini: checkGemini,
  copilot: checkCopilot,
};

async function checkClaudeCode({ root, folder }: Site): Promise<Finding[]> {
  const managed = join(
    isMac ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code',
    'managed-settings.json',
  );
  const project = settingsPaths({ host: 'claude-code', root: root ?? folder });
  return [
    ...(await switchedOff(
      [managed, ...project, join(claudeHome(), 'settings.json')],
      'disableAllHooks',
      true,
    )),
    ...(await switchedOff([managed], 'allowManagedHooksOnly', true)),
  ];
}

async function checkCodex({ root, folder, file, hooks }: Site): Promise<Finding[]> {
  const userFile = join(codexHome(), 'config.toml');
  const files = [join(root ?? folder, '.codex/config.toml'), userFile, '/etc/codex/config.toml'];
  const findings = [
    ...(await switchedOff(files, 'features.hooks', false)),
    ...(await switchedOff(['/etc/codex/requirements.toml'], 'allow_managed_hooks_only', true)),
  ];
  const config = await readConfig(userFile);
  if (root !== null) {
    const [level] = [root, repositoryOf(root) ?? root].flatMap(
      (each) => nodeAt(config, ['projects', each, 'trust_level']) ?? [],
    );
    if (level !== 'trusted')
      findings.push(
        step(
          'Codex does not trust this folder, so it skips the hook.',
          'Start codex here, and trust the folder.',
        ),
      );
  }
  const states = hooks.map(({ event, matcher, handler, path: [, , group, , index] }) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const identity = { event_name: name, matcher, hooks: [{ async: false, ...handler }] };
    const state = (field: string): Json | undefined =>
      nodeAt(config, ['hooks', 'state', `${file}:${name}:${group}:${index}`, field]);
    return {
      isTrusted: state('trusted_hash') === `sha256:${hash('sha256', canonicalJson(identity))}`,
      isOff: state('enabled') === false,
    };
  });
  if (states.some(({ isOff }) => isOff))
    findings.push(
      fault('host', 'The hook is switched off in Codex.', 'Start codex, and switch it on under /hooks.'),
    );
  if (states.some(({ isTrusted }) => !isTrusted))
    findings.push(
      step(
        'Codex skips a new or changed hook until you have reviewed it.',
        "Start codex, and trust Docket's hooks when it asks, or under /hooks.",
      ),
    );
  return findings;
}

async function checkGemini({ root, folder, hooks }: Site): Promise<Finding[]> {
  const system =
    process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ??
    join(isMac ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli', 'settings.json');
  const user = join(geminiHome(), 'settings.json');
  const files = [system, join(root ?? folder, '.gemini/settings.json'), user];
  const findings = await switchedOff(files, 'hooksConfig.enabled', false);
  for (const file of files) {
    const names = nodeAt(await readConfig(file), ['hooksConfig', 'disabled']);
    if (Array.isArray(names) && hooks.some(({ handler, command }) => names.includes(handler.name ?? command)))
      findings.push(
        fault(
          'host',
          `${showPath(file)} lists the hook as disabled.`,
          'In gemini, run: /hooks enable docket',
        ),
      );
  }
  const needsTrust = (await settingIn([system, user], 'security.folderTrust.enabled'))?.value !== false;
  if (needsTrust && !(await isTrustedByGemini(root ?? folder)))
    findings.push(
      step(
        'Gemini CLI does not trust this folder, so it runs no hook here.',
        'Start gemini here, and trust the folder.',
      ),
    );
  if (root !== null)
    findings.push(
      warning(
        'host',
        'Gemini CLI reads these settings only when it is started in this very folder.',
        'To guard it everywhere, run: docket connect gemini --user',
      ),
    );
  return findings;
}

/** The longest rule that covers the folder decides. */
async function isTrustedByGemini(folder: string): Promise<boolean> {
  const rules = await readConfig(
    process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? join(geminiHome(), 'trustedFolders.json'),
  );
  const [[, level] = []] = Object.entries(isJsonObject(rules) ? rules : {})
    .filter(([path, each]) => isWithin(each === 'TRUST_PARENT' ? dirname(path) : path, folder))
    .sort(([a], [b]) => b.length - a.length);
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}

async function checkCopilot({ root, folder }: Site): Promise<Finding[]> {
  const project = settingsPaths({ host: 'copilot', root: root ?? repositoryOf(folder) ?? folder });
  const findings = await switchedOff(
    [...project, join(copilotHome(), 'settings.json')],
    'disableAllHooks',
    true,
  );
  const trusted = nodeAt(await readConfig(join(copilotHome(), 'config.json')), ['trustedFolders']);
  const covers = (each: Json): boolean =>
    typeof each === 'string' && isWithin(each, realPath(root ?? folder));
  if (root !== null && !(Array.isArray(trusted) && trusted.some(covers)))
    findings.push(
      step(
        'Copilot CLI does not trust this folder, so it skips the hook.',
        'Start copilot here, and have it remember that you trust the folder.',
      ),
    );
  return findings;
}

async function switchedOff(files: string[], setting: string, offValue: boolean): Promise<Finding[]> {
  const found = await settingIn(files, setting);
  if (found?.value !== offValue) return [];
  const message = `${showPath(found.file)} has "${setting}" set to ${offValue}, so the hook does not run.`;
  return [fault('host', message, 'Take that setting out.')];
}

/** `files` are in order of precedence. */
async function settingIn(
  files: string[],
  setting: string,
): Promise<{ file: string; value: Json } | undefined> {
  for (const file of files) {
    const value = nodeAt(await readConfig(file), setting.split('.'));
    if (value !== undefined) return { file, value };
  }
  return undefined;
}

/** One that cannot be read switches nothing off, and trusts nothing. */
async function readConfig(path: string): Promise<Json> {
  try {
    const text = (await readIfThere(path))?.toString() ?? '';
    const parse = path.endsWith('.toml') ? (await import('smol-toml')).parse : parseJson;
    return (parse(text) as Json | undefined) ?? {};
  } catch {
    return {};
  }
}
