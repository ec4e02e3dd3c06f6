// A large estimate or audit takes seconds, for which no decision and no halt may wait.
import { Refusal } from '@docket/events';
import {
  assessMonitors,
  auditRestarts,
  MOST_MONITORS,
  type EstimateQuestion,
  type LabelledItem,
  type MonitorAssessment,
} from '@docket/stats';
import { threadPool } from '../../core/reading/thread-pool';

/** Verdicts, or runs at decision times. Fewer take less time than starting a thread does. */
const LARGE = 10_000;

export function assessApart(
  workspace: string,
  question: EstimateQuestion & { items: LabelledItem[] },
): Promise<MonitorAssessment> {
  if (question.monitors.length > MOST_MONITORS)
    throw new Refusal('TOO_LARGE', `An estimate takes at most ${MOST_MONITORS} monitors.`);
  if (question.items.length * question.monitors.length < LARGE)
    return Promise.resolve(assessMonitors(question));
  return threadPool.run(workspace, 'assessMonitors', [question], tooLargeFor('monitors estimate'));
}

export function auditApart(
  workspace: string,
  ...args: Parameters<typeof auditRestarts>
): Promise<ReturnType<typeof auditRestarts>> {
  const [groups, { at }] = args;
  const runs = groups.reduce((sum, group) => sum + group.runs.length, 0);
  return runs * at.length < LARGE
    ? Promise.resolve(auditRestarts(...args))
    : threadPool.run(workspace, 'auditRestarts', args, tooLargeFor('restart audit'));
}

function tooLargeFor(command: string): string {
  return `That is too much to work out here. Give a table to "docket ${command}".`;
}
