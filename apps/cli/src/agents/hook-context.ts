// Where a call runs, for rules about paths.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { homeFolder, type Notes } from './hook-notes';
import type { HookEvent, Host } from './hosts/host';

export function contextOf(
  host: Host,
  notes: Notes,
  { cwd }: HookEvent,
  flags: { root?: string; 'key-file'?: string },
): object {
  const home = homeFolder();
  const named = flags.root ?? (host.rootVariable && process.env[host.rootVariable]);
  // The agent can move `cwd`, so only that of the session's first event counts.
  const found = named || cwd === undefined ? undefined : notes.add('.', 'root', projectAround(cwd, home));
  const keyFile = flags['key-file'] && resolve(flags['key-file']);
  return { host: host.name, cwd, root: named ? resolve(named) : found, home, keyFile };
}

/** A repository of the whole home folder is no project. */
function projectAround(start: string, home: string | undefined): string {
  if (!isAbsolute(start)) return start;
  for (let folder = start; folder !== home && folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return folder;
  return start;
}
