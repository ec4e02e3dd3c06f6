import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, SettingsError, type Settings } from '@docket/engine';
import {
  CheckpointFolder,
  lockFolder,
  MoveError,
  moveToPostgres,
  openStore,
  type Moved,
} from '@docket/ledger';
import { migrateDatabase, postgresUrlOf } from './migrate';

/** Gives what was moved, and the files that are no longer needed and still hold content. */
export async function moveLedger(
  settings: Settings,
  onProgress: (line: string) => void,
): Promise<Moved & { leftovers: string[] }> {
  const { dataFolder } = settings;
  const url = postgresUrlOf(settings);
  if (!existsSync(dataFolder))
    throw new SettingsError(`There is no SQLite ledger at ${join(dataFolder, 'ledger.db')}.`);
  const unlock = lockFolder(dataFolder);
  if (!unlock) throw new SettingsError(`The data folder ${dataFolder} is in use. Stop the server first.`);
  return moveFiles(settings, url, onProgress).finally(unlock);
}

async function moveFiles(
  settings: Settings,
  url: string,
  onProgress: (line: string) => void,
): Promise<Moved & { leftovers: string[] }> {
  const pathOf = (name: string): string => join(settings.dataFolder, name);
  const [live, retired] = [pathOf('ledger.db'), pathOf('ledger.moved.db')];
  const ledgerFile = (await holdsEvents(live)) ? live : retired;
  if (!existsSync(ledgerFile)) throw new SettingsError(`There is no SQLite ledger at ${live}.`);

  await migrateDatabase(settings);
  const otherFiles = [pathOf('webhooks.db'), pathOf('usage.db')].filter(existsSync);
  const checkpoints = new CheckpointFolder(pathOf('checkpoints'));
  const moved = await moveToPostgres({ ledgerFile, otherFiles, url, checkpoints, onProgress }).catch(
    (error: unknown) => {
      const cutShort = `The move was cut short, and is safe to run again: ${describeError(error)}.`;
      throw new SettingsError(error instanceof MoveError ? error.message : cutShort);
    },
  );
  // A server that is started on SQLite by mistake then finds checkpoints and no ledger, and approves nothing.
  await rename(ledgerFile, retired);
  return { ...moved, leftovers: [retired, pathOf('views.db'), ...otherFiles].filter(existsSync) };
}

/** It also brings the file's tables to this release's. */
async function holdsEvents(file: string): Promise<boolean> {
  if (!existsSync(file)) return false;
  const store = await openStore({ kind: 'sqlite', file }).catch((error: unknown) => {
    throw new SettingsError(`${file} cannot be read: ${describeError(error)}.`);
  });
  return (await store.workspaceNames().finally(() => store.close())).length > 0;
}
