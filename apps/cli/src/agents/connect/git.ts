// The hook holds this machine's paths, so its file should not be committed by accident.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { readIfThere } from './settings-file';

const HEADING = '# Added by docket connect';

export function isTracked(path: string): boolean {
  return git(path, 'ls-files', '--error-unmatch', '--', `:(literal)${basename(path)}`) !== undefined;
}

export function isIgnored(path: string): boolean {
  return git(path, 'check-ignore', '--', basename(path)) !== undefined;
}

/** Through the repository's own list, which is never committed. */
export async function exclude(path: string): Promise<void> {
  const entry = entryFor(path);
  if (!entry || !existsSync(path) || isTracked(path) || isIgnored(path)) return;
  await mkdir(dirname(entry.list), { recursive: true });
  await appendFile(entry.list, entry.lines);
}

export async function stopExcluding(path: string): Promise<void> {
  const entry = entryFor(path);
  const text = entry && (await readIfThere(entry.list))?.toString();
  if (entry && text?.includes(entry.lines)) await writeFile(entry.list, text.replaceAll(entry.lines, ''));
}

function entryFor(path: string): { list: string; lines: string } | undefined {
  const answer = git(path, 'rev-parse', '--git-path', 'info/exclude', '--show-prefix');
  if (answer === undefined) return undefined;
  const [list = '', prefix = ''] = answer.split('\n');
  const pattern = `/${prefix}${basename(path)}`.replace(/[\\*?[]/g, '\\$&');
  return { list: resolve(dirname(path), list), lines: `\n${HEADING}\n${pattern}\n` };
}

/** Runs beside `path`. Undefined on any failure, as outside a repository or without Git. */
function git(path: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: dirname(path), encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}
