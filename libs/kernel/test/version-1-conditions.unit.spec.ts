// The cases were recorded by running release 0.1.0, and must never change.
import { StepMeter } from '../src/model/step-meter';
import { compileCondition } from '../src/replay/version-1/expressions/condition';
import { inEachReading } from '../src/replay/version-1/expressions/hosts';
import { expressionChanges } from '../src/rules/expressions/changes';
import recorded from './version-1-conditions.json';

function readingsOf(when: string, args: any) {
  const condition = compileCondition(when, ['args']);
  return inEachReading(() => {
    const meter = new StepMeter(2000);
    const result = condition({ args }, meter);
    return { result: typeof result === 'boolean' ? result : result.problem, steps: meter['used'] };
  });
}

test.each(recorded.anywhere)('$when replays as it was, step for step', ({ when, args, result, steps }) => {
  expect(readingsOf(when, args)).toEqual([{ result, steps }]);
});

test.each(recorded.byHost)('$when replays as each host had it', ({ when, args, on }) => {
  const readings = readingsOf(when, args);
  expect(readings[0]).toEqual(on['Node 20']);
  expect(readings).toContainEqual(on['Node 24']);
});

test('a time on which all hosts agreed has one reading', () => {
  const when = 'timestamp(args.t).getDayOfWeek("Europe/Berlin") == 6';
  expect(readingsOf(when, { t: '2026-06-06T12:00:00Z' })).toMatchObject([{ result: true }]);
});

describe('the notice of a changed meaning', () => {
  test.each([
    [
      'args.force == true',
      'args.force == true was false, and is now an ERROR, if values of different types meet',
    ],
    ['before == null || before.status != "paid"', 'before.status != "paid" was true, and is now an ERROR'],
    ['args.id in [1, 2]', 'different types'],
    ['args.id in trees.blocked', 'different types'],
    ['args.l.exists_one(x, x == 1)', 'x == 1 was false'],
    ['args.l.map(x, x.id) == [1]', 'args.l.map(x, x.id) == [1] was false'],
    [
      'double(args.amount) > 5000.0',
      'double(args.amount) is now an ERROR for text that is not a plain number',
    ],
    ['has(args.options.force)', 'has(args.options.force) was false, and is now an ERROR'],
    ['has(args.force)', 'another letter case'],
    ['size(args.to.split("@", 2)) > 1', 'keeps the rest'],
    ['args.c.substring(1).contains("x")', 'emoji'],
    ['args.k in {"a": null}', 'whose value is null'],
    ['timestamp(4102444800) > timestamp("2026-01-01T00:00:00Z")', 'seconds from 1970'],
    ['timestamp("2026-01-01T00:00:00Z").getDayOfWeek("Europe/Berlin") > 5', 'hour after midnight'],
    ['args.a / args.b > 2', 'zero divided by zero'],
    ['args.a > args.b', 'written as text'],
    ['args.to.endsWith("@evil.com")', 'another letter case'],
    ['args.to.matches("@evil")', 'another letter case'],
    ['tool != "pay"', "the tool's name"],
    ['size(args.password) < 8', 'args.password is now an ERROR when it holds a secret'],
    ['args.c.contains("AKIA")', 'test the variable `secrets`'],
    ['args.name.contains("José")', 'accents'],
  ])('names what %s does otherwise', (source, words) => {
    expect(expressionChanges(source)).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    'args.amount <= 5000 && args.amount / 2.0 > 1',
    'args.command.lowerAscii().contains("rm -rf") || args.command.matches(r"\\bsudo\\b")',
    'before == null || size(after.lines) == 1',
    'tool == null || tree in ["a", "b"]',
    'args.exists(name, type(args[name]) == string && args[name].startsWith("/etc"))',
    'args.to.split("@")[1].lowerAscii() == "corp.com"',
    'args.c.matches("\\bnow refused, which has a notice of its own")',
  ])('is empty for %s', (source) => {
    expect(expressionChanges(source)).toEqual([]);
  });
});
