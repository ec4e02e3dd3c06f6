import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@test/scratch';
import { RunCollector } from '../src';

const folder = scratchFolder();

async function collect(content: string | Buffer, layout: object = {}, alarms?: string) {
  const collector = new RunCollector();
  writeFileSync(join(folder, 'runs'), content);
  await collector.addRuns([join(folder, 'runs')], layout);
  if (alarms !== undefined) {
    writeFileSync(join(folder, 'alarms'), alarms);
    await collector.addAlarms(join(folder, 'alarms'), {}, true);
  }
  return {
    groups: collector.groups,
    problems: collector.problems.map((problem) => problem.slice(folder.length + 1)),
  };
}

const CLEAN = 'task,run,calls,success,cost_usd\n"a, é",1,1200,true,1.234\n"a, é",2,7,false,0.5\n';
const RECORDS = [
  { task: 'a, é', run: 1, calls: 1200, success: true, cost_usd: 1.234 },
  { Task: 'a, é', run: '2', calls: '7', success: 0, costUsd: 0.5 },
];
const EXPECTED = [
  {
    runtime: 'default',
    task: 'a, é',
    runs: [
      { calls: 1200, success: true, costUsd: 1.234 },
      { calls: 7, success: false, costUsd: 0.5 },
    ],
  },
];

test.each<[string, string | Buffer]>([
  ['clean', CLEAN],
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR alone', CLEAN.replaceAll('\n', '\r')],
  [
    'UTF-16 with tabs',
    Buffer.from(
      '\uFEFFtask\trun\tcalls\tsuccess\tcost_usd\na, é\t1\t1200\tPASS\t1.234\na, é\t2\t7\tFail\t0.5',
      'utf16le',
    ),
  ],
  [
    'semicolons and decimal commas',
    'sep=;\nTASK;Run;Calls;Success;Cost (USD)\na, é;1;1.200;1,0;1,234\na, é;2;7,0;0;0,5\n',
  ],
  [
    'titles, blank rows and a second header',
    `Runs, "final,,\n\n,,,\n${CLEAN.replace('\n"a, é",2', '\n\n,,,,\n# more\ntask,run,calls,success,cost_usd\n"a, é",2')}\n\n`,
  ],
  [
    'spaces, extra columns and other words',
    ' note , task, run, calls, success, cost_usd,\n"x\ny", "a, é", 1, "1,200", Yes, $1.234,\n, "a, é", 2, 7, no , .5,\n',
  ],
  ['JSON', JSON.stringify(RECORDS, null, 2)],
  ['JSON under a key', JSON.stringify({ title: 'x', runs: RECORDS })],
  ['JSON Lines with CR alone', RECORDS.map((record) => JSON.stringify(record)).join('\r')],
  ['JSON Lines', RECORDS.map((record) => JSON.stringify(record)).join('\r\n\r\n')],
])('%s reads the same', async (_, content) => {
  expect(await collect(content)).toEqual({ groups: EXPECTED, problems: [] });
});

test('other names are mapped, and a mark settles what the file does not', async () => {
  const text = 'Job;Steps;OK;seconds\nx;3;y;1,234';
  const { groups } = await collect(text, {
    names: { task: 'job', calls: 'Steps', success: 'OK' },
    decimalMark: ',',
  });
  expect(groups[0]!.runs).toEqual([{ calls: 3, success: true, seconds: 1.234 }]);
});

