// Where each host keeps its hooks, and how it writes one.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isJsonObject, type JsonObject } from '@docket/json';
import type { HostName } from '../hosts';
import { homeFolder, repositoryOf } from './places';
import { readSettings, type Dialect, type SettingsFile } from './settings-file';

/** A host in one project, or with a null `root` in all of this user's. */
export interface Scope {
  host: HostName;
  root: string | null;
}

export interface Layout {
  /** A new hook goes into the first, which is the most personal. */
  projectFiles: string[];
  userFile(): string;
  dialect: Dialect;
  /** Whether an event lists groups of handlers under a matcher, or the handlers themselves. */
  isGrouped: boolean;
  handler(command: string, timeout: number, isGate: boolean): JsonObject;
}

export const claudeHome = (): string => homeFolder('CLAUDE_CONFIG_DIR', '.claude');
export const codexHome = (): string => homeFolder('CODEX_HOME', '.codex');
export const copilotHome = (): string => homeFolder('COPILOT_HOME', '.copilot');
export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');

export const LAYOUTS: Record<HostName, Layout> = {
  'claude-code': {
    projectFiles: ['.claude/settings.local.json', '.claude/settings.json'],
    userFile: () => join(claudeHome(), 'settings.json'),
    dialect: {
      comments: false,
      byteOrderMark: true,
      misfit: (value) => ['permissions', 'env'].find((key) => key in value && !isJsonObject(value[key])),
    },
    isGrouped: true,
    handler: (command, timeout, isGate) => ({
      type: 'command',
      command,
      timeout,
      ...(isGate && { onFailure: 'block' }),
    }),
  },
  codex: {
    projectFiles: ['.codex/hooks.json'],
    userFile: () => join(codexHome(), 'hooks.json'),
    dialect: {
      comments: false,
      byteOrderMark: false,
      misfit: (value) => Object.keys(value).find((key) => !['description', 'hooks'].includes(key)),
    },
    isGrouped: true,
    handler: (command, timeout) => ({ type: 'command', command, timeout }),
  },
  gemini: {
    projectFiles: ['.gemini/settings.json'],
    userFile: () => join(geminiHome(), 'settings.json'),
    dialect: { comments: true, byteOrderMark: false },
    isGrouped: true,
    handler: (command, timeout) => ({ name: 'docket', type: 'command', command, timeout }),
  },
  copilot: {
    // Not .github/hooks, which is meant to be committed and which the cloud agent also loads.
    projectFiles: ['.github/copilot/settings.local.json', '.github/copilot/settings.json'],
    userFile: () => join(copilotHome(), 'settings.json'),
    dialect: { comments: false, byteOrderMark: false },
    isGrouped: false,
    handler: (bash, timeoutSec) => ({ type: 'command', bash, timeoutSec }),
  },
};

export function scopeAt(host: HostName, folder: string): Scope {
  // Copilot reads a project's settings only at the top of its repository.
  return { host, root: (host === 'copilot' && repositoryOf(folder)) || folder };
}

export function settingsPaths({ host, root }: Scope): string[] {
  const { projectFiles } = LAYOUTS[host];
  return root === null ? [LAYOUTS[host].userFile()] : projectFiles.map((file) => join(root, file));
}

export function readScope(scope: Scope): Promise<SettingsFile[]> {
  return Promise.all(settingsPaths(scope).map((path) => readSettings(path, LAYOUTS[scope.host].dialect)));
}
