import { command, query } from '../core/bus/declare';
import type { JobView } from '../core/jobs/job-view';
import { Jobs } from '../core/jobs/jobs';

export const JobQuery = query('job', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [Jobs],
  run(caller, { id }, all): Promise<JobView | undefined> {
    return all.find(caller, id);
  },
});

export const JobsQuery = query('jobs', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [Jobs],
  run(caller, _, all): Promise<JobView[]> {
    return all.list(caller);
  },
});

export const CancelJobCommand = command('cancelJob', {
  roles: ['OPERATOR', 'AUDITOR'],
  isAlone: true,
  inject: [Jobs],
  run(caller, { id }, all): Promise<JobView> {
    return all.cancel(caller, id);
  },
});
