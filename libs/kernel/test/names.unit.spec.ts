import { hash } from 'node:crypto';
import fc from 'fast-check';
import { foldName } from '../src';
import { ALL, Gate } from './gate';
import { Tiered } from './tiered';

const COMPOSED = 'r\u00e9sum\u00e9';
const DECOMPOSED = 're\u0301sume\u0301';
const anyTool = () => new Gate().allow('CALL', 'tool:*');

describe.each([
  ['bash', 'Bash'],
  ['Bash', 'bash'],
  ['ba\u200bsh', 'bash'],
  ['bash', 'ba\u200dsh\ufe0f'],
  ['bash', ' bash\u00a0'],
  ['bash', 'ｂａｓｈ'],
  ['mcp__Files__*', 'MCP__files__Delete'],
  ['send\u2013mail', 'send-mail'],
  ['größe', 'GRÖSSE'],
  ['iptal', 'İPTAL'],
  [DECOMPOSED, COMPOSED],
  [COMPOSED, DECOMPOSED.toUpperCase()],
])('a rule on tool:%s and a call of %s', (written, called) => {
  test('a DENY binds', () => {
    const gate = anyTool().deny('CALL', `tool:${written}`);
    expect([gate.call(called).outcome, gate.call('other').outcome]).toEqual(['FORBIDDEN', 'APPROVED']);
  });

  test('a tier binds', () => {
    const gate = new Tiered({ match: [`tool:${written}`], review: 'always' });
    expect(gate.outcome(gate.submit({ tool: called }))).toBe('PENDING');
  });

  test('an ALLOW does not', () => {
    expect(new Gate().allow('CALL', `tool:${written}`).call(called).outcome).toBe('FORBIDDEN');
  });
});

test('an accent still tells two names apart', () => {
  expect(anyTool().deny('CALL', 'tool:resume').call(COMPOSED).outcome).toBe('APPROVED');
});

describe.each([
  [DECOMPOSED, COMPOSED],
  [COMPOSED, DECOMPOSED],
  ['Salary', 'salary'],
  ['sal\u200bary ', 'salary'],
])('a rule on the key %s and a tree with %s', (written, key) => {
  const tree = () => ({ staff: { [key]: 1, name: 'n' } });
  const patches: any[][] = [
    ['replace', `/staff/${key}`, 2],
    ['replace', '/staff', { [key]: 2, name: 'n' }],
    ['replace', '', { staff: { [key]: 2, name: 'n' } }],
  ];
  const outcomes = (gate: Gate) =>
    [...patches, ['replace', '/staff/name', 'm']].map((operation) => gate.patch(operation).outcome);
  const open = () => new Gate(tree()).allow(ALL, '');
  const at = `/staff/${written}`;

  test('a DENY binds, on the key or from above', () => {
    expect(outcomes(open().deny('REPLACE', at))).toEqual(['FORBIDDEN', 'FORBIDDEN', 'FORBIDDEN', 'APPROVED']);
  });

  test('a DENY READ hides it, from a copy too', () => {
    const gate = open().deny('READ', at);
    expect([gate.read(), gate.patch(['copy', '/staff', '/out']).outcome]).toEqual([
      { staff: { name: 'n' } },
      'FORBIDDEN',
    ]);
  });

  test('a schema and an invariant bind', () => {
    expect(outcomes(open().policy({ schemas: { [at]: { maximum: 1 } } }))).toEqual([
      ...patches.map(() => 'SCHEMA'),
      'APPROVED',
    ]);
    expect(outcomes(open().policy({ invariants: [{ name: 'fixed', at, expr: 'before == after' }] }))).toEqual(
      [...patches.map(() => 'INVARIANT'), 'APPROVED'],
    );
  });

  test('a tier binds', () => {
    const gate = new Tiered({ match: [`tree:t${at}`], review: 'always' }, tree());
    expect(gate.outcome(gate.write(`/staff/${key}`, 2))).toBe('PENDING');
  });
});

test('a DENY to a group binds it in any letter case, and an ALLOW does not', () => {
  const gate = new Gate()
    .register('other', ['AGENT'], ['Team'])
    .grant('ALLOW', 'CALL', 'tool:*', { to: 'other' });
  gate.grant('DENY', 'CALL', 'tool:rm', { to: 'group:team' }).grant('ALLOW', 'ADD', '', { to: 'group:team' });
  const patch = [{ op: 'add', path: '/a', value: 1 }];
  expect(
    [{ tool: 'rm' }, { tool: 'ls' }, { tree: 't', patch }].map((each) => gate.propose(each, 'other').outcome),
  ).toEqual(['FORBIDDEN', 'APPROVED', 'FORBIDDEN']);
});

