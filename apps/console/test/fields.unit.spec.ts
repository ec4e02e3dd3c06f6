import { jsonProblem, readJson } from '../src/forms/json';
import { numberProblem } from '../src/forms/numbers';
import { readTime, writeTime } from '../src/forms/times';

describe('a number', () => {
  test.each([
    '1,200',
    '1.000',
    '12.500',
    '1 200',
    '1,5',
    '1e3',
    '0x10',
    '١٢',
    '1.',
    '-',
    'Infinity',
    '9007199254740993',
  ])('%s is refused', (text) => expect(numberProblem(text)).toEqual(expect.any(String)));

  test.each(['1200', ' 7 ', '0.125', '.5', '1.25', '1.1250', '1200.500', '-3'])('%s is taken', (text) =>
    expect(numberProblem(text)).toBeUndefined(),
  );

  test('one with two readings is told how to write each', () => {
    expect(numberProblem('1.000')).toContain('Write 1000 or 1.');
    expect(numberProblem('1.125')).toContain('Write 1125 or 1.1250.');
  });

  test('it keeps to its bounds', () => {
    const rules = { whole: true, min: 1, max: 9 };
    expect(['0', '1', '9', '10', '2.0'].map((text) => !numberProblem(text, rules))).toEqual([
      false,
      true,
      true,
      false,
      false,
    ]);
  });
});

describe('a time', () => {
  test.each([
    ['2026-03-31', 'start', '2026-03-31T00:00:00.000Z'],
    ['2026-12-31', 'end', '2027-01-01T00:00:00.000Z'],
    ['3 Dec 2026', 'start', '2026-12-03T00:00:00.000Z'],
    ['3 December 2026, 9:05:07 UTC', 'end', '2026-12-03T09:05:07.000Z'],
    ['2028-02-29 00:00', 'start', '2028-02-29T00:00:00.000Z'],
    ['2026-03-31T14:30:00.25+05:30', 'end', '2026-03-31T09:00:00.250Z'],
  ] as const)('%s, at its %s, is %s, and is written so as to read the same', (text, dayMeans, time) => {
    expect(readTime(text, true, dayMeans)).toMatchObject({ time });
    expect(readTime(writeTime(time, true, dayMeans), true, dayMeans)).toMatchObject({ time });
  });

  test.each([
    '2026',
    '2026-03',
    '2026-03-3',
    '2026-02-29',
    '2026-13-01',
    '0026-03-31',
    '03/04/2026',
    '3 Foo 2026',
    '2026-03-31 14',
    '2026-03-31 24:00',
    '2026-03-31 2:30 pm',
  ])('%s is a problem, and stays as typed', (text) => {
    expect(readTime(text, true, 'start')).toEqual({ problem: expect.any(String) });
    expect(writeTime(text, true, 'start')).toBe(text);
  });
});

test('JSON with a repeated key or a number that would be rounded is refused, by its place', () => {
  expect(jsonProblem('{"a": {"b": 1, "b": 2}}')).toContain('/a/b is repeated');
  expect(jsonProblem('{"a": [12345678901234567890]}')).toContain('/a/0');
  expect(jsonProblem('{"a": 1,}')).toContain('line 1');
  expect(readJson('\ufeff {"a": [1.5]}\n')).toEqual({ a: [1.5] });
});
