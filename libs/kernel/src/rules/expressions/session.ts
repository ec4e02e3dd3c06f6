// `session` is no value. Each of its five uses becomes a call of a function here, and any other use is refused.
import { celFunc, CelScalar, type CelFunc, type CelValue } from '@bufbuild/cel';
import type { Json } from '@docket/json';
import { Unanswerable, type MemoryUse, type SessionReader } from '../../model/checks';
import { activeReading, type Reading } from './reading';
import {
  callIn,
  callOf,
  childrenOf,
  ExpressionError,
  identOf,
  nameIn,
  partsOf,
  textIn,
  type Expr,
} from './syntax';
import { jsonOf } from './to-json';
import { decomposed } from './unicode';
import { toCelValue } from './values';

/** No user can write a name that starts so. */
const PREFIX = '@session.';
export const SESSION_GET = `${PREFIX}get`;
const ARGUMENT_COUNTS = new Map([
  ['has', [1, 2]],
  ['get', [2]],
  ['userSaid', [1]],
]);
const ADVICE =
  'write session.id, session.has("name"), session.has("name", value), session.get("name", key) or session.userSaid(text)';
const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;

/** Rewrites the expression in place. */
export function expandSession(expr: Expr): void {
  const { case: kind, value: node } = expr.exprKind;
  if (kind === 'selectExpr' && nameIn(node.operand) === 'session') {
    if (node.testOnly)
      throw new ExpressionError('has() cannot test the session. A proposal that has none is an ERROR');
    if (node.field !== 'id') throw new ExpressionError(`there is no session.${node.field}: ${ADVICE}`);
    expr.exprKind = callOf(`${PREFIX}id`).exprKind;
  } else if (kind === 'callExpr' && nameIn(node.target) === 'session') {
    const { function: method, args } = node;
    if (!ARGUMENT_COUNTS.get(method)?.includes(args.length))
      throw new ExpressionError(`session.${method}() cannot be called so: ${ADVICE}`);
    if (method !== 'userSaid' && textIn(args[0]) === undefined)
      throw new ExpressionError(`session.${method}() takes a memory's name first, written out in quotes`);
    expr.exprKind = callOf(PREFIX + method, ...args).exprKind;
  } else if (nameIn(expr) === 'session') {
    throw new ExpressionError(`session is not a value: ${ADVICE}`);
  }
  childrenOf(expr).forEach(expandSession);
}

/** Such as `get`, for an expanded `session.get(...)`. */
export function sessionMemberIn(expr: Expr): string | undefined {
  const name = callIn(expr)?.function;
  return name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : undefined;
}

/** Undoes `expandSession` for one part, so that it can be written out. */
export function restoreSession(expr: Expr): void {
  const [call, member] = [callIn(expr), sessionMemberIn(expr)];
  if (member === 'id') expr.exprKind = identOf('session.id').exprKind;
  else if (call && member) Object.assign(call, { function: member, target: identOf('session') });
}

export function memoriesUsedIn(root: Expr): MemoryUse[] {
  const uses = new Map<string, MemoryUse>();
  for (const expr of partsOf(root)) {
    const member = sessionMemberIn(expr);
    if (member !== 'has' && member !== 'get') continue;
    const [first, second] = childrenOf(expr);
    const [name, method] = [
      textIn(first) ?? '',
      member === 'get' ? member : second ? 'holds' : 'isSet',
    ] as const;
    uses.set(`${method} ${name}`, { name, method });
  }
  return [...uses.values()];
}

function ask<T>(question: (session: SessionReader, reading: Reading) => T): T {
  const reading = activeReading();
  const session = reading.facts?.session ?? reading.fail('reads the session, and the proposal has none');
  try {
    return question(session, reading);
  } catch (error) {
    if (error instanceof Unanswerable) reading.fail(error.message);
    throw error;
  }
}

function seek<T>(sought: CelValue, reading: Reading, find: (key: Json) => T): T {
  const key = jsonOf(sought, reading);
  try {
    return find(key);
  } catch (error) {
    // A loose reading has joined the text's accents, and the memory keeps texts as they came.
    if (!(error instanceof Unanswerable) || reading.manner === 'exact' || typeof key !== 'string')
      throw error;
    return find(decomposed(key));
  }
}

/** People write 12.5 as 12.50. Three decimals are not sought, since 1.250 may mean 1,250. */
function spellingsOf(sought: string | number | bigint): string[] {
  const text = String(sought);
  if (typeof sought === 'string' || !/^-?\d+(\.\d)?$/.test(text)) return [text];
  return [text, text.includes('.') ? `${text}0` : `${text}.00`];
}

export const SESSION_FUNCTIONS: CelFunc[] = [
  celFunc(`${PREFIX}id`, [], STRING, () => ask(({ id }) => id)),
  celFunc(`${PREFIX}has`, [STRING], BOOL, (name) => ask((session) => session.isSet(name))),
  celFunc(`${PREFIX}has`, [STRING, DYN], BOOL, (name, value) =>
    ask((session, reading) => seek(value, reading, (each) => session.holds(name, each))),
  ),
  celFunc(SESSION_GET, [STRING, DYN], DYN, (name, key) =>
    ask((session, reading) => {
      const value = seek(key, reading, (each) => session.get(name, each));
      if (value === undefined) reading.miss(`found no such key in the memory ${JSON.stringify(name)}`);
      return toCelValue(value, reading.reports);
    }),
  ),
  ...[STRING, DOUBLE, INT].map((type) =>
    celFunc(`${PREFIX}userSaid`, [type], BOOL, (sought) =>
      ask((session, { meter }) => spellingsOf(sought).some((text) => session.userSaid(text, meter))),
    ),
  ),
];
