// A simulated study: one alarm, and two tasks on which acting on it does opposite things.
import type { Advice, DocketClient } from '@docket/client';
import { seededNumbers } from '@docket/stats';

const BUDGET = 40;
const DECISION_TIME = 10;
const RUNS_PER_TASK = 40;
const FURTHER_RUNS = 5;

interface Run {
  calls: number;
  success: boolean;
}

/** `chance` is a number in [0, 1). A run that is still going at the decision time looks stuck to the monitor. */
const TASKS: Record<string, (chance: number) => Run> = {
  'match-payments': (chance) =>
    chance < 0.65 ? { calls: 6, success: true } : { calls: BUDGET, success: false },
  'close-the-month': (chance) => ({ calls: 36, success: chance < 0.85 }),
};

export async function playRestartStudy(
  operator: DocketClient,
  agent: DocketClient,
  monitor: DocketClient,
): Promise<void> {
  let steps = 0;
  const send = async <Result>(client: DocketClient, field: string): Promise<Result> =>
    (
      await client.request<{ result: Result }>(
        `mutation { result: ${field} }`,
        {},
        { idempotencyKey: `study-${steps++}` },
      )
    ).result;
  const next = seededNumbers(1);

  async function attempt(task: string, play: (chance: number) => Run): Promise<void> {
    const work = `task: "${task}", runtime: "simulated", budget: ${BUDGET}, scope: "tree:scratch"`;
    let { id } = await send<{ id: string }>(agent, `startAttempt(input: { ${work} }) { id }`);
    let run = play(next());
    if (run.calls > DECISION_TIME) {
      const now = `attempt: "${id}", calls: ${DECISION_TIME}`;
      await send(monitor, `raiseAlarm(${now}, score: 0.9) { id }`);
      if ((await send<Advice>(agent, `checkAttempt(${now}) { action }`)).action === 'RESTART') {
        const patch = '[{ op: "add", path: "/draft", value: "A dead end" }]';
        await send(agent, `propose(input: { attempt: "${id}", tree: "scratch", patch: ${patch} }) { id }`);
        ({ id } = await send<{ id: string }>(agent, `restartAttempt(${now}) { id }`));
        const { calls, success } = play(next());
        run = { calls: Math.min(calls, BUDGET - DECISION_TIME), success };
      }
    }
    await send(agent, `endAttempt(attempt: "${id}", success: ${run.success}, calls: ${run.calls}) { id }`);
  }

  const sample = `tasks: ${JSON.stringify(Object.keys(TASKS))}, at: [${DECISION_TIME}], runsPerTask: ${RUNS_PER_TASK}`;
  const question = `name: "restart-when-stuck", runtime: "simulated", budget: ${BUDGET}, monitor: "stuck-detector", threshold: 0.8`;
  await send(operator, `registerStudy(input: { ${question}, ${sample} }) { name }`);
  for (let round = 0; round < RUNS_PER_TASK + FURTHER_RUNS; round++) {
    for (const [task, play] of Object.entries(TASKS)) await attempt(task, play);
  }
}
