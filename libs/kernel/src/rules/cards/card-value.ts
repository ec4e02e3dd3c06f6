// A card's `max_autonomous_value`. AAP does not say where an action gives its value.
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import type { ValueLimit } from '../../model/cards';
import { decimalOf, isAbove, productOf, sumOf, type Decimal } from '../../model/decimal';
import { valuesAt, type ActionFacts } from './card-facts';
import { withinSteps, type Doubt } from './card-triggers';
import { asNumber } from './trigger';

/** The names in AAP's examples. Whatever stands under one must be a sum of money. */
const VALUE_FIELDS = ['amount', 'purchase_value'];
const SURELY_MONEY = /^(amount|purchasevalue)$/;
/** These count only where they hold a figure. */
const LIKELY_MONEY =
  /amount|(price|cost|^(sub|grand|order)?total|^(sum|fee)|^(total|order|transaction)value)(usd|eur|gbp)?$|^value(usd|eur|gbp)$/;
const UNIT_PRICE = /^((unit|item|limit)?price|unitcost|unitamount)(usd|eur|gbp)?$/;
const QUANTITY = /^(quantity|qty)$/;
const CURRENCY = /^currency(code)?$/;
const CURRENCY_FIELDS = ['currency', 'currency_code'];
const NOTHING = decimalOf(0);

interface Member {
  /** In the form that `keyOf` gives. */
  key: string;
  member: Json;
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
        plainValueIn(parameters, facts),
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
function worthOf(given: Json, facts: ActionFacts): Decimal {
  const value = facts.unwrapped(given);
  if (Array.isArray(value)) return total(value.map((item) => worthOf(item, facts)));
  if (!isJsonObject(value)) return NOTHING;
  const members = membersOf(value, facts);
  const hasCurrency = members.some(({ key }) => CURRENCY.test(key));
  const quantity = members.some(({ key }) => UNIT_PRICE.test(key)) ? quantityAmong(members, facts) : NOTHING;
  return members
    .map(({ key, member }) => {
      const isSure = SURELY_MONEY.test(key);
      const isMoney = isSure || LIKELY_MONEY.test(key) || (key === 'value' && hasCurrency);
      if (!isMoney) return worthOf(member, facts);
      const money = moneyIn(member, isSure, facts);
      return UNIT_PRICE.test(key) ? productOf(money, quantity) : money;
    })
    .reduce(larger, NOTHING);
}

function membersOf(object: JsonObject, facts: ActionFacts): Member[] {
  return Object.entries(object).map(([name, member]) => ({ key: facts.keyOf(name), member }));
}

/** An argument named `value` holds all sorts of things, so with no currency beside it only a number counts. */
function plainValueIn(parameters: JsonObject, facts: ActionFacts): Decimal {
  return membersOf(parameters, facts)
    .filter(({ key, member }) => key === 'value' && asNumber(member) !== undefined)
    .map(({ member }) => moneyIn(member, false, facts))
    .reduce(larger, NOTHING);
}

function quantityAmong(members: Member[], facts: ActionFacts): Decimal {
  return members
    .filter(({ key }) => QUANTITY.test(key))
    .map(({ member }) => moneyIn(member, false, facts))
    .reduce(larger, decimalOf(1));
}

function moneyIn(given: Json, isSure: boolean, facts: ActionFacts): Decimal {
  const value = facts.unwrapped(given);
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
  const members = membersOf(object, facts);
  if (isSure && !members.some(({ key }) => key === 'value' || key === 'amount')) throw new Unreadable();
  const rest = Object.fromEntries(Object.entries(object).filter(([name]) => facts.keyOf(name) !== 'value'));
  return members
    .filter(({ key }) => key === 'value')
    .map(({ member }) => moneyIn(member, isSure, facts))
    .reduce(larger, worthOf(rest, facts));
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
