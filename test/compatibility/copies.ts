import { cpSync } from 'node:fs';
import { Api } from '@test/api';
import { runDocket } from '@test/process';
import { serve } from '@test/server';
import { Storage, type StoreKind } from '@test/stores';
import { signingKeyFrom, type Recording, type Release } from './releases';

export const MINUTE_MS = 60_000;
export const NO_DIVERGENCE = { diverged: 0, divergedInputs: 0 };

/** A server on a copy of a stored ledger. Its clock is set from the recording's, so the date makes no difference. */
export async function openCopy(release: Release, kind: StoreKind, laterMs: number) {
  const { signingKeyPhrase, adminKey, endedAt } = release.json<Recording>(kind, 'recording.json');
  const storage = await Storage.create(kind);
  cpSync(release.path(kind, 'data'), storage.folder, { recursive: true });
  if (kind === 'postgres') await storage.sql(release.text(kind, 'dump.sql'));
  const keys = { DOCKET_SIGNING_KEY: signingKeyFrom(signingKeyPhrase), DOCKET_ADMIN_KEY: adminKey };
  const server = await serve(storage, keys, {}, Date.parse(endedAt) + laterMs - Date.now());
  return { ...server, admin: new Api(server.url, adminKey) };
}

export async function verify(file: string, key: string, ...flags: string[]) {
  const { status, stdout } = await runDocket(['verify', file, '--key', key, '--json', ...flags]);
  return { status, ...JSON.parse(stdout) };
}
