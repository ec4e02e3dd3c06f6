// What a thread of the pool runs.
import { drawPersonalData, drawReport } from '@docket/documents';
import { assessMonitors, auditRestarts } from '@docket/stats';

const TASKS = { assessMonitors, auditRestarts, drawPersonalData, drawReport };

export type Tasks = typeof TASKS;

export default function runTask({ name, args }: { name: keyof Tasks; args: unknown[] }): unknown {
  return (TASKS[name] as (...args: unknown[]) => unknown)(...args);
}
