import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Webhook } from '@docket/kernel';
import { connectAndMigrate } from '@docket/ledger';
import {
  EntitySchema,
  type DataSource,
  type MigrationInterface,
  type QueryRunner,
  type Repository,
} from 'typeorm';
import { DataFolder } from '../../core/config/data-folder';
import type { Progress } from './progress';

export interface StoredProgress {
  registration: string;
  revision: number;
  progress: Progress;
}

const rows = new EntitySchema<StoredProgress>({
  name: 'webhook_progress',
  columns: {
    registration: { type: 'text', primary: true },
    revision: { type: 'bigint' },
    progress: { type: 'simple-json' },
  },
});

class CreateWebhookProgress1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'CREATE TABLE webhook_progress (registration TEXT NOT NULL PRIMARY KEY, revision BIGINT NOT NULL, progress TEXT NOT NULL)',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.dropTable('webhook_progress');
  }
}

export const WEBHOOK_SCHEMA = {
  migrationsTable: 'webhook_migrations',
  migrations: [CreateWebhookProgress1798156800000],
  entities: [rows] as EntitySchema[],
};

/**
 * Apart from the views, since a rebuild must not send everything again. Losing it does that, and loses
 * nothing. A server with no webhooks never connects.
 */
@Injectable()
export class ProgressStore implements OnApplicationShutdown {
  private connecting: Promise<DataSource> | undefined;

  constructor(private readonly folder: DataFolder) {}

  async find({ registration }: Webhook): Promise<StoredProgress | undefined> {
    return (await (await this.table()).findOneBy({ registration })) ?? undefined;
  }

  /** Does nothing if another server has already begun. */
  async begin({ registration }: Webhook, progress: Progress): Promise<void> {
    const table = await this.table();
    await table
      .createQueryBuilder()
      .insert()
      .values({ registration, revision: 0, progress })
      .orIgnore()
      .execute();
  }

  /** Gives nothing if another server has written since `stored` was read. */
  async replace(stored: StoredProgress, progress: Progress): Promise<StoredProgress | undefined> {
    const { registration, revision } = stored;
    const change = { revision: revision + 1, progress };
    const { affected } = await (await this.table()).update({ registration, revision }, change);
    return affected === 1 ? { registration, ...change } : undefined;
  }

  async forget({ registration }: Webhook): Promise<void> {
    await (await this.table()).delete({ registration });
  }

  async onApplicationShutdown(): Promise<void> {
    await (await this.connecting?.catch(() => undefined))?.destroy();
  }

  private async table(): Promise<Repository<StoredProgress>> {
    this.connecting ??= connectAndMigrate(this.folder.database('webhooks'), WEBHOOK_SCHEMA).catch(
      (error: unknown) => {
        this.connecting = undefined;
        throw error;
      },
    );
    return (await this.connecting).getRepository(rows);
  }
}
