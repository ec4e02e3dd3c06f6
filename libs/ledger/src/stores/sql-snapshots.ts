import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { SnapshotStore } from '../store';
import type { Dialect, Query } from './dialect';

const IS_CURRENT = `NOT EXISTS (
  SELECT 1 FROM ledger_erasures WHERE workspace = $1 AND id > $2 AND position IS NOT NULL)`;
const HAS_SNAPSHOT = `EXISTS (
  SELECT 1 FROM snapshots s WHERE s.workspace = p.workspace AND s.erasure = p.erasure AND s.size = p.size)`;

export class SqlSnapshots implements SnapshotStore {
  constructor(
    private readonly query: Query,
    private readonly dialect: Dialect,
  ) {}

  async find(erasure: number, maxSize: number): Promise<{ size: number; body: Buffer } | undefined> {
    const sql = `SELECT size, body FROM snapshots
                 WHERE workspace = $1 AND erasure = $2 AND size <= $3 ORDER BY size DESC LIMIT 1`;
    return (await this.query<{ size: number; body: Buffer }>(sql, erasure, maxSize))[0];
  }

  async save(erasure: number, size: number, body: Buffer): Promise<void> {
    const sql = `
      INSERT INTO snapshots SELECT CAST($1 AS TEXT), CAST($2 AS BIGINT), $3, ${this.dialect.padding}, $4
      WHERE ${IS_CURRENT} ON CONFLICT (workspace, erasure, size) DO UPDATE SET body = excluded.body`;
    await this.query(sql, erasure, size, body);
  }

  async remove(erasure: number, size: number): Promise<void> {
    await this.query(
      'DELETE FROM snapshots WHERE workspace = $1 AND erasure = $2 AND size = $3',
      erasure,
      size,
    );
  }

  async readPart(erasure: number, size: number, id: string): Promise<Buffer | undefined> {
    const sql =
      'SELECT body FROM snapshot_parts WHERE workspace = $1 AND erasure = $2 AND size = $3 AND id = $4';
    return (await this.query<{ body: Buffer }>(sql, erasure, size, id))[0]?.body;
  }

  async savePart(erasure: number, size: number, id: string, body: Buffer): Promise<void> {
    const sql = `
      INSERT INTO snapshot_parts SELECT CAST($1 AS TEXT), CAST($2 AS BIGINT), $3, $4, ${this.dialect.padding}, $5
      WHERE ${IS_CURRENT} ON CONFLICT (workspace, erasure, size, id) DO UPDATE SET body = excluded.body`;
    await this.query(sql, erasure, size, id, body);
  }

  async partsOf(erasure: number, sizes: number[]): Promise<string[]> {
    const sql = `SELECT id FROM snapshot_parts p
                 WHERE workspace = $1 AND size ${this.dialect.among('$2')} AND erasure = $3 AND ${HAS_SNAPSHOT}`;
    return (await this.query<{ id: string }>(sql, sizes, erasure)).map(({ id }) => id);
  }

  removeStrayParts(erasure: number, maxSize: number): Promise<void> {
    return this.removeParts(`erasure = $2 AND size <= $3 AND NOT ${HAS_SNAPSHOT}`, erasure, maxSize);
  }

  /** Everything under the erasures that a condition on `$2` picks. */
  async destroy(where: string, erasure: number): Promise<void> {
    const sql = `SELECT erasure, size FROM snapshots WHERE workspace = $1 AND ${where}`;
    for (const row of await this.query<{ erasure: number; size: number }>(sql, erasure)) {
      await this.remove(row.erasure, row.size);
      await yieldToOthers();
    }
    await this.removeParts(where, erasure);
  }

  /** One at a time, so that no statement keeps the gate waiting. */
  private async removeParts(where: string, ...values: number[]): Promise<void> {
    const found = await this.query<{ erasure: number; size: number; id: string }>(
      `SELECT erasure, size, id FROM snapshot_parts p WHERE workspace = $1 AND ${where}`,
      ...values,
    );
    const sql = 'DELETE FROM snapshot_parts WHERE workspace = $1 AND erasure = $2 AND size = $3 AND id = $4';
    for (const { erasure, size, id } of found) {
      await this.query(sql, erasure, size, id);
      await yieldToOthers();
    }
  }
}
