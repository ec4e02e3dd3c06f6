// Jobs are kept beside the views: every server sees them, and the ledger can give their results again.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { In, LessThan, type FindOptionsWhere } from 'typeorm';
import { defineTable } from './table';
import type { Queries } from './queries';

export type JobStatus = 'QUEUED' | 'RUNNING' | 'DONE' | 'FAILED' | 'CANCELLED';
export const UNFINISHED: JobStatus[] = ['QUEUED', 'RUNNING'];

export interface JobKey {
  workspace: string;
  id: string;
}

export interface JobRow extends JobKey {
  kind: string;
  owner: string;
  /** How much of the ledger it looks at. */
  size: number;
  status: JobStatus;
  done: number;
  total: number | null;
  started_ms: number;
  /** When its server last gave word of it, or when it ended. */
  updated_ms: number;
  /** As JSON: what it gave, or why it failed, and the name, type and size of its file. */
  outcome: string | null;
}

export const jobs = defineTable<JobRow>({
  name: 'jobs',
  columns: {
    workspace: 'text',
    id: 'text',
    kind: 'text',
    owner: 'text',
    size: 'bigint',
    status: 'text',
    done: 'bigint',
    total: 'bigint?',
    started_ms: 'bigint',
    updated_ms: 'bigint',
    outcome: 'text?',
  },
  key: ['workspace', 'id'],
});

export const jobParts = defineTable<JobKey & { ordinal: number; base64: string }>({
  name: 'job_parts',
  columns: { workspace: 'text', id: 'text', ordinal: 'bigint', base64: 'text' },
  key: ['workspace', 'id', 'ordinal'],
});

export class JobStore {
  constructor(private readonly database: Queries) {}

  /** Does nothing, and gives false, if there is a job with that id. */
  async add(row: JobRow): Promise<boolean> {
    const columns = Object.keys(row);
    const added = await this.database.query(
      `INSERT INTO jobs (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})
       ON CONFLICT DO NOTHING RETURNING id`,
      Object.values(row),
    );
    return added.length > 0;
  }

  async find(key: JobKey): Promise<JobRow | undefined> {
    return (await this.database.read((manager) => manager.findOneBy(jobs, key))) ?? undefined;
  }

  /** Of those that have any job. */
  async workspaceNames(): Promise<string[]> {
    const rows = await this.database.query<JobKey>('SELECT DISTINCT workspace FROM jobs', []);
    return rows.map(({ workspace }) => workspace);
  }

  /** Newest first. */
  list(workspace: string): Promise<JobRow[]> {
    return this.database.read((manager) =>
      manager.find(jobs, { where: { workspace }, order: { started_ms: 'DESC', id: 'ASC' } }),
    );
  }

  /** A job that has ended never changes again; then this gives false. */
  async updateUnfinished(key: JobKey, change: Partial<JobRow>): Promise<boolean> {
    const { affected } = await this.database.read((manager) => manager.update(jobs, unfinished(key), change));
    return affected === 1;
  }

  /** Ends the jobs of any workspace whose server has been silent since that time. */
  async endSilent(sinceMs: number, change: Partial<JobRow>): Promise<void> {
    const where = { status: In(UNFINISHED), updated_ms: LessThan(sinceMs) };
    await this.database.read((manager) => manager.update(jobs, where, change));
  }

  /** Locks the job's row first, so that no part can slip in behind a cancellation or a purge. */
  addPart(key: JobKey, ordinal: number, bytes: Buffer): Promise<boolean> {
    return this.database.transaction(async (manager) => {
      const { affected } = await manager.update(jobs, unfinished(key), { status: 'RUNNING' });
      if (affected === 1)
        await manager.insert(jobParts, { ...key, ordinal, base64: bytes.toString('base64') });
      return affected === 1;
    });
  }

  async readPart(key: JobKey, ordinal: number): Promise<Buffer | undefined> {
    const part = await this.database.read((manager) => manager.findOneBy(jobParts, { ...key, ordinal }));
    return part ? Buffer.from(part.base64, 'base64') : undefined;
  }

  /** A few at a time, since one large delete would hold up everything else on SQLite. */
  async removeParts({ workspace, id }: JobKey): Promise<void> {
    const sql = `DELETE FROM job_parts WHERE workspace = ? AND id = ? AND ordinal IN
      (SELECT ordinal FROM job_parts WHERE workspace = ? AND id = ? LIMIT 8) RETURNING ordinal`;
    while ((await this.database.query(sql, [workspace, id, workspace, id])).length > 0) await yieldToOthers();
  }

  /** Whatever its status, the job ends as `change` says and loses its file. */
  async overwrite(key: JobKey, change: Partial<JobRow>): Promise<void> {
    await this.database.read((manager) => manager.update(jobs, key, change));
    await this.removeParts(key);
  }

  /** Only for a job that has ended. */
  async remove(key: JobKey): Promise<void> {
    await this.removeParts(key);
    await this.database.read((manager) => manager.delete(jobs, key));
  }
}

function unfinished(key: JobKey): FindOptionsWhere<JobRow> {
  return { ...key, status: In(UNFINISHED) };
}
