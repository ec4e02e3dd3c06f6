import { Gate } from './gate';

const decide = (when: string, args: object = {}) => new Gate().allow('CALL', 'tool:x', when).call('x', args);

test.each([
  ['args.n > 1 && args.n + 1.0 == 3 && int(args.n) % 2 == 0', { n: 2 }],
  ['args.s.lowerAscii().contains("rm") && args.s.matches("^RM\\\\s")', { s: 'RM -rf' }],
  [
    'args.l.all(x, x > 0) && args.l.map(x, x * 2.0) == [2, 4] && 2 in args.l && args.l[1] == 2',
    { l: [1, 2] },
  ],
  ['args.exists(k, args[k] == {"a": [1]}) && size(args) == 2', { x: 1, y: { a: [1] } }],
  ['has(args.n) && "n" in args && args.n == null', { n: null }],
  ['!has(args.constructor) && !has(args.__proto__)', {}],
  ['args.constructor == 1 && args.__proto__.a == 2', JSON.parse('{"constructor":1,"__proto__":{"a":2}}')],
  ['args.v.value == 1 && type(args.v) == map', { v: { $typeName: 'google.protobuf.BoolValue', value: 1 } }],
  ['timestamp(args.t) < timestamp("2027-01-01T00:00:00Z")', { t: '2026-06-01T00:00:00Z' }],
  ['!args.s.matches("^(a+)+$")', { s: `${'a'.repeat(5000)}!` }],
])('%s holds', (when, args) => {
  expect(decide(when, args).outcome).toBe('APPROVED');
});

test.each([
  ['args.missing', {}, 'failed'],
  ['args.n', { n: 1 }, 'neither true nor false'],
  ['args.n > 1', { n: '5' }, 'failed'],
  [
    'args.l.all(a, args.l.all(b, args.l.all(c, true))) || true',
    { l: Array(1000).fill(0) },
    'limit of 100000 expression steps',
  ],
  [
    'args.l.all(a, !args.s.contains("y"))',
    { l: Array(100).fill(0), s: 'x'.repeat(100_000) },
    'expression steps',
  ],
  ['args.l.all(a, args.l == args.m)', { l: Array(1000).fill(0), m: Array(1000).fill(0) }, 'expression steps'],
])('%s is an ERROR', (when, args, cause) => {
  expect(decide(when, args)).toMatchObject({ outcome: 'ERROR', explanation: expect.stringContaining(cause) });
});

test.each([
  ['args.n >', 'syntax error'],
  ['', 'syntax error'],
  ['arg.n > 1', '"arg" is unknown'],
  ['args.l.all(x, y > 1)', '"y" is unknown'],
  ['args.s.contain("x")', 'no function "contain"'],
  ['contains(args.s, "x")', 'called wrongly'],
  ['args.n + 1 > 2', 'write 1.0'],
  ['args.l.all(x, x * 2 > 1)', 'write 1.0'],
  ['args.s.matches("(?=x)")', 'not valid RE2'],
  ['size(args)', 'must give true or false'],
  [`${'!('.repeat(100)}args.b${' || args.c)'.repeat(100)}`, 'nested'],
])('%s is refused when it is set', (when, cause) => {
  expect(() => decide(when)).toThrow(cause);
});
