// Finds what would make an expression fail, or never hold, whatever the data, so that it is refused when it is set.
import { isCelError } from '@bufbuild/cel';
import { StepMeter } from '../../model/step-meter';
import { isDecimal } from './conversions';
import { planProgram } from './environment';
import { parseAndExpand } from './expansion';
import { describeKind, inferKinds, JSON_TYPES, mayBe, TYPE_NAMES, type Kind, type Kinds } from './kinds';
import { SEARCHES } from './letter-case';
import { checkLiterals, checkPastedCharacters } from './literals';
import { checkCommands } from './lint-commands';
import { checkUsesOfVariables } from './lint-variables';
import { compilePattern } from './patterns';
import { itemKindOf, readsFolders } from './record-kinds';
import { freeNamesIn, namesBoundIn } from './scopes';
import { sessionMemberIn } from './session';
import {
  callIn,
  checkLength,
  childrenOf,
  ExpressionError,
  nameIn,
  pairsComparedBy,
  partsOf,
  textIn,
  type Call,
  type Expr,
  type Parsed,
} from './syntax';
import { offsetMsIn, TIME_FIELDS } from './time';

export const ORDERINGS = ['_<_', '_<=_', '_>_', '_>=_'];
const NUMBERS = ['int', 'uint', 'double'];
const ABSENT_LETTERS: Record<string, RegExp> = { lowerAscii: /[A-Z]/, upperAscii: /[a-z]/ };
/** RE2 takes each of these as plain text. */
const PATTERN_SLIPS: [RegExp, string][] = [
  [
    /^\/\^|[^\\]\$\/[a-z]*$|^\/[^/]+\/(?:i|gi?|ig)$|^\/\\b.*\/$/,
    'is written between slashes, which would be sought too. Leave them out, and start with (?i) for any letter case',
  ],
  [
    /(?<!\\)\{(?:,\d+|\d+ +,\d*|\d+, +\d*)\}/,
    'has a count that would be sought as text. Write it as {1,3} or {0,3}',
  ],
];
const STEPS_FOR_CONSTANTS = 10_000;

export function parseAndLint(
  source: string,
  ownVariables: readonly string[],
  facts: readonly string[] = [],
  checkResult: (kind: Kind) => void = requireVerdict,
): Parsed & { kindOf: Kinds } {
  const variables = [...ownVariables, ...facts];
  checkLength(source);
  checkPastedCharacters(source);
  const parsed = parseAndExpand(source, facts);
  const kindOf = inferKinds(parsed.expr, ownVariables, facts);
  checkResult(kindOf(parsed.expr));
  checkLiterals(source, parsed);
  for (const call of partsOf(parsed.expr).map(callIn)) if (call) checkCall(call, kindOf);
  checkUsesOfVariables(parsed.expr, variables, facts);
  checkCommands(parsed.expr, kindOf);
  // Parsed anew, since planning rewrites them.
  if (constantsIn(parsed.expr, variables).length > 0)
    checkConstants(parseAndExpand(source, facts).expr, variables);
  return { ...parsed, kindOf };
}

function requireVerdict(kind: Kind): void {
  if (!mayBe(kind, 'bool')) throw new ExpressionError('it must give true or false');
}

export function familyOf(kind: Kind): string {
  if (itemKindOf(kind)) return 'list';
  return NUMBERS.includes(kind) ? 'double' : kind;
}

function checkCall(call: Call, kindOf: Kinds): void {
  const { function: name, target, args } = call;
  const text = textIn(args.at(-1));
  for (const [left, right] of pairsComparedBy(call)) {
    checkComparable(left, right, kindOf);
    checkComparable(right, left, kindOf);
  }
  if (ORDERINGS.includes(name)) checkOrdering(args, kindOf);
  if (text === undefined) return;
  if (name === 'matches') checkPattern(text);
  if (Object.hasOwn(SEARCHES, name)) checkLetterCase(target, text);
  if (Object.hasOwn(TIME_FIELDS, name)) offsetMsIn(text, 0);
}

function checkComparable(left: Expr, right: Expr, kindOf: Kinds): void {
  const [kind, other] = [kindOf(left), kindOf(right)];
  const isOpen = [kind, other].some((each) => each === 'unknown' || each === 'null_type') || other === 'json';
  if (!isOpen && !mayBe(familyOf(kind), familyOf(other)))
    throw new ExpressionError(
      `it compares ${describeKind(kind)} with ${describeKind(other)}, which are never equal`,
    );
  const [call, type] = [callIn(left), other === 'type' ? nameIn(right) : undefined];
  if (call?.function === 'type' && kindOf(call.args[0]) === 'json' && type && !JSON_TYPES.includes(type))
    throw new ExpressionError(`a JSON value is never of type ${type}. Its numbers are all of type double`);
  checkLetterCase(left, textIn(right) ?? '');
}

function checkLetterCase(converted: Expr | undefined, text: string): void {
  const name = callIn(converted)?.function ?? '';
  if (!Object.hasOwn(ABSENT_LETTERS, name) || !ABSENT_LETTERS[name]?.test(text)) return;
  throw new ExpressionError(`${JSON.stringify(text)} has letters that ${name}() never gives`);
}

function checkOrdering(sides: Expr[], kindOf: Kinds): void {
  const number = sides.map(textIn).find((text) => text !== undefined && isDecimal(text));
  if (number === undefined || !sides.some((side) => kindOf(side) === 'json')) return;
  throw new ExpressionError(
    `"${number}" is in quotes, so it is compared as text, where "10" comes before "9". ` +
      'Remove the quotes, and convert with double(...) what is sent as text',
  );
}

function checkPattern(pattern: string): void {
  try {
    compilePattern(pattern);
  } catch (error) {
    throw new ExpressionError(`its regular expression is not valid RE2 (${(error as Error).message})`);
  }
  const slip = PATTERN_SLIPS.find(([mistake]) => mistake.test(pattern));
  if (slip) throw new ExpressionError(`its regular expression ${slip[1]}`);
}

/** Works out each part that reads no variable, such as `timestamp("2026-02-30T00:00:00Z")`. */
function checkConstants(root: Expr, variables: readonly string[]): void {
  const meter = new StepMeter(STEPS_FOR_CONSTANTS);
  for (const constant of constantsIn(root, variables)) {
    const result = planProgram(constant, []).run([], meter);
    if (isCelError(result) && !meter.isExhausted)
      throw new ExpressionError(`a part of it fails whatever the data (${result.message})`);
  }
}

/** The largest parts that compute something without reading a variable. */
function constantsIn(expr: Expr, variables: readonly string[]): Expr[] {
  const { case: kind } = expr.exprKind;
  if (kind === 'constExpr' || kind === 'identExpr') return [];
  const isType = (name: string): boolean => TYPE_NAMES.includes(name) && !variables.includes(name);
  const readsFacts = partsOf(expr).some((part) => sessionMemberIn(part) ?? readsFolders(part));
  const isConstant = freeNamesIn(expr).every(isType) && !readsFacts;
  if (kind !== 'listExpr' && isConstant) return [expr];
  return childrenOf(expr).flatMap((child, index) =>
    constantsIn(child, [...variables, ...namesBoundIn(expr, index)]),
  );
}
