// Whether a key is where only its owner, and not the agent, will come across it.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Connection } from './connection';
import { fault, ok, warning, type Finding } from './finding';
import { isIgnored } from './git';
import { LOCAL_ADMIN_KEY } from './identity';
import { isWithin, repositoryOf, showPath } from './places';

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 256 * 1024;
const SKIPPED = ['.git', 'node_modules'];

export async function checkKeyFile(connection: Connection, key: string): Promise<Finding[]> {
  const { keyFile, root, agent, host } = connection;
  const replace = `Delete that copy, and replace the key: docket disable-key ${agent} && docket connect ${host}`;
  const findings = [];
  if (((await stat(keyFile)).mode & 0o077) !== 0)
    findings.push(
      fault(
        'key',
        `Other users can read the key in ${showPath(keyFile)}.`,
        `Run: chmod 600 ${showPath(keyFile)}`,
      ),
    );
  if (root === null)
    return findings.length > 0 ? findings : [ok('key', `The key is in ${showPath(keyFile)}.`)];

  const { copies, isWhole } = await findCopies(root, key);
  for (const copy of isWithin(root, keyFile) ? [keyFile] : copies)
    findings.push(fault('key', `The agent's key is in the project, in ${showPath(copy)}.`, replace));
  const searched = isWhole
    ? 'the project'
    : `the first ${MAX_FILES.toLocaleString('en-US')} files of the project`;
  if (findings.length === 0)
    findings.push(ok('key', `The key is in ${showPath(keyFile)}, and not in ${searched}.`));
  return findings;
}

export async function checkAdminKey(root: string): Promise<Finding[]> {
  const file = join(root, LOCAL_ADMIN_KEY);
  if (!(await stat(file).catch(() => undefined))) return [];
  const exposure = repositoryOf(root) !== undefined && !isIgnored(file) ? ', and Git does not ignore it' : '';
  return [
    warning(
      'key',
      `The server's data folder, with the admin's key, is in the project${exposure}. A script of the agent's could read it.`,
      'Stop the server, move .docket elsewhere, and start it with --data and that folder.',
    ),
  ];
}

/** Nearest first, since that is where settings and .env files are. */
async function findCopies(root: string, key: string): Promise<{ copies: string[]; isWhole: boolean }> {
  const [folders, copies] = [[root], [] as string[]];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (++seen > MAX_FILES) return { copies, isWhole: false };
      if (entry.isDirectory() && !SKIPPED.includes(entry.name)) folders.push(path);
      else if (entry.isFile() && (await holds(path, key).catch(() => false))) copies.push(path);
    }
  }
  return { copies, isWhole: true };
}

async function holds(path: string, key: string): Promise<boolean> {
  return (await stat(path)).size <= MAX_FILE_BYTES && (await readFile(path)).includes(key);
}
