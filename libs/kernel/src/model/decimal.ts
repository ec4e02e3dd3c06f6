// Arithmetic on numbers as they are written, in which 0.1 + 0.2 is 0.3.

/** The number `digits` × 10^`exponent`. */
export interface Decimal {
  digits: bigint;
  exponent: number;
}

/** The shortest decimal that reads back as this number. */
export function decimalOf(number: number): Decimal {
  if (Number.isSafeInteger(number)) return { digits: BigInt(number), exponent: 0 };
  const [mantissa = '', power = '0'] = String(number).split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

export function sumOf(left: Decimal, right: Decimal): Decimal {
  const [a, b] = aligned(left, right);
  return { digits: a + b, exponent: Math.min(left.exponent, right.exponent) };
}

export function differenceOf(left: Decimal, { digits, exponent }: Decimal): Decimal {
  return sumOf(left, { digits: -digits, exponent });
}

/** The nearest number, for showing. */
export function numberOf({ digits, exponent }: Decimal): number {
  return Number(`${digits}e${exponent}`);
}

export function productOf(left: Decimal, right: Decimal): Decimal {
  return { digits: left.digits * right.digits, exponent: left.exponent + right.exponent };
}

export function isAbove(left: Decimal, right: Decimal): boolean {
  const [a, b] = aligned(left, right);
  return a > b;
}

export function isMultipleOf(value: Decimal, divisor: Decimal): boolean {
  const [a, b] = aligned(value, divisor);
  return a % b === 0n;
}

function aligned(left: Decimal, right: Decimal): [bigint, bigint] {
  const shift = left.exponent - right.exponent;
  if (shift === 0) return [left.digits, right.digits];
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift > 0 ? [left.digits * scale, right.digits] : [left.digits, right.digits * scale];
}

/** Whether a person would take the text for a number, in any country's way of writing one. */
export function looksLikeNumber(text: string): boolean {
  return text.length <= 400 && /^[-+]?[$€£¥]?\.?\d[\d,._' ]*(e[-+]?\d+)?[$€£¥]?$/i.test(text.trim());
}
