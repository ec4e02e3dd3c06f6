import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Storage } from './stores';

/** The files under a folder whose bytes hold a text, in any letter case. */
export function filesHolding(folder: string, text: string) {
  const wanted = Buffer.from(text).toString('latin1').toLowerCase();
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.tmp'))
    .filter(({ parentPath, name }) =>
      readFileSync(join(parentPath, name), 'latin1').toLowerCase().includes(wanted),
    )
    .map(({ name }) => name);
}

/** Whether any of these packed bodies can still be found in the data folder, where no search for a text would. */
export function holdsAnyOf(folder: string, bodies: Buffer[]) {
  const files = ['ledger.db', 'ledger.db-wal'].map((name) => join(folder, name)).filter(existsSync);
  return files.some((file) => bodies.some((body) => readFileSync(file).includes(body.subarray(16, 48))));
}

/** Every file of the data folder, table of PostgreSQL, and unpacked snapshot that holds a text. */
export async function copiesOf(storage: Storage, text: string) {
  const holds = (value: unknown) => JSON.stringify(value).toLowerCase().includes(text.toLowerCase());
  const copies: string[] = [];
  for (const { size, body } of await storage.sql('SELECT size, body FROM snapshots')) {
    if (holds(gunzipSync(body.subarray(32)).toString())) copies.push(`snapshot ${size}`);
  }
  for (const { id, body } of await storage.sql('SELECT id, body FROM snapshot_parts')) {
    if (holds(gunzipSync(body).toString())) copies.push(`snapshot part ${id}`);
  }
  const tables = storage.url
    ? await storage.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    : [];
  for (const { tablename } of tables) {
    if (holds(await storage.sql(`SELECT * FROM ${tablename}`))) copies.push(tablename);
  }
  return [...copies, ...filesHolding(storage.folder, text)];
}
