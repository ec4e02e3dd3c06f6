import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/** The folder itself, and then each above it. */
export function upwardFrom(folder: string): string[] {
  const above = dirname(folder);
  return above === folder ? [folder] : [folder, ...upwardFrom(above)];
}

export function repositoryOf(folder: string): string | undefined {
  return upwardFrom(folder).find((each) => existsSync(join(each, '.git')));
}

/** With links resolved, as far as the path exists. */
export function realPath(path: string): string {
  const existing = upwardFrom(path).find((each) => existsSync(each)) ?? path;
  return join(realpathSync(existing), relative(existing, path));
}

export function isWithin(folder: string, path: string): boolean {
  return upwardFrom(realPath(path)).includes(realPath(folder));
}

/** The folder that a variable names, or else its default under the home folder. */
export function homeFolder(variable: string, fallback: string): string {
  const named = process.env[variable];
  return named && isAbsolute(named) ? named : join(homedir(), fallback);
}

/** As short as it can be said to someone in the current folder. */
export function showPath(path: string): string {
  if (path.startsWith(process.cwd() + sep)) return relative('.', path);
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}
