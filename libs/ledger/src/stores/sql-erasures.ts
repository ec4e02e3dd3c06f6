import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ErasureStore, Replacement } from '../store';
import type { Dialect, Query } from './dialect';
import { SqlSnapshots } from './sql-snapshots';

/** Few enough that no statement keeps the gate waiting for long. */
const STEP_ROWS = 200;

/** It changes no row if another erasure has begun since, and so has discarded this one. */
export const TAKE_EFFECT = `UPDATE ledger_erasures SET position = $3, status = 'committed'
  WHERE workspace = $1 AND id = $2 AND status = 'staged' RETURNING id`;

const IS_UNPURGED = "workspace = $1 AND id <= $2 AND status = 'committed'";

export const NO_LONGER_STAGED = 'the erasure is no longer staged';

export class SqlErasures implements ErasureStore {
  constructor(
    private readonly query: Query,
    private readonly change: Query,
    private readonly dialect: Dialect,
    readonly exclusively: ErasureStore['exclusively'],
    private readonly clearCopies: () => Promise<void>,
  ) {}

  async latest(): Promise<{ id: number; isPurged: boolean } | undefined> {
    const sql = `SELECT id, status FROM ledger_erasures
                 WHERE workspace = $1 AND position IS NOT NULL ORDER BY id DESC LIMIT 1`;
    const [row] = await this.query<{ id: number; status: string }>(sql);
    return row && { id: row.id, isPurged: row.status === 'purged' };
  }

  async latestPurged(): Promise<number> {
    const sql = "SELECT MAX(id) AS id FROM ledger_erasures WHERE workspace = $1 AND status = 'purged'";
    return (await this.query<{ id: number | null }>(sql))[0]?.id ?? 0;
  }

  async begin(): Promise<number> {
    const sql = 'SELECT MAX(id) AS id FROM ledger_erasures WHERE workspace = $1';
    const id = ((await this.query<{ id: number | null }>(sql))[0]?.id ?? 0) + 1;
    await this.change("INSERT INTO ledger_erasures VALUES ($1, $2, NULL, 'staged')", id);
    return id;
  }

  stage(id: number, replacements: Replacement[]): Promise<void> {
    return inSteps(replacements, (step) => {
      const rows = step.map(
        (_, row) => `($1, $2, ${[3, 4, 5, 6].map((first) => `$${first + 4 * row}`).join(', ')})`,
      );
      const values = step.flatMap(({ position, part, salt, content }) => [position, part, salt, content]);
      return this.change(`INSERT INTO ledger_replacements VALUES ${rows.join(', ')}`, id, ...values);
    });
  }

  async discardStaged(): Promise<void> {
    // A write, so that it waits for a commit whose outcome is still unknown.
    const sql = `UPDATE ledger_erasures SET status = 'abandoned'
                 WHERE workspace = $1 AND status IN ('staged', 'abandoned') RETURNING id`;
    for (const { id } of await this.change<{ id: number }>(sql)) {
      const where = `workspace = $1 AND erasure = $3 AND position ${this.dialect.among('$2')}`;
      await inSteps(await this.positionsOf(id), (step) =>
        this.change(this.dialect.destroy('ledger_replacements', where), step, id),
      );
      await this.deleteSnapshots('erasure = $2', id);
      await this.change(
        "UPDATE ledger_erasures SET status = 'discarded' WHERE workspace = $1 AND id = $2",
        id,
      );
    }
  }

  async positions(afterId: number): Promise<number[]> {
    const sql = 'SELECT id FROM ledger_erasures WHERE workspace = $1 AND id > $2 AND position IS NOT NULL';
    const lists = [];
    for (const { id } of await this.query<{ id: number }>(sql, afterId))
      lists.push(await this.positionsOf(id));
    return [...new Set(lists.flat())].sort((left, right) => left - right);
  }

  async destroySuperseded(id: number): Promise<void> {
    const where = `workspace = $1 AND position ${this.dialect.among('$2')}`;
    const sql = `SELECT id FROM ledger_erasures WHERE ${IS_UNPURGED} ORDER BY id`;
    for (const { id: each } of await this.query<{ id: number }>(sql, id)) {
      await inSteps(await this.positionsOf(each), async (step) => {
        await this.change(this.dialect.destroy('ledger_events', where), step);
        await this.change(
          this.dialect.destroy('ledger_replacements', `${where} AND erasure < $3`),
          step,
          each,
        );
      });
    }
    await this.deleteSnapshots('erasure < $2', id);
  }

  async markPurged(id: number): Promise<void> {
    await this.clearCopies();
    await this.change(`UPDATE ledger_erasures SET status = 'purged' WHERE ${IS_UNPURGED}`, id);
  }

  private async positionsOf(id: number): Promise<number[]> {
    const sql = `SELECT position FROM ledger_replacements
                 WHERE workspace = $1 AND erasure = $2 AND position > $3 ORDER BY position LIMIT ${50 * STEP_ROWS}`;
    const positions: number[] = [];
    for (;;) {
      const rows = await this.query<{ position: number }>(sql, id, positions.at(-1) ?? -1);
      if (rows.length === 0) return positions;
      positions.push(...rows.map(({ position }) => position));
      await yieldToOthers();
    }
  }

  private deleteSnapshots(where: string, id: number): Promise<void> {
    return new SqlSnapshots(this.change, this.dialect).destroy(where, id);
  }
}

async function inSteps<Item>(items: Item[], work: (step: Item[]) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < items.length; from += STEP_ROWS) {
    await work(items.slice(from, from + STEP_ROWS));
    await yieldToOthers();
  }
}
