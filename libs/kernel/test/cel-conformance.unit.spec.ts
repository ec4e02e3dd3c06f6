// CEL's own conformance cases. Each gives the right result, is refused when it is saved, or is an ERROR by design.
import {
  celList,
  celMap,
  celUint,
  isCelError,
  isCelList,
  isCelMap,
  isCelType,
  isCelUint,
} from '@bufbuild/cel';
import { getConformanceSuite } from '@bufbuild/cel-spec/testdata/tests.js';
import { anyUnpack } from '@bufbuild/protobuf/wkt';
import { StepMeter } from '../src/model/step-meter';
import { environment, planProgram } from '../src/rules/expressions/environment';
import { parseAndExpand } from '../src/rules/expressions/expansion';
import { parseAndLint } from '../src/rules/expressions/lint';

const STRICTER = /cannot compare|never equal|is not a number/;
const REFUSALS: [string, RegExp][] = [
  [
    'refused: a function, a type or syntax that is not offered',
    /there is no|is unknown|called wrongly|plain name|<input>|nested/,
  ],
  [
    'refused: mixed types or NaN',
    new RegExp(`${STRICTER.source}|cannot be applied|true or false is needed|are doubles`),
  ],
  ['refused: a misleading literal', /control character|invisible character|starts with a zero/],
  ['refused: a part always fails', /fails whatever the data/],
];
const UNBOUND = Symbol('a message or an enum that Docket does not know');
const NOT_RUN = 'not run: it needs a protobuf input or namespace';

function toInput({ kind }: any): any {
  if (kind.case === 'nullValue') return null;
  if (kind.case === 'uint64Value') return celUint(kind.value);
  if (kind.case === 'listValue') return celList(kind.value.values.map(toInput));
  if (kind.case === 'mapValue')
    return celMap(new Map(kind.value.entries.map(({ key, value }: any) => [toInput(key), toInput(value)])));
  if (kind.case === 'typeValue') return `type ${kind.value}`;
  if (kind.case !== 'objectValue') return kind.case === 'enumValue' ? UNBOUND : kind.value;
  const message = anyUnpack(kind.value, environment.registry);
  return message && message.$typeName !== 'google.protobuf.Any' ? message : UNBOUND;
}

/** Keeps the types apart, as `==` would not. */
function show(value: any): string {
  if (isCelList(value)) return `[${[...value].map(show)}]`;
  if (isCelMap(value)) return `{${[...value].map(([key, item]) => `${show(key)}:${show(item)}`).sort()}}`;
  if (isCelType(value)) return show(`type ${value.name}`);
  if (isCelUint(value)) return `${value.value}u`;
  if (ArrayBuffer.isView(value)) return `b${[...(value as Uint8Array)]}`;
  return `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
}

function outcomeOf({ expr, bindings, container, resultMatcher: expected }: any): string {
  const values = Object.fromEntries(
    Object.entries<any>(bindings).map(([name, { kind }]) => [name, toInput(kind.value)]),
  );
  const mustFail = /error/i.test(expected.case ?? '');
  try {
    // In a list, since a condition must give true or false.
    parseAndLint(`[${expr}\n] != null`, Object.keys(values));
  } catch (error: any) {
    if (mustFail) return 'refused: it must fail';
    return REFUSALS.find(([, cause]) => cause.test(error.message))?.[0] ?? `WRONG: ${error.message}`;
  }
  if (container !== '' && 'y' in values) return NOT_RUN;
  if (Object.values(values).includes(UNBOUND)) return NOT_RUN;
  const { variables, run } = planProgram(parseAndExpand(expr).expr, Object.keys(values));
  const result = run(
    variables.map((name) => values[name]),
    new StepMeter(1e6),
  );
  if (isCelError(result)) {
    if (mustFail) return 'passed';
    return STRICTER.test(result.message) ? 'ERROR: mixed types' : `WRONG: ${result.message}`;
  }
  const value = expected.case === 'typedResult' ? expected.value.result : expected.value;
  // Some cases give only a type to deduce.
  if (expected.case === 'typedResult' && !value) return 'passed';
  return !mustFail && show(result) === show(value ? toInput(value) : true)
    ? 'passed'
    : `WRONG: ${show(result)}`;
}

test('no conformance case is accepted wrongly', () => {
  const casesIn = (suite: any): any[] => [...suite.tests, ...suite.suites.flatMap(casesIn)];
  const counts: Record<string, number> = {};
  for (const { original } of casesIn(getConformanceSuite())) {
    const outcome = outcomeOf(original);
    const key = outcome.startsWith('WRONG') ? `${original.expr}: ${outcome}` : outcome;
    counts[key] = (counts[key] ?? 0) + 1;
  }
  expect(counts).toEqual({
    passed: 980,
    'refused: it must fail': 227,
    'refused: a function, a type or syntax that is not offered': 1023,
    'refused: a misleading literal': 74,
    'refused: mixed types or NaN': 20,
    'refused: a part always fails': 1,
    [NOT_RUN]: 19,
  });
});
