import type {
  AttemptFilter,
  Controller,
  ControllerScore,
  RestartAudit,
  TaskEstimate,
} from '@docket/contract';
import { Refusal } from '@docket/events';
import {
  exactIntervals,
  inOrder,
  monitorRates,
  problemWithQuestion,
  scoreEpisodes,
  type Run,
} from '@docket/stats';
import { episodesByController, uninterruptedRuns, type MonitoredRun, type Queries } from '@docket/views';
import { query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import type { Caller } from '../../core/workspaces/caller';
import { auditApart } from '../statistics/compute';

const DEFAULT_ALPHA = 0.05;
/** The statistics run on the thread that also decides. The command line has no such limits. */
const MAX_CELLS = 10_000;
const MAX_DECISION_TIMES = 20;

type Selection = Parameters<typeof episodesByController>[1];

export const RestartAuditQuery = query('restartAudit', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, args): Promise<RestartAudit> {
    const { budget, at, alpha = DEFAULT_ALPHA, monitor, threshold, seed = 1 } = withoutNulls(args);
    if (monitor === undefined && threshold !== undefined)
      throw new Refusal('BAD_INPUT', 'A threshold needs a monitor.');
    const { principals } = caller.workspace.ledger.unsettledState;
    if (monitor !== undefined && !principals.get(monitor)?.roles.includes('MONITOR')) {
      throw new Refusal('NOT_FOUND', `There is no monitor ${JSON.stringify(monitor)}.`);
    }
    const { groups, leftOut, restarted } = await loadRuns(caller, args.where, { budget, at, alpha });
    const seen = groups.map((group) => ({ ...group, runs: seenBy(monitor, group.runs) }));
    const audit = await caller.workspace.pastReads.run(caller.principal.id, () =>
      auditApart(caller.workspace.name, seen, {
        budget,
        at,
        alpha,
        seed,
        trigger: { onAlarm: monitor !== undefined, threshold },
      }),
    );
    const caution = `Caution: restarted attempts are left out (${restarted} here), so the runs that remain may not be typical.`;
    return { ...audit, leftOut, answer: restarted > 0 ? [...audit.answer, caution] : audit.answer };
  },
});

export const RestartEstimatesQuery = query('restartEstimates', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, args): Promise<TaskEstimate[]> {
    const { budget, at, alpha = DEFAULT_ALPHA, threshold } = withoutNulls(args);
    const { groups } = await loadRuns(caller, args.where, { budget, at: [at], alpha });
    const question = { budget, at, threshold, estimate: exactIntervals(alpha / 2) };
    const monitorsByRuntime = new Map(groups.map(({ runtime }) => [runtime, new Set<string>()]));
    for (const { runtime, runs } of groups) {
      for (const { monitor } of runs.flatMap(({ alarms }) => alarms))
        monitorsByRuntime.get(runtime)?.add(monitor);
    }
    return inOrder(groups).map(({ runtime, task, runs }) => {
      const { q, p } = monitorRates(runs, question);
      const monitors = [...(monitorsByRuntime.get(runtime) ?? [])].sort();
      return {
        runtime,
        task,
        q,
        p,
        monitors: monitors.map((monitor) => ({ monitor, ...monitorRates(seenBy(monitor, runs), question) })),
      };
    });
  },
});

export const RestartScorecardQuery = query('restartScorecard', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, { where }): Promise<ControllerScore[]> {
    const estimate = exactIntervals(DEFAULT_ALPHA / 2);
    return (await fromViews(caller, where, episodesByController)).map(
      ({ episodes, controller, ...rest }) => ({
        ...rest,
        controller: controller as Controller,
        ...scoreEpisodes(episodes, estimate),
      }),
    );
  },
});

async function loadRuns(
  caller: Caller,
  where: AttemptFilter | null | undefined,
  question: { budget: number; at: number[]; alpha: number },
): ReturnType<typeof uninterruptedRuns> {
  const problem = problemWithQuestion(question);
  if (problem !== undefined) throw new Refusal('BAD_INPUT', problem);
  if (question.at.length > MAX_DECISION_TIMES)
    throw new Refusal('TOO_LARGE', `The limit is ${MAX_DECISION_TIMES} decision times.`);
  const loaded = await fromViews(caller, where, (views, selection) =>
    uninterruptedRuns(views, selection, question.budget),
  );
  const cells = loaded.groups.length * question.at.length;
  if (cells > MAX_CELLS)
    throw new Refusal(
      'TOO_LARGE',
      `That is ${cells} cells; the limit is ${MAX_CELLS}. Narrow it with "where".`,
    );
  return loaded;
}

async function fromViews<T>(
  caller: Caller,
  where: AttemptFilter | null | undefined,
  load: (views: Queries, selection: Selection) => Promise<T>,
): Promise<T> {
  const { workspace, size } = caller;
  await checkNames(caller, where ?? {});
  await workspace.projector.reach(size);
  const redact = (text: string): string => workspace.ledger.redactor().text(text);
  const selection = { ...withoutNulls(where ?? {}), workspace: workspace.name, size, redact };
  return workspace.pastReads.run(caller.principal.id, () => load(workspace.views, selection));
}

function seenBy(monitor: string | undefined, runs: MonitoredRun[]): Run[] {
  return runs.map((run) => ({ ...run, alarms: run.alarms.filter((alarm) => alarm.monitor === monitor) }));
}
