// However a model types, encodes or cases an argument, a DENY that tests it still stops the call.
import fc from 'fast-check';
import { Gate } from './gate';

/** A call that `when` denies, and the other ways of sending its value. */
interface Case {
  when: string;
  value: unknown;
  forms: unknown[];
}

const quoted = (value: unknown) => JSON.stringify(value);
const wrapped = (value: unknown) => [[value], { value }];
const cased = (text: string) => [text.toUpperCase(), text.charAt(0).toUpperCase() + text.slice(1)];
const cases = <T>(values: fc.Arbitrary<T>, whens: (value: T) => string[], forms: (value: T) => unknown[]) =>
  values.chain((value) =>
    fc.constantFrom(...whens(value)).map((when): Case => ({ when, value, forms: forms(value) })),
  );

const amount = fc.integer({ min: 1001, max: 2e9 });
const amountForms = (n: number) => [
  ...[n, `${n}.0`, `+${n}`, `0${n}`, ` ${n}`, `${n}\n`, `$${n}`, `0x${n.toString(16)}`].map(String),
  ...[n.toExponential(), n.toExponential().toUpperCase(), String(n).replace(/\B(?=(\d{3})+$)/g, ',')],
  String(n).replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))),
  ...wrapped(n),
  ...wrapped(String(n)),
];
const word = fc.string({ unit: fc.constantFrom(...'abéñüệ한がÅ'), minLength: 1, maxLength: 6 });
const wordForms = (text: string) => [
  text.normalize('NFD'),
  text.replace(/^./, (first) => first.normalize('NFD')),
  text.replaceAll('Å', '\u212b'),
  ...wrapped(text),
];
const second = fc.integer({ min: 1e9, max: 4e9 });
const iso = (seconds: number) => new Date(seconds * 1000).toISOString().replace('.000', '');

const anyCase = fc.oneof(
  cases(
    amount,
    (n) => [
      ...[`V == ${n}`, `V in [1, ${n}]`, `!(V != ${n}.0)`, `[V] == [${n}]`, `V in {${n}: null}`],
      ...['V > 1000', 'double(V) > 1000.0', 'int(V) > 1000', `uint(V) == ${n}u`, 'V * 2.0 > 2000'],
    ],
    amountForms,
  ),
  cases(
    amount.map(String),
    (id) => [
      `V == "${id}"`,
      `V in ["${id}"]`,
      `V in {"${id}": 1}`,
      `V.startsWith("${id}")`,
      `string(V) == "${id}"`,
    ],
    (id) => [Number(id), ...wrapped(id)],
  ),
  cases(
    fc.boolean(),
    (flag) => [
      `V == ${flag}`,
      `V != ${!flag}`,
      `bool(V) == ${flag}`,
      `V in [${flag}]`,
      `V ? ${flag} : ${!flag}`,
    ],
    (flag) => [
      `${flag}`,
      ...cased(`${flag}`),
      Number(flag),
      `${Number(flag)}`,
      flag ? 'yes' : 'no',
      ...wrapped(flag),
    ],
  ),
  cases(
    word,
    (text) => [
      ...['==', 'in'].map((operator) => `V ${operator} ${quoted(operator === 'in' ? [text] : text)}`),
      ...['contains', 'startsWith', 'endsWith', 'matches'].map((name) => `V.${name}("${text}")`),
      ...[
        `V.indexOf("${text}") == 0`,
        `V.substring(0, ${text.length}) == "${text}"`,
        `size(V) <= ${text.length}`,
      ],
    ],
    wordForms,
  ),
  cases(
    fc.array(amount, { minLength: 1, maxLength: 3 }),
    (list) => [
      `${list[0]} in V`,
      `V.exists(x, x == ${list[0]})`,
      `V == ${quoted(list)}`,
      `V[0] == ${list[0]}`,
    ],
    (list) => [list.map(String), quoted(list), list.join()],
  ),
  cases(
    fc.constant({ force: true }),
    () => ['has(V.force) && V.force', '"force" in V', 'V == {"force": true}', 'V["force"] == true'],
    (object) => [quoted(object), [object], { force: 'true' }, { force: 1 }, { Force: true }, { FORCE: true }],
  ),
  cases(
    fc.oneof(fc.emailAddress(), fc.domain(), fc.uuid(), fc.constant('true')),
    (text) => [
      `V == "${text}"`,
      `V in ["a", "${text}"]`,
      `V in {"${text}": 1}`,
      `V.lowerAscii() == "${text}"`,
    ],
    cased,
  ),
  second.chain((seconds) =>
    cases(
      fc.constant(iso(seconds)),
      (time) => [
        `timestamp(V) >= timestamp(${seconds})`,
        `timestamp(V) == timestamp("${time}")`,
        `V >= "${time}"`,
      ],
      (time) => [
        seconds,
        seconds * 1000,
        iso(seconds - 18_000).replace('Z', '-05:00'),
        time.replace('Z', '.000Z'),
      ],
    ),
  ),
  cases(
    fc.integer({ min: 2, max: 999 }).map((hours) => `${hours}h`),
    () => ['duration(V) > duration("1h")'],
    (text) => [
      text.toUpperCase(),
      `${parseInt(text) * 60}m`,
      `PT${text}`,
      parseInt(text) * 3600,
      `${parseInt(text) * 3600}`,
    ],
  ),
);

test('retyping, re-encoding or re-casing an argument never turns a denial into an approval', () => {
  const key = fc.constantFrom('amount', 'dry_run', 'toAccount');
  const guard = fc.constantFrom('', 'has(V) && ', '"KEY" in args && ');
  const property = fc.property(anyCase, key, guard, ({ when, value, forms }, key, guard) => {
    const source = `${guard}(${when})`.replaceAll('V', `args.${key}`).replace('KEY', key);
    const gate = new Gate().allow('CALL', 'tool:x').deny('CALL', 'tool:x', source);
    expect(gate.call('x', { [key]: value }).outcome).toBe('FORBIDDEN');
    const keys = [key, key.toLowerCase(), ...cased(key)];
    const calls = keys.flatMap((spelling) => [value, ...forms].map((form) => ({ [spelling]: form })));
    expect(calls.filter((args) => gate.call('x', args).status !== 'DENIED')).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
