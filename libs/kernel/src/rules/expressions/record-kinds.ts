// What the linter knows of `shell`, `path` and `url`.
import { PATH, URL_RECORD } from './paths';
import { COMMAND, LINE } from './shell';
import { callIn, ExpressionError, type Expr } from './syntax';

const RECORDS = new Map<string, Record<string, { kind: string }>>(
  [LINE, COMMAND, PATH, URL_RECORD].map(({ name, fields }) => [name, fields]),
);
const FUNCTIONS = new Map(Object.entries({ shell: 'line', path: 'path', url: 'url' }));
/** Each method's record, and its result. */
const METHODS = new Map(
  Object.entries({
    runs: ['line', 'list<command>'],
    is: ['path', 'bool'],
    under: ['path', 'bool'],
    mayBe: ['path', 'bool'],
    mayHold: ['path', 'bool'],
    inDomain: ['url', 'bool'],
  }),
);

export function isRecordKind(kind: string): boolean {
  return RECORDS.has(kind);
}

export function itemKindOf(kind: string | undefined): string | undefined {
  return /^list<(.*)>$/.exec(kind ?? '')?.[1];
}

export function fieldKindOf(record: string, field: string): string {
  const fields = RECORDS.get(record) ?? {};
  const kind = Object.hasOwn(fields, field) ? fields[field]?.kind : undefined;
  if (kind) return kind;
  throw new ExpressionError(
    `a ${record} has no field "${field}". Its fields are ${Object.keys(fields).join(', ')}`,
  );
}

/** Undefined for any other function. `kinds` are those of its target, if it has one, and its arguments. */
export function kindOfRecordCall(name: string, kinds: string[]): string | undefined {
  const [record, result] = METHODS.get(name) ?? [];
  const [target = '', given = ''] = kinds;
  const takes = (kind: string, ...others: string[]): boolean =>
    ['string', 'list', 'list<string>', 'json', 'unknown', ...others].includes(kind);
  if (name === 'shell' && !takes(target, 'map'))
    throw new ExpressionError("shell() takes a text, a list of texts, or a call's arguments");
  if (record === undefined) return FUNCTIONS.get(name);
  if (target !== record && target !== 'unknown')
    throw new ExpressionError(
      `${name}() is a method of what ${record === 'line' ? 'shell' : record}() gives`,
    );
  if (!takes(given)) throw new ExpressionError(`${name}() takes a text, or a list of texts`);
  return result;
}

/** Paths are resolved against the folders in `context`. */
export function readsFolders(expr: Expr): boolean {
  return ['shell', 'path'].includes(callIn(expr)?.function ?? '');
}
