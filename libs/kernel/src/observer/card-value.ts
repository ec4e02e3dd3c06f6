// A card's `max_autonomous_value`. AAP does not say where an action gives its value.
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { decimalOf, isAbove, sumOf, type Decimal } from '../decimal';
import { valuesAt, type ActionFacts } from './card-facts';
import { withinSteps, type Doubt } from './card-triggers';
import { asNumber } from './trigger';

/** The names in AAP's examples. Whatever stands under one must be a sum of money. */
const VALUE_FIELDS = ['amount', 'purchase_value'];
const SURELY_MONEY = /^(amount|purchasevalue)$/;
/** These count only where they hold a figure. */
const LIKELY_MONEY = /amount|^(total|price|cost|total(price|cost|value))$/;
const CURRENCY_FIELDS = ['currency', 'currency_code'];
const NOTHING = decimalOf(0);

export interface ValueLimit {
  amount: number;
  currency: string;
}

class Unreadable extends Error {}

export function valueLimit(amount: number, currency: string | null | undefined): ValueLimit {
  return { amount, currency: upperCase(currency ?? 'USD') };
}

/** How the action's value goes beyond the limit, in words that follow "its value". Undefined if it does not. */
export function excessOver(limit: ValueLimit, facts: ActionFacts): string | Doubt | undefined {
  const bound = `max_autonomous_value (${limit.amount} ${limit.currency})`;
  const isOther = (given: Json): boolean => typeof given !== 'string' || upperCase(given) !== limit.currency;
  try {
    return withinSteps(() => {
      const { parameters, context = [] } = facts.action;
      const elsewhere = VALUE_FIELDS.flatMap((field) => valuesAt(context, field));
      const value = [
        worthOf(parameters, facts),
        ...elsewhere.map((each) => moneyIn(each, true, facts)),
      ].reduce(larger);
      if (value.digits === 0n) return undefined;
      const currencies = CURRENCY_FIELDS.flatMap((field) => [
        ...facts.find(field).values,
        ...valuesAt(elsewhere, field),
      ]);
      if (currencies.some(isOther)) return `is in another currency than ${bound}`;
      const shown = Number(`${value.digits}e${value.exponent}`);
      return isAbove(value, decimalOf(limit.amount)) ? `of ${shown} is above ${bound}` : undefined;
    });
  } catch (error) {
    if (error instanceof Unreadable) return { doubt: 'an amount in it is not a plain number' };
    throw error;
  }
}

/** A list's items add up. An object's members do not, since one is often the total of the others. */
function worthOf(value: Json, facts: ActionFacts): Decimal {
  if (Array.isArray(value)) return total(value.map((item) => worthOf(item, facts)));
  if (!isJsonObject(value)) return NOTHING;
  return Object.entries(value)
    .map(([name, member]) => {
      const key = facts.keyOf(name);
      const isSure = SURELY_MONEY.test(key);
      return isSure || LIKELY_MONEY.test(key) ? moneyIn(member, isSure, facts) : worthOf(member, facts);
    })
    .reduce(larger, NOTHING);
}

function moneyIn(value: Json, isSure: boolean, facts: ActionFacts): Decimal {
  facts.visit(value);
  if (value === null) return NOTHING;
  if (Array.isArray(value)) return total(value.map((item) => moneyIn(item, isSure, facts)));
  if (isJsonObject(value)) return moneyObject(value, isSure, facts);
  const number = asNumber(value);
  if (number !== undefined && Number.isFinite(number)) return decimalOf(Math.abs(number));
  if (isSure || /\d/.test(String(value))) throw new Unreadable();
  return NOTHING;
}

/** Such as `{ amount: 5, currency: "EUR" }`, or the same with `value`. */
function moneyObject(object: JsonObject, isSure: boolean, facts: ActionFacts): Decimal {
  const members = Object.entries(object).map(([name, member]) => ({ key: facts.keyOf(name), member }));
  if (isSure && !members.some(({ key }) => key === 'value' || key === 'amount')) throw new Unreadable();
  return members
    .filter(({ key }) => key === 'value')
    .map(({ member }) => moneyIn(member, isSure, facts))
    .reduce(larger, worthOf(object, facts));
}

function total(parts: Decimal[]): Decimal {
  return parts.filter(({ digits }) => digits !== 0n).reduce(sumOf, NOTHING);
}

function larger(left: Decimal, right: Decimal): Decimal {
  return right !== NOTHING && isAbove(right, left) ? right : left;
}

function upperCase(code: string): string {
  return code.trim().replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}
