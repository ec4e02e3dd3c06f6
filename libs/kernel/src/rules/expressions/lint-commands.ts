// Finds tests of a command, a path or a URL that could never hold.
import { spellingsOf } from '../commands/programs';
import type { Kinds } from './kinds';
import { textsSoughtIn } from './lint-variables';
import { domainIn } from './paths';
import { isRecordKind, itemKindOf } from './record-kinds';
import { callIn, childrenOf, ExpressionError, pairsComparedBy, partsOf, textIn, type Expr } from './syntax';

const PATTERN_METHODS = ['is', 'under', 'mayBe', 'mayHold'];
const NEVER: [record: string, field: string, texts: RegExp, advice: string][] = [
  ['command', 'subcommand', /^[a-z]+ -/, 'It is the first operand alone, and flags are in flags'],
  ['path', 'text', /^(?![/~$]|\.(?:\/|$))/, 'It is the whole path, and is() takes a relative one'],
  ['path', 'name', /.\/|\/./, 'It is the last part alone, and is() takes in folders'],
  ['url', 'path', /^[^/]/, 'It starts with a slash'],
];

export function checkCommands(root: Expr, kindOf: Kinds): void {
  const calls = partsOf(root).flatMap((part) => callIn(part) ?? []);
  const isField = (expr: Expr | undefined, record: string, field: string): boolean =>
    expr?.exprKind.case === 'selectExpr' &&
    expr.exprKind.value.field === field &&
    kindOf(expr.exprKind.value.operand) === record;
  const comparedWith = (record: string, field: string): string[] =>
    calls
      .flatMap(pairsComparedBy)
      .filter((pair) => pair.some((side) => isField(side, record, field)))
      .flatMap((pair) => pair.flatMap(textsIn));
  const givenTo = (...methods: string[]): string[] =>
    calls.filter(({ function: name }) => methods.includes(name)).flatMap(({ args }) => args.flatMap(textsIn));

  for (const { function: name, args } of calls) {
    const item = name === '@in' ? itemKindOf(kindOf(args[1])) : undefined;
    if (item && isRecordKind(item))
      throw new ExpressionError(
        `"in" cannot look through a list of ${item}s. Use exists(), and test each one's fields`,
      );
  }
  const programs = [...comparedWith('command', 'program'), ...givenTo('runs')];
  programs.forEach(checkProgram);
  const words = partsOf(root).flatMap((part) => textIn(part) ?? []);
  for (const flag of textsSoughtIn((expr) => isField(expr, 'command', 'flags'), root))
    checkFlag(flag, programs, words);
  givenTo(...PATTERN_METHODS).forEach(checkPattern);
  givenTo('inDomain').forEach(domainIn);
  for (const host of comparedWith('url', 'host'))
    if (/[A-Z/*]|^[^:]*:\d*$/.test(host))
      throw new ExpressionError(
        `a URL's host is never ${JSON.stringify(host)}. It is a plain name in lower case with no port, and inDomain() takes in the names below one`,
      );
  for (const [record, field, texts, advice] of NEVER)
    for (const text of comparedWith(record, field))
      if (texts.test(text))
        throw new ExpressionError(`a ${record}'s ${field} is never ${JSON.stringify(text)}. ${advice}`);
  for (const scheme of comparedWith('url', 'scheme'))
    if (/[A-Z:]/.test(scheme))
      throw new ExpressionError(`a URL's scheme is never ${JSON.stringify(scheme)}. Write it as "https"`);
}

function textsIn(expr: Expr): string[] {
  return (expr.exprKind.case === 'listExpr' ? childrenOf(expr) : [expr]).flatMap(
    (each) => textIn(each) ?? [],
  );
}

function checkProgram(name: string): void {
  if (/[A-Z /*,|]/.test(name))
    throw new ExpressionError(
      `a program is never ${JSON.stringify(name)}. It is one name in lower case, with no folder, arguments or *, and several go in a list`,
    );
}

/** A flag passes if any program that the expression names has it so. */
function checkFlag(flag: string, programs: string[], words: string[]): void {
  if (!flag.startsWith('-') || flag.includes(' ') || flag.includes('='))
    throw new ExpressionError(
      `a flag is never ${JSON.stringify(flag)}. It starts with a dash, and its value is in args`,
    );
  const spellings = programs.flatMap((name) => spellingsOf(flag, name, words));
  const [first] = spellings;
  if (!first || spellings.some((flags) => flags.includes(flag))) return;
  throw new ExpressionError(
    `flags are spelled one way, so ${JSON.stringify(flag)} comes as ${first.map((each) => JSON.stringify(each)).join(' and ')}`,
  );
}

function checkPattern(pattern: string): void {
  if (pattern === '' || /^\^|\\\.|\[\.\]|\$$|\?|\{.*,.*\}|[^/]\*\*|\*\*[^/]/.test(pattern))
    throw new ExpressionError(
      `${JSON.stringify(pattern)} is no pattern of paths. Only * within a name and ** for any folders are special`,
    );
}
