// Tells operators what a stored expression now does otherwise than under version 1 of the kernel's rules.
import { unparse } from '@bufbuild/cel';
import { Refusal } from '@docket/events';
import { secretName } from '../secrets/names';
import { mayBe, type Kinds } from './kinds';
import { isPartOfAddress, isPatternOfAddress, SEARCHES } from './letter-case';
import { familyOf, ORDERINGS, parseAndLint } from './lint';
import {
  callIn,
  nameIn,
  pairsComparedBy,
  partsOf,
  refusingBadExpression,
  textIn,
  type Call,
  type Expr,
} from './syntax';
import { TIME_FIELDS, TIMESTAMP } from './time';
import { isTestOfTool } from './tool-name';
import { composed, decomposed } from './unicode';

const VARIABLES = ['args', 'before', 'after', 'tool', 'tree', 'patch', 'trees'];
/** These are a string or null, whatever an agent sends. */
const NAMES = ['tool', 'tree'];
const POSITIONS = ['charAt', 'indexOf', 'lastIndexOf', 'substring'];
const REDACTED = 'is now an ERROR when it holds a secret, since that is redacted';
/** How the best-known secrets begin. */
const SECRET_OPENING =
  /\b(?:gh[pousr]_|github_pat_|glpat-|AKIA|AIza|sk-|[sr]k_live|xox[bp]|dk_|eyJ)|PRIVATE KEY/;
const CONVERSIONS: Record<string, string> = {
  double: 'is now an ERROR for text that is not a plain number, such as "9,000" or ""',
  int: 'is now an ERROR for text that is not decimal digits, such as "" or "0x10"',
  uint: 'is now an ERROR for text that is not decimal digits, such as "" or "0x10"',
  duration: 'is now an ERROR for an empty text, which was zero',
  timestamp: 'is now an ERROR for a day or an hour that does not exist, such as 30 February',
};

/**
 * One sentence for each part whose meaning has changed. It is empty for an expression that is now refused, and
 * leaves out what holds for all alike: that an argument which is redacted, or spelled in two ways, cannot be read.
 */
export function expressionChanges(source: string): string[] {
  let parsed;
  try {
    parsed = refusingBadExpression(() => parseAndLint(source, VARIABLES));
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
  const { kindOf, sourceInfo, $typeName } = parsed;
  const sentences = partsOf(parsed.expr).flatMap((expr) =>
    changesIn(expr, kindOf).map((change) => `${unparse({ $typeName, sourceInfo, expr })} ${change}.`),
  );
  return [...new Set(sentences)];
}

function changesIn(expr: Expr, kindOf: Kinds): string[] {
  const { case: kind, value: node } = expr.exprKind;
  const text = textIn(expr);
  if (text !== undefined && composed(text) !== decomposed(text))
    return ['now gives an ERROR, not a mismatch, against the same text with its accents encoded otherwise'];
  if (kind === 'selectExpr' && !node.testOnly && isSecretArgument(expr, node.field)) return [REDACTED];
  if (kind === 'callExpr' && node.function === '_[_]' && isSecretArgument(expr, textIn(node.args[1])))
    return [REDACTED];
  if (text !== undefined && SECRET_OPENING.test(text))
    return [
      'looks for a secret. Those are now redacted, so finding one is an ERROR: test the variable `secrets` instead',
    ];
  if (kind === 'selectExpr' && node.testOnly) return [changeInHas(node.operand, node.field)];
  if (kind === 'callExpr' && isTestOfTool(node) && node.args.every((arg) => kindOf(arg) !== 'null_type'))
    return ["is now an ERROR if it misses the tool's name by letter case or Unicode form alone"];
  const change =
    kind === 'callExpr' ? (changeInComparison(node, kindOf) ?? changeInCall(node, kindOf)) : undefined;
  return change === undefined ? [] : [change];
}

function isSecretArgument(expr: Expr, field: string | undefined): boolean {
  return secretName(field ?? '') !== undefined && partsOf(expr).some((part) => nameIn(part) === 'args');
}

function changeInHas(operand: Expr | undefined, field: string): string {
  return nameIn(operand) === 'args'
    ? `was false, and can now give an ERROR, if ${field} is sent in another letter case or a rule monitor is asked about a patch`
    : 'was false, and is now an ERROR, if what it looks in is null, a list, a text or anything else but an object';
}

function changeInComparison(call: Call, kindOf: Kinds): string | undefined {
  const [left, right] = call.args;
  const canDiffer = (sides: (Expr | undefined)[]): boolean => {
    const families = sides.map((side) =>
      NAMES.includes(nameIn(side) ?? '') ? 'string' : familyOf(kindOf(side)),
    );
    return (
      !families.includes('null_type') &&
      families.some((family) => ['json', 'unknown', 'list', 'map'].includes(family))
    );
  };
  if (ORDERINGS.includes(call.function) && [left, right].every((side) => mayBe(kindOf(side), 'string')))
    return 'is now an ERROR if both sides are numbers or times written as text, and the text is in another order';
  if (call.function === '@in' && right?.exprKind.case === 'structExpr') {
    if (right.exprKind.value.entries.some(({ value }) => kindOf(value) === 'null_type'))
      return 'is now true for a key whose value is null';
  }
  if (call.function === '@in' && nameIn(right) === 'args' && textIn(left) !== undefined)
    return 'was false, and can now give an ERROR, if that key is sent in another letter case';
  const isSearch = call.function === '@in' && right?.exprKind.case !== 'listExpr';
  if (!isSearch && !pairsComparedBy(call).some(canDiffer)) return undefined;
  const was = call.function === '_!=_' ? 'true' : 'false';
  return `was ${was}, and is now an ERROR, if values of different types meet, such as "4711" and 4711, or two addresses differ only in case`;
}

function changeInCall({ function: name, target, args }: Call, kindOf: Kinds): string | undefined {
  const [first, second] = args;
  if (name === 'timestamp' && kindOf(first) === 'int')
    return 'now counts seconds from 1970, not milliseconds';
  if (Object.hasOwn(CONVERSIONS, name) && mayBe(kindOf(first), 'string') && textIn(first) === undefined)
    return CONVERSIONS[name];
  const isOneCase = /^(lower|upper)Ascii$/.test(callIn(target)?.function ?? '');
  const sought = textIn(second ?? first) ?? '';
  const seeksAddress =
    name === 'matches'
      ? isPatternOfAddress(sought)
      : Object.hasOwn(SEARCHES, name) && isPartOfAddress(sought);
  if (seeksAddress && !isOneCase)
    return 'was false, and is now an ERROR, for an address or a name that has this in another letter case';
  if (name === 'split' && second)
    return 'now keeps the rest of the text in its last part, which used to drop it';
  if (POSITIONS.includes(name) || (name === 'split' && textIn(first) === ''))
    return 'now counts an emoji, or any other character beyond U+FFFF, as one and not as two';
  const isByVariable = second?.exprKind.case !== 'constExpr';
  if (name === '_/_' && isByVariable && [first, second].every((side) => mayBe(kindOf(side), 'double')))
    return 'is now an ERROR for zero divided by zero';
  if (!Object.hasOwn(TIME_FIELDS, name) || !mayBe(kindOf(target), TIMESTAMP.name)) return undefined;
  return changeInTime(name, first);
}

function changeInTime(name: string, zone: Expr | undefined): string | undefined {
  const isNamed = zone !== undefined && !/^[+-]?\d/.test(textIn(zone) ?? '');
  if (isNamed && /Year|Month|Day|Date/.test(name))
    return 'is now right in the hour after midnight, when on Node 20 it read the next day';
  return undefined;
}