const HEAD = 'task,run,calls,success\n';
test.each([
  [
    'a fractional reward',
    `${HEAD}a,1,3,1\n\na,2,3,0.5`,
    'runs, line 4: success is "0.5", which is a fraction',
  ],
  ['a missing outcome', `${HEAD}"a\nb",1,3,1\na,2,3,`, 'runs, line 4: success is missing'],
  ['an unknown word', `${HEAD}a,1,3,maybe`, 'line 2: success is "maybe", which is neither'],
  [
    'a repeated run',
    `${HEAD}a,1,3,1\nb,1,3,1\na,1,4,0`,
    'line 4: the run "1" of this task is given twice; the first is in',
  ],
  [
    'an ambiguous number',
    'task;calls;success\na;1,200;1',
    'line 2: calls is 1,200, which could be a fraction or thousands',
  ],
  ['a fraction of a call', `${HEAD}a,1,3.5,1`, 'line 2: calls is 3.5, and must be a whole number'],
  ['negative calls', `${HEAD}a,1,-3,1`, 'cannot be negative'],
  ['an unquoted decimal comma', `${HEAD}a,1,3,0,5`, 'line 2: it has 5 cells'],
  [
    'two spellings of a task',
    `${HEAD}Build,1,3,1\nbuild,2,3,1`,
    'line 3: task is "build" here and "Build" earlier',
  ],
  ['a task with a stray control character', `${HEAD}a,1,3,1\na\x07,2,3,1`, 'line 3: task is'],
  ['a NUL', `${HEAD}a\0,2,3,1`, 'it holds a NUL character'],
  ['an open quotation mark', `${HEAD}a,1,3,1\n"a,2,3,1\n`, 'line 3: a quotation mark'],
  [
    'a missing column',
    'task,steps,success\na,1,1',
    'no column named calls (it has "task", "steps", "success")',
  ],
  ['a repeated column', 'task,calls,success,Success\na,1,1,0', 'two columns are named'],
  [
    'a bad item of a list',
    '[\n{"task":"a","calls":1,"success":[1]},\n{"task":"a","calls":1,"success":1}]',
    'runs, line 2: success is a list',
  ],
  [
    'a cut line of JSON',
    '{"task":"a","calls":1,"success":1}\n{"task":"a",',
    'runs, line 2: it is not valid JSON',
  ],
  [
    'a trajectory with a fractional reward',
    '{"task_name":"a","reward":0.4,"trajectory":{"steps":[]}}',
    'runs: reward is "0.4", which is a fraction',
  ],
  ['a trajectory with no outcome', '{"steps":[]}', 'reward, the outcome of the run, is missing'],
  ['nothing', '\n', 'it is empty'],
])('%s is named', async (_, content, cause) => {
  expect((await collect(content)).problems).toEqual([expect.stringContaining(cause)]);
});

test('a trajectory counts steps of the model, not tool calls', async () => {
  const call = { function_name: 'bash' };
  const steps = [{ source: 'user' }, { source: 'agent', tool_calls: [call, call] }, { source: 'agent' }];
  const trial = {
    task_name: 't',
    reward: 1,
    started_at: '2026-01-01T00:00:00Z',
    ended_at: '2026-01-01T00:01:30Z',
    trajectory: { agent: { name: 'a', model_name: 'm' }, steps },
  };
  expect((await collect(JSON.stringify(trial))).groups).toEqual([
    { runtime: 'a/m', task: 't', runs: [{ calls: 2, success: true, seconds: 90 }] },
  ]);
});

test('an alarm must name exactly one run', async () => {
  const { groups, problems } = await collect(
    `${HEAD}a,x,3,1\na,1,3,1\nb,1,3,1`,
    {},
    'run;calls;score\nx;2;0,75\ny;2;1\n1;2;1',
  );
  expect(groups[0]!.runs[0]!.alarms).toEqual([{ calls: 2, score: 0.75 }]);
  expect(problems).toEqual([
    'alarms, line 3: no run is named "y"',
    'alarms, line 4: several runs are named "1"',
  ]);
});

test.each(['// exported today', '```json'])(
  'JSON after %s is refused as JSON, not as CSV',
  async (remark) => {
    const { problems } = await collect(`${remark}\n${JSON.stringify(RECORDS, null, 1)}`);
    expect(problems).toEqual([expect.stringContaining('starts with a comment or a code fence')]);
  },
);
