import { describeError, SettingsError, USAGE_SCHEMA, WEBHOOK_SCHEMA, type Settings } from '@docket/engine';
import { connectAndMigrate, grantServerRole, openStore } from '@docket/ledger';
import { ViewsDatabase } from '@docket/views';

export function postgresUrlOf({ databaseUrl }: Settings): string {
  if (databaseUrl !== undefined) return databaseUrl;
  throw new SettingsError('Set DOCKET_DATABASE_URL to the PostgreSQL database, with the role that owns it.');
}

/** Makes every table that a server would make when it first needs it. */
export async function migrateDatabase(settings: Settings, serverRole?: string): Promise<void> {
  const database = { kind: 'postgres', url: postgresUrlOf(settings) } as const;
  try {
    await (await openStore(database)).close();
    await (await ViewsDatabase.open(database)).close();
    for (const schema of [WEBHOOK_SCHEMA, USAGE_SCHEMA])
      await (await connectAndMigrate(database, schema)).destroy();
    if (serverRole !== undefined) await grantServerRole(database.url, serverRole);
  } catch (error) {
    throw new SettingsError(`The database cannot be prepared: ${describeError(error).replace(/\.$/, '')}.`);
  }
}
