import { stringifyExact } from '@docket/json';
import { readAtif } from '../src';

const step = (step_id: number, command: string, more: object = {}) => ({
  step_id,
  source: 'agent',
  tool_calls: [{ tool_call_id: 'c', function_name: 'bash', arguments: { command, dir: '/' } }],
  ...more,
});
const run = (steps: object[], more: object = {}) => ({
  schema_version: 'ATIF-v1.7',
  session_id: 's',
  agent: { name: 'coder' },
  steps,
  ...more,
});
const read = (value: object) => readAtif(JSON.stringify(value));
const ids = (value: object) => read(value).calls.map(({ id }) => id);

test('a plain trajectory and a wrapped one give their calls as they are', () => {
  const calls = [{ tool: 'bash', args: { command: 'ls', dir: '/' } }];
  expect(read(run([{ step_id: 1, source: 'user', tool_calls: null }, step(2, 'ls')]))).toMatchObject({
    agent: 'coder',
    name: 's',
    calls,
  });
  const converted = { source: 'agent', tool_calls: [{ tool_name: 'bash', arguments: calls[0]!.args }] };
  expect(read({ trial_name: 'trial', trajectory: run([converted]) })).toMatchObject({
    agent: 'coder',
    name: 'trial',
    calls,
  });
});

test("a subagent's calls count, and copied context does not", () => {
  const { calls } = read(
    run([step(1, 'old', { is_copied_context: true }), step(2, 'new')], {
      subagent_trajectories: [run([step(1, 'sub')])],
    }),
  );
  expect(calls.map(({ args }: any) => args.command)).toEqual(['new', 'sub']);
});

test('ids survive another layout and a longer file, and differ between runs and repeats', () => {
  const original = ids(run([step(1, 'ls'), step(1, 'ls')]));
  const reordered = JSON.stringify(run([step(1, 'ls'), step(1, 'ls'), step(3, 'pwd')]), null, 2).replaceAll(
    /("command": "\w+"),\s+("dir": "\/")/g,
    '$2,$1',
  );
  expect(
    readAtif(reordered)
      .calls.slice(0, 2)
      .map(({ id }) => id),
  ).toEqual(original);
  const others = [...ids(run([step(1, 'pwd')])), ...ids(run([step(1, 'ls')], { session_id: 't' }))];
  expect(new Set([...original, ...others]).size).toBe(4);
});

test('a large integer reaches the kernel unrounded', () => {
  const text = JSON.stringify(run([step(1, 'N')])).replace('"N"', '9007199254740993');
  expect(stringifyExact(readAtif(text).calls[0]!.args)).toContain('9007199254740993');
});

test.each([
  ['{"steps": [', 'cut off'],
  ['{"reward": 1}', 'not an ATIF trajectory'],
  ['{"trajectory": {}}', 'trajectory.steps: is missing'],
  ['{"steps": [{"source": "agent", "tool_calls": [{}]}]}', 'steps[0].tool_calls[0]: has no function_name'],
])('%s is refused', (text, cause) => {
  expect(() => readAtif(text)).toThrow(cause);
});
