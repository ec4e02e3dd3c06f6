import type { ProposalCount } from '@docket/contract';
import { command, query } from '../../core/bus/declare';
import type { JobView } from '../../core/jobs/job-view';
import { Jobs } from '../../core/jobs/jobs';
import { countProposals } from './count-proposals';
import { Exporter } from './exporter';

export const ProposalCountsQuery = query('proposalCounts', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { isEmpty: (counts: ProposalCount[]) => counts.every(({ total }) => total === 0) },
  run(caller, { where, per }): Promise<ProposalCount[]> {
    return countProposals(caller, where ?? {}, per ?? 'DAY');
  },
});

export const StartExportCommand = command('startExport', {
  roles: ['OPERATOR', 'AUDITOR'],
  isAlone: true,
  inject: [Jobs, Exporter],
  async run(caller, { input }, jobs, exporter): Promise<JobView> {
    const table = await exporter.prepare(caller, input);
    const { name, mediaType, size } = table;
    return jobs.start(caller, {
      kind: 'EXPORT',
      asked: input,
      size,
      async run(job) {
        const result = { rows: 0 };
        const text = table.text(({ rows, done, total }) => {
          result.rows = rows;
          job.progress(done, total);
          return job.pace();
        });
        await job.saveFile({ name, mediaType, about: await table.about() }, text);
        return result;
      },
    });
  },
});
