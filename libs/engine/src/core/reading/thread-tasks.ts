// What a thread of the pool runs.
import { drawReport } from '@docket/documents';
import { auditRestarts, estimateFailProne } from '@docket/stats';

const TASKS = { auditRestarts, drawReport, estimateFailProne };

export type Tasks = typeof TASKS;

export default function runTask({ name, args }: { name: keyof Tasks; args: unknown[] }): unknown {
  return (TASKS[name] as (...args: unknown[]) => unknown)(...args);
}
