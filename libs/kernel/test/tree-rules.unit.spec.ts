import { rulesOfTree } from '../src';
import { ALL, Gate } from './gate';

const TASK = {
  type: 'object',
  message: 'A task needs a status.',
  required: ['status', 'bonus'],
  additionalProperties: false,
  properties: { status: { enum: ['open', 'done'] }, bonus: { type: 'number', maximum: 987 } },
};
const RULES = {
  schemas: { '/tasks/*': TASK, '/pay/*': { type: 'number' } },
  invariants: [
    { name: 'kept', at: '/tasks/*', expr: 'after != null', message: 'Tasks stay.' },
    { name: 'capped', at: '/pay', expr: 'size(after) < 9' },
  ],
};

function rulesOf(gate: Gate, path: string[] = [], who = 'agent') {
  return rulesOfTree('t', path, {
    state: gate.state,
    principal: gate.state.principals.get(who)!,
    time: gate.time,
  });
}
const places = (gate: Gate, path?: string[]) => rulesOf(gate, path)!.schemas.map(({ at }) => at);

test('an agent gets the schemas and the messages for where it may write, and no expression', () => {
  const gate = new Gate()
    .policy(RULES)
    .allow('READ', '')
    .allow('REPLACE', '/tasks/t1', 'before.owner == agent.id');
  expect(rulesOf(gate)).toEqual({
    schemas: [{ at: '/tasks/*', schema: TASK, message: TASK.message }],
    invariants: [{ name: 'kept', at: '/tasks/*', message: 'Tasks stay.' }],
  });
  expect(rulesOf(gate, [], 'admin')!.invariants).toEqual(RULES.invariants);
});

test('to read gives no rule, and a tree with no grant looks like none', () => {
  expect(rulesOf(new Gate().policy(RULES).allow('READ', ''))).toEqual({ schemas: [], invariants: [] });
  expect(rulesOf(new Gate().policy(RULES))).toBeUndefined();
});

test('a path keeps to the rules at, above and beneath it, in any spelling', () => {
  const gate = new Gate().policy(RULES).allow(ALL, '');
  expect(places(gate)).toEqual(['/tasks/*', '/pay/*']);
  for (const path of [['tasks'], ['Tasks', 't1', 'status']]) expect(places(gate, path)).toEqual(['/tasks/*']);
});

test('a DENY takes rules away only where it leaves no way to write', () => {
  const allowed = () => new Gate().policy(RULES).allow(ALL, '');
  expect(places(allowed().deny('ADD REPLACE REMOVE', '/PAY'))).toEqual(['/tasks/*']);
  expect(places(allowed().deny('ADD REPLACE', '/pay').deny('REMOVE', '/pay/*'))).toEqual(['/tasks/*']);
  for (const gate of [
    allowed().deny('REMOVE', '/pay'),
    allowed().deny(ALL, '/pay/ann'),
    allowed().deny(ALL, '/pay', 'after == 1'),
  ])
    expect(places(gate)).toEqual(['/tasks/*', '/pay/*']);
});

test('a schema loses what it says of the members that the agent may not write', () => {
  const schema = { type: 'object', required: ['status'], properties: { status: TASK.properties.status } };
  for (const gate of [
    new Gate().allow(ALL, '/tasks/*/status'),
    new Gate().allow(ALL, '/tasks').deny(ALL, '/tasks/*/bonus'),
  ])
    expect(rulesOf(gate.policy(RULES))!.schemas[0]!.schema).toEqual(schema);
});

test('a schema of the whole tree is followed through references, lists and maps', () => {
  const $defs = {
    root: {
      properties: {
        tasks: { additionalProperties: { $ref: '#/$defs/task' } },
        vault: { $ref: '#/$defs/vault' },
      },
    },
    task: { properties: { notes: { items: { $ref: '#/$defs/note' } }, bonus: { const: 987 } } },
    note: { properties: { replies: { items: { $ref: '#/$defs/note' } } } },
    vault: { const: 'secret' },
  };
  const whole = {
    $ref: '#/$defs/root',
    anyOf: [{ required: ['vault'] }],
    description: 'With a vault',
    $defs,
  };
  const gate = new Gate().policy({ schemas: { '': whole } }).allow('ADD', '/tasks/*/notes');
  const task = { allOf: [{ properties: { notes: $defs.task.properties.notes } }] };
  expect(rulesOf(gate)!.schemas[0]!.schema).toEqual({
    allOf: [{ properties: { tasks: { additionalProperties: task } } }],
    $defs: { note: $defs.note },
  });
});
