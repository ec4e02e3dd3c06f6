// Whether an action sets off a trigger. A trigger only ever stops an action, so each test is read widely:
// what it looks for matches in any spelling, and what it exempts with != must be exact.
import type { Json } from '@docket/json';
import type { Literal, Test, Trigger } from '../../model/cards';
import { foldName } from '../resources/names';
import { matchesGlob } from '../resources/pattern';
import { isRedacted } from '../secrets/token';
import type { ActionFacts } from './card-facts';
import { ACTION_FIELDS, asNumber, faultOf } from './trigger';

/** Says why there is no answer. */
export interface Doubt {
  doubt: string;
}
export type Verdict = boolean | Doubt;

const TEXT_OPERATORS = ['contains', 'startswith', 'endswith'];

/** Other names that a card may use for the action's own. */
const ALIASES = new Map([
  ['action.name', 'tool'],
  ['tool.name', 'tool'],
  ['tool_name', 'tool'],
  ['action.type', 'action_type'],
]);

export function verdictOn(trigger: Trigger, facts: ActionFacts): Verdict {
  return withinSteps(() =>
    any(trigger, (tests) => {
      let verdict: Verdict = true;
      for (const test of tests) {
        const result = passes(test, facts);
        if (result === false) return false;
        if (verdict === true) verdict = result;
      }
      return verdict;
    }),
  );
}

export function withinSteps<T>(judge: () => T): T | Doubt {
  try {
    return judge();
  } catch (error) {
    if (error instanceof RangeError) return { doubt: 'it went past the limit on expression steps' };
    throw error;
  }
}

function any<T>(items: T[], judge: (item: T) => Verdict): Verdict {
  let verdict: Verdict = false;
  for (const item of items) {
    const result = judge(item);
    if (result === true) return true;
    verdict ||= result;
  }
  return verdict;
}

function passes(test: Test, facts: ActionFacts): Verdict {
  const fault = faultOf(test);
  if (fault) return { doubt: fault };
  const { field, operator, values } = test;
  const own = ALIASES.get(field) ?? field;
  if (!ACTION_FIELDS.includes(own)) {
    // A bare word may well be meant as the tool's name.
    const isNamed = operator === undefined && facts.action.names.some((name) => isSameTool(field, name));
    return isNamed || passesOnParameter(test, facts);
  }

  const { type, names } = facts.action;
  const given = own === 'action_type' ? [type, ...names] : names;
  const texts = values.filter((value) => typeof value === 'string');
  if (operator === undefined) return true;
  // An action goes by its type and by its name, and differs only if both do.
  if (operator === '!=') return !given.some((name) => texts.includes(name));
  const isMet = (name: string, text: string): boolean =>
    operator === '==' ? isSameTool(text, name) : compareTexts(name, operator, text, facts);
  if (given.some((name) => texts.some((text) => isMet(name, text)))) return true;
  // Many tools have a parameter named `action` or `tool`, which the author may have had in mind.
  return !values.includes(null) && passesOnParameter(test, facts) === true;
}

/** As a grant would name it, too: with `tool:` before it, or with wildcards. */
function isSameTool(written: string, name: string): boolean {
  const [pattern, folded] = [foldName(written), foldName(name)];
  return pattern === folded || matchesGlob(pattern.replace(/^tool:/, ''), folded);
}

function passesOnParameter({ field, operator, values: literals }: Test, facts: ActionFacts): Verdict {
  const { values, isBlocked } = facts.find(field);
  const wanted = literals.filter((literal) => literal !== null);
  if (literals.includes(null) && (operator === '==' ? facts.lacks(field) : values.length > 0)) return true;

  const judge = (value: Json): Verdict => {
    facts.visit(value);
    if (operator === undefined) return Boolean(value);
    if (operator === 'contains' && Array.isArray(value))
      return any(facts.itemsOf(value), (item) => compare(field, item, '==', wanted, facts));
    return compare(field, value, operator, wanted, facts);
  };
  const takesLists = operator === undefined || operator === 'contains';
  const isAboutNull = operator !== undefined && wanted.length === 0;
  const verdict = !isAboutNull && any(takesLists ? values : facts.itemsOf(values), judge);
  return verdict || (isBlocked && { doubt: `something along ${field} is not an object` });
}

/** `wanted` has several values only for `in`. */
function compare(
  field: string,
  given: Json,
  operator: string,
  wanted: Literal[],
  facts: ActionFacts,
): Verdict {
  for (let count = wanted.length; count > 0; count--) facts.visit(given);
  if (typeof given === 'string' && isRedacted(given))
    return { doubt: `${field} is a secret, which was redacted` };
  const isOnText = TEXT_OPERATORS.includes(operator);
  if (typeof given === 'string' && isOnText) return compareTexts(given, operator, String(wanted[0]), facts);

  // A trace is an account after the fact, and may well give a number as text.
  const isTrace = facts.action.context !== undefined;
  const readings = isTrace && typeof given === 'string' ? [given, plainValueOf(given)] : [given];
  const pairs = readings.flatMap((actual) =>
    wanted.filter((each) => typeof each === typeof actual).map((each) => [actual, each] as const),
  );
  if (pairs.length === 0 || isOnText) {
    const expected = isOnText ? 'a string' : kindOf(wanted[0] ?? null);
    return { doubt: `${field} is ${kindOf(given)}, where ${expected} is expected` };
  }
  const isMet = pairs.some(([actual, literal]) => {
    if (operator === '!=') return actual !== literal;
    if (typeof actual === 'string') return compareTexts(actual, operator, String(literal), facts);
    if (actual === literal) return operator.endsWith('=');
    return operator !== '==' && Number(actual) > Number(literal) === operator.startsWith('>');
  });
  if (isMet || wanted.length === 1) return isMet;
  // In a list of mixed types, "4711" still meets the number 4711.
  const meant = (value: Json): Json => (typeof value === 'string' ? plainValueOf(value) : value);
  const isRetyped = wanted.some((each) => typeof each !== typeof given && meant(each) === meant(given));
  return isRetyped && { doubt: `${field} is ${kindOf(given)}, which the list has in another type` };
}

function compareTexts(text: string, operator: string, part: string, facts: ActionFacts): boolean {
  const holds = (whole: string, sought: string): boolean => {
    if (operator === 'contains') return whole.includes(sought);
    if (operator === 'startswith') return whole.startsWith(sought) || whole.trimStart().startsWith(sought);
    if (operator === 'endswith') return whole.endsWith(sought) || whole.trimEnd().endsWith(sought);
    return whole.trim() === sought.trim();
  };
  if (holds(text, part)) return true;
  const sought = facts.folded(part);
  return sought !== '' && holds(facts.folded(text), sought);
}

function plainValueOf(text: string): Json {
  return asNumber(text) ?? (/^(true|false)$/i.test(text) ? text.length === 4 : text);
}

function kindOf(value: Json): string {
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}
