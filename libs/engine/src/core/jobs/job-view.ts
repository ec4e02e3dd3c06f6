import type { Job, Refusal } from '@docket/contract';
import { UNFINISHED, type JobRow } from '@docket/views';
import type { JobFile, Lasting } from './running-job';

export type JobView = Omit<Job, 'replay' | 'file'> & { file?: JobFile & { path: string } };

interface Outcome {
  result?: unknown;
  file?: JobFile;
  error?: Refusal;
  lasting?: Lasting;
}

export function outcomeOf(row: JobRow): Outcome {
  return JSON.parse(row.outcome ?? '{}') as Outcome;
}

export function ending(status: JobRow['status'], atMs: number, outcome: Outcome = {}): Partial<JobRow> {
  return { status, updated_ms: atMs, outcome: JSON.stringify(outcome) };
}

export function jobView(row: JobRow): JobView {
  const { id, status, done, total } = row;
  const { result, file, error } = outcomeOf(row);
  return {
    id,
    kind: row.kind as Job['kind'],
    status,
    startedBy: row.owner,
    startedAt: new Date(row.started_ms).toISOString(),
    endedAt: UNFINISHED.includes(status) ? undefined : new Date(row.updated_ms).toISOString(),
    position: row.size - 1,
    done,
    total,
    error,
    result,
    file: file && { ...file, path: `/jobs/${id}/file` },
  };
}
