import { MAX_SAMPLE_SIZE, problemWithSeed } from '@docket/audit';
import { badInputAt } from '@docket/events';
import { withTightHeap } from '../../core/admission/heap';
import { command, rolesFor } from '../../core/bus/declare';
import type { JobView } from '../../core/jobs/job-view';
import { Jobs } from '../../core/jobs/jobs';
import { withoutNulls } from '../../core/reading/inputs';
import { minuteOf } from '../../core/sentences/words';
import { ReportDrawer } from '../reports/report-drawer';
import { planReport } from '../reports/start-report';
import { makePackage } from './make-package';

const DEFAULT_SAMPLE_SIZE = 25;

export const StartAuditPackageCommand = command('startAuditPackage', {
  roles: rolesFor('ReportIssued'),
  isAlone: true,
  inject: [Jobs, ReportDrawer],
  async run(caller, { input }, jobs, drawer): Promise<JobView> {
    const { since, until, seed, sampleSize = DEFAULT_SAMPLE_SIZE } = withoutNulls(input);
    const problem = seed === undefined ? undefined : problemWithSeed(seed);
    if (problem) throw badInputAt(['seed'], problem);
    if (sampleSize < 1 || sampleSize > MAX_SAMPLE_SIZE)
      throw badInputAt(['sampleSize'], `must be from 1 to ${MAX_SAMPLE_SIZE.toLocaleString('en-US')}`);

    const planned = await planReport(caller, { since, until });
    const { size } = planned.pin;
    const { history } = caller.workspace.ledger;
    if (until !== undefined && (await history.sizeBefore(until, size)) === 0) {
      const began = minuteOf((await history.leafAt(0)).time);
      throw badInputAt(['until'], `the ledger began only on ${began}, so it says nothing of this period`);
    }
    return jobs.start(caller, {
      kind: 'AUDIT_PACKAGE',
      asked: input,
      size,
      run: (job) =>
        withTightHeap(() => makePackage({ ...caller, size }, { planned, seed, sampleSize }, job, drawer)),
    });
  },
});
