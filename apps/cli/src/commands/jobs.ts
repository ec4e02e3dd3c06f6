import type { Job } from '@docket/client';
import { connect } from '../connect';
import { CANCEL, describeProgress, JOB } from '../follow-job';
import { report, type ReportFlags } from '../output';

export async function jobs(flags: ReportFlags & { cancel?: string }): Promise<void> {
  const client = connect();
  const found =
    flags.cancel === undefined
      ? (await client.request<{ jobs: Job[] }>(`{ jobs { ${JOB} } }`)).jobs
      : [(await client.request<{ cancelJob: Job }>(CANCEL, { id: flags.cancel })).cancelJob];
  report(flags, { jobs: found }, () =>
    found.length === 0 ? ['There are no jobs.'] : found.map(describeJob),
  );
}

function describeJob(job: Job): string {
  const { id, startedAt, kind, startedBy, error } = job;
  return `${id}  ${startedAt}  ${kind} for ${startedBy}: ${describeProgress(job)}${error ? `. ${error.message}` : ''}`;
}
