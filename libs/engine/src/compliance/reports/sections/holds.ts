import type { ReportSection } from '@docket/contract';
import type { Composer } from '../composer';

/** An incident's first page says that it is held, so its report has this only if retention is affected. */
export async function holds(the: Composer): Promise<ReportSection[]> {
  const inForce = the.figure('holds/inForce', 'Legal holds in force');
  const paused = the.figure('holds/retentionPaused', 'Legal holds that keep content back from retention');
  if (the.report.data.incident !== undefined && paused.value === 0) return [];
  return [
    {
      key: 'holds',
      title: 'Legal holds',
      text: 'As they stand at the checkpoint. Neither erasure nor retention touches the events that a hold covers.',
      figures: [inForce, paused],
      charts: [],
      tables: await the.eventTable(paused),
    },
  ];
}