test.each([
  ['tool:Bash(git push:*)', 'condition'],
  ['tool:Edit|Write', 'list'],
  ['tool:rm, mv', 'list'],
  ['tool:rm;mv', 'list'],
  ['tool:pay_%', 'only *'],
  ['tool:"bash"', 'quotation marks'],
  ['tool:mcp__.*', 'regular expression'],
  ['tool:^rm$', 'regular expression'],
  ['tool:pay_?', 'regular expression'],
  ['tool:tool:bash', 'twice'],
  ['tool:mcp__github', '__*'],
  ['tree:t/users/{id}/role', 'any key'],
  ['tree:t/users/:id', 'any key'],
  ['tree:t/log/-', 'any key'],
  ['tree:t/items[0]', 'the first'],
])('%s is refused in a DENY and in a tier', (resource, cause) => {
  const access = resource.startsWith('tool:') ? 'CALL' : 'ADD';
  expect(() => new Gate().deny(access, resource)).toThrow(cause);
  expect(() => new Tiered({ match: [resource], review: 'always' })).toThrow(cause);
});

test.each([
  'tool:github.*',
  'tool:mcp__github__*',
  'tool:mcp__my_server__run',
  'tool:Search the web',
  'tree:t/a-b/0',
])('%s is accepted in a DENY', (resource) => {
  expect(
    new Gate().deny(resource.startsWith('tool:') ? 'CALL' : 'ADD', resource).state.grants.all(),
  ).toHaveLength(1);
});

test('a rule monitor that reads a tree which does not exist is refused', () => {
  const monitor = (expr: string) => () =>
    new Tiered({ monitors: ['r'] }, {}, { ruleMonitors: [{ id: 'r', expr }] });
  for (const expr of [
    'trees.nosuch.x == 1',
    '!has(trees.nosuch)',
    '!("nosuch" in trees)',
    'trees["nosuch"].x == 1',
  ])
    expect(monitor(expr)).toThrow('ruleMonitors[0].expr: there is no tree nosuch');
  expect(monitor('!has(trees.t.x)')).not.toThrow();
});

describe("a rule monitor's test of the tool's name", () => {
  const monitored = (expr: string) =>
    new Tiered(
      { match: ['tool:*'], monitors: ['r'] },
      { list: ['pay'], map: { pay: 1 } },
      { ruleMonitors: [{ id: 'r', expr }] },
    );

  test.each([
    'tool != "pay"',
    '"pay" == tool ? false : true',
    '!(tool in ["pay", "wire"])',
    '!(tool in trees.t.list)',
    '!(tool in trees.t.map)',
    '!tool.startsWith("pa")',
    '!tool.matches("^pay$")',
  ])('%s lets no other spelling through', (expr) => {
    const gate = monitored(expr);
    const outcomes = ['pay', 'Pay', 'pa\u200by', 'Read'].map((tool) => gate.outcome(gate.submit({ tool })));
    expect(outcomes.map((each) => each.replace(/MONITORS|ERROR/, 'denied'))).toEqual([
      'denied',
      'denied',
      'denied',
      'APPROVED',
    ]);
    expect(outcomes.slice(0, 2)).toEqual(['MONITORS', 'ERROR']);
  });

  test('is no error where the rest settles the answer, or for a patch', () => {
    const gate = monitored('tool != "pay" || args.amount < 100');
    expect(gate.outcome(gate.submit({ tool: 'Pay', args: { amount: 5 } }))).toBe('APPROVED');
    gate.tier(
      { match: ['tree:t'], monitors: ['r'] },
      { ruleMonitors: [{ id: 'r', expr: 'tool == null && tool != "pay"' }] },
    );
    expect(gate.outcome(gate.write('/list/0', 'wire'))).toBe('APPROVED');
  });

  test.each(['tool != "tool:pay"', '!(tool in ["pay_*"])', 'tree != "tree:t"'])('%s is refused', (expr) => {
    expect(() => monitored(expr)).toThrow('is a plain name');
  });
});

test('no re-casing or re-encoding of a name changes its folded form', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aZ_-9éÅßſǆİıςΣжЁấệ각が\u0323\u0302\u200b') });
  const respell = fc.constantFrom<(text: string) => string>(
    (text) => text.toUpperCase(),
    (text) => text.toLowerCase(),
    (text) => text.normalize('NFC'),
    (text) => text.normalize('NFD'),
    (text) => text.normalize('NFKC'),
  );
  fc.assert(
    fc.property(name, respell, (text, change) => {
      // A mark below comes between a capital I and its dot, and then stays.
      fc.pre(!/İ\u200b*[\u0323\u0302]/.test(text));
      expect(foldName(change(text))).toBe(foldName(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('every character folds as it did when version 2 of the rules was recorded', () => {
  let folded = '';
  for (let point = 0; point < 0x20000; point++) folded += foldName(`a${String.fromCodePoint(point)}b`);
  expect(hash('sha256', folded)).toBe('8ce8cf1a8e9ac94917c4fb022ed42b4acc177e9ef9e5be23386095d19882122e');
});
