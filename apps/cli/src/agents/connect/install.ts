// Puts a connection's hooks into the host's files, or takes them out.
import { lstat } from 'node:fs/promises';
import { withFile } from '../../files';
import { exclude, stopExcluding } from './git';
import { LAYOUTS, readScope, type Scope } from './layouts';
import { findHooks, withHooks, type Wanted } from './merge';
import { checkWritable, writeSettings, type SettingsFile } from './settings-file';

interface Edit {
  file: SettingsFile;
  text: string;
}

/** Refuses whatever could not be written. A hook stays in the file that has one, and leaves any other. */
export async function planEdits(scope: Scope, wanted: Wanted[]): Promise<Edit[]> {
  const files = await readScope(scope);
  const home = files.find(({ value }) => findHooks(value).length > 0) ?? files[0];
  const edits = [];
  for (const file of files) {
    const text = await withFile(file.path, async () =>
      Promise.resolve(withHooks(file.text, file === home ? wanted : [], LAYOUTS[scope.host].isGrouped)),
    );
    if (text === file.text) continue;
    await checkWritable(file);
    edits.push({ file, text });
  }
  return edits;
}

/** Gives the files that changed. */
export async function install(scope: Scope, wanted: Wanted[]): Promise<string[]> {
  const edits = await planEdits(scope, wanted);
  for (const { file, text } of edits) {
    const isEmptied = text.replace(/\s/g, '') === '{}' && (await lstat(file.path)).isFile();
    await writeSettings(file, isEmptied ? undefined : text);
    if (scope.root === null) continue;
    // The hook is in place either way, so a repository that cannot be written to is no failure.
    if (wanted.length === 0) await stopExcluding(file.path).catch(() => undefined);
    else if (!file.bytes || file.path.endsWith('.local.json'))
      await exclude(file.path).catch(() => undefined);
  }
  return edits.map(({ file }) => file.path);
}
