import { graphql, type ResultOf } from './graphql';
import { ApiError, request } from './request';

const POLL_MS = 400;

const JOB = graphql(`
  query Job($id: ID!) {
    job(id: $id) { id status done total result error { code message } file { name path bytes mediaType } }
  }
`);

export type Job = NonNullable<ResultOf<typeof JOB>['job']>;

/** The job itself has ended badly, as opposed to a question about it. */
export class JobError extends ApiError {}

/** Waits until a job is done, and throws if it ends in any other way. */
export async function awaitJob(id: string, onProgress?: (job: Job) => void): Promise<Job> {
  for (;;) {
    const { job } = await request(JOB, { id });
    if (!job) throw new JobError('NOT_FOUND', 'The job is no longer kept.');
    onProgress?.(job);
    if (job.status === 'DONE') return job;
    if (job.status !== 'QUEUED' && job.status !== 'RUNNING') {
      throw new JobError(job.error?.code ?? job.status, job.error?.message ?? 'The job was cancelled.');
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
