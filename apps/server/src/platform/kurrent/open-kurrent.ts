import { describeError, SettingsError, type Settings } from '@docket/engine';
import { KurrentConnection } from '@docket/ledger';

export interface Kurrent {
  connection: KurrentConnection;
  prefix: string;
}

/** Loads the client only if there is a URL. It checks the settings, and does not need KurrentDB to be up. */
export async function openKurrent({ kurrentUrl, kurrentPrefix }: Settings): Promise<Kurrent | undefined> {
  if (kurrentUrl === undefined) {
    if (kurrentPrefix === undefined) return undefined;
    throw new SettingsError('DOCKET_KURRENTDB_PREFIX is set, and DOCKET_KURRENTDB_URL is not.');
  }
  const prefix = kurrentPrefix ?? 'docket';
  // KurrentDB takes what stands before the first hyphen for a stream's category.
  if (!/^\w{1,64}$/.test(prefix)) {
    throw new SettingsError('DOCKET_KURRENTDB_PREFIX must be 1 to 64 letters, digits or underscores.');
  }
  const connection = new KurrentConnection(kurrentUrl);
  await connection.open().catch((error: unknown) => {
    throw new SettingsError(
      `DOCKET_KURRENTDB_URL cannot be used: ${describeError(error).replace(/\.$/, '')}.`,
    );
  });
  return { connection, prefix };
}
