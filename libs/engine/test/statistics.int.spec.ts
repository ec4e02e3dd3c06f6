import { auditRestarts, assessMonitors, seededNumbers } from '@docket/stats';
import { built } from '@test/built';

const { auditApart, assessApart } = built('libs/engine/src/oversight/statistics/compute');
const next = seededNumbers(1);

/** The result as JSON, and whether the event loop turned before it came. */
async function watched(work: Promise<unknown>) {
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  return [JSON.stringify(await work), hasTurned];
}

test('a large estimate leaves the event loop free, and comes out the same', async () => {
  const monitors = [...'abcde'].map((id) => ({ id }));
  const items = Array.from({ length: 2000 }, (_, index) => ({
    id: String(index),
    truth: index % 2 ? ('GOOD' as const) : ('BAD' as const),
    approvers: [...'abcde'].filter(() => next() < 0.5),
  }));
  const question = { monitors, items, theta: 0.5 };
  expect(await watched(assessApart('w', question))).toEqual([JSON.stringify(assessMonitors(question)), true]);
});

test('so does a large restart audit', async () => {
  const runs = Array.from({ length: 10_000 }, () => ({
    calls: Math.ceil(next() * 20),
    success: next() < 0.5,
    alarms: [],
  }));
  const groups = [{ task: 'job', runtime: 'model', runs }];
  const question = { budget: 20, at: [5], alpha: 0.05, seed: 1, trigger: { onAlarm: false } };
  expect(await watched(auditApart('w', groups, question))).toEqual([
    JSON.stringify(auditRestarts(groups, question)),
    true,
  ]);
});
