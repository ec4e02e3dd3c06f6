import { setTimeout as sleep } from 'node:timers/promises';
import { DocketError, type DocketClient, type Job } from '@docket/client';
import { Progress } from './output';

export const JOB = 'id kind status startedBy startedAt endedAt position done total error { code message }';
export const CANCEL = `mutation ($id: ID!) { cancelJob(id: $id) { ${JOB} } }`;
const MAX_POLL_MS = 500;

/** Waits for a job, showing its progress, and gives it once it is done. Ctrl-C cancels it. */
export async function followJob(client: DocketClient, id: string, doing: string): Promise<Job> {
  const query = `query ($id: ID!) { job(id: $id) { ${JOB} result file { name mediaType bytes path } } }`;
  const progress = new Progress();
  const cancel = (): void => void client.request(CANCEL, { id }).catch(() => undefined);
  process.once('SIGINT', cancel);
  try {
    for (let pauseMs = 10; ; pauseMs = Math.min(2 * pauseMs, MAX_POLL_MS)) {
      const { job } = await client.request<{ job: Job | null }>(query, { id });
      if (!job) throw new DocketError('UNAVAILABLE', 'The job is gone. Start it again.');
      if (job.status === 'DONE') return job;
      if (job.status === 'CANCELLED') throw new DocketError('CONFLICT', 'The job was cancelled.');
      if (job.error) throw new DocketError(job.error.code, job.error.message);
      progress.update(`${doing}: ${describeProgress(job)}`);
      await sleep(pauseMs);
    }
  } finally {
    process.off('SIGINT', cancel);
    progress.end();
  }
}

export function describeProgress({ status, done, total }: Job): string {
  if (status === 'QUEUED') return 'waiting for other jobs';
  if (status !== 'RUNNING') return status.toLowerCase();
  return total ? `${Math.floor((100 * done) / total)}%` : 'starting';
}
