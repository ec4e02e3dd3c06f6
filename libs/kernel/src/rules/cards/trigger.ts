// The syntax of a card's escalation triggers. AAP's library reads three forms of condition, and lets
// any other never fire.
import { Refusal } from '@docket/events';
import type { Json } from '@docket/json';
import type { Literal, Test, Trigger } from '../../model/cards';

/** The fields by which cards speak of the action itself. */
export const ACTION_FIELDS = ['action_type', 'action_name', 'action', 'tool'];

const TOKEN = /\s*("[^"]*"|'[^']*'|-?\d+(?:\.\d+)?(?![\w.])|[A-Za-z_]\w*(?:\.\w+)*|[<>=!]=|[<>()[\],]|\S+)/gy;
const COMPARISONS = ['==', '!=', '>', '>=', '<', '<='];
const METHOD = /^(.+)\.(contains|startswith|endswith)$/;
const NO_FIELDS = ['true', 'false', 'null', 'always', 'and', 'or'];
const CONTROL_CHARACTER = /[^\t\n\r -\uffff]/;
const WORDS = new Map<string, Literal>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

export function parseTrigger(condition: string): Trigger {
  const tokens = [...condition.matchAll(TOKEN)].map(([, token = '']) => token);
  const fail = (wanted: string): Refusal => {
    const found = tokens[0] === undefined ? 'the end' : JSON.stringify(tokens[0]);
    return new Refusal('BAD_INPUT', `could never be checked: expected ${wanted}, but found ${found}`);
  };
  const skip = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const closedBy = <T>(token: string, inner: T): T => {
    if (!skip(token)) throw fail(`"${token}"`);
    return inner;
  };
  const field = (): string => {
    if (!/^[A-Za-z_][\w.]*$/.test(tokens[0] ?? '') || tokens[0] === 'not') throw fail("a field's name");
    return tokens.shift() ?? '';
  };
  const literal = (): Literal => {
    const value = literalOf(tokens[0] ?? '');
    if (value === undefined) throw fail('a number, a quoted text, true, false or null');
    tokens.shift();
    return value;
  };
  const listOf = <T>(item: () => T, separator: string): T[] => {
    const items = [item()];
    while (skip(separator)) items.push(item());
    return items;
  };

  const test = (): Test => {
    const name = field();
    const [, receiver, method] = METHOD.exec(name) ?? [];
    if (receiver !== undefined && skip('('))
      return closedBy(')', { field: receiver, operator: method, values: [literal()] });
    if (name === 'contains' && skip('('))
      return closedBy(')', { field: closedBy(',', field()), operator: name, values: [literal()] });
    if (skip('in'))
      return closedBy(']', { field: closedBy('[', name), operator: '==', values: listOf(literal, ',') });
    const operator = [...COMPARISONS, 'contains'].find(skip);
    if (operator === undefined) return { field: name, values: [] };
    if (/^[<>]/.test(operator) && typeof literalOf(tokens[0] ?? '') !== 'number') throw fail('a number');
    return { field: name, operator, values: [literal()] };
  };

  const trigger = listOf(() => listOf(test, 'and'), 'or');
  if (tokens.length > 0) throw fail('a comparison, "and" or "or"');
  return trigger;
}

/** The actions that a trigger names, as in `tool == "pay"`. */
export function actionsNamedBy(trigger: Trigger): string[] {
  return trigger
    .flat()
    .filter(({ field, operator }) => ACTION_FIELDS.includes(field) && operator === '==')
    .flatMap(({ values }) => values.filter((value) => typeof value === 'string'));
}

/** A number, or text that is plainly one. */
export function asNumber(value: Json): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value.trim()) ? Number(value) : undefined;
}

function literalOf(token: string): Literal | undefined {
  if (/^("[^"]*"|'[^']*')$/.test(token)) return token.slice(1, -1);
  return asNumber(token) ?? WORDS.get(token.toLowerCase());
}

/** The first fault among a trigger's tests. */
export function faultIn(trigger: Trigger): string | undefined {
  return trigger.flat().map(faultOf).find(Boolean);
}

/** Why a test that parses could still not mean what it says, if that is so. */
export function faultOf({ field, operator, values }: Test): string | undefined {
  if (operator === undefined && NO_FIELDS.includes(field.toLowerCase()))
    return `${field} would be read as the name of a field; to match every call, write action_type == "execute"`;
  if (ACTION_FIELDS.includes(field) && field !== 'action' && values.some((each) => typeof each !== 'string'))
    return `${field} is a name, so it can only be compared with a quoted text`;
  if (values.includes(null) && operator !== '==' && operator !== '!=') return `${operator} cannot take null`;
  if (values.some((each) => typeof each === 'string' && CONTROL_CHARACTER.test(each)))
    return 'a text in it holds a control character, which may come from an escape such as \\b in double quotes';
  return undefined;
}
