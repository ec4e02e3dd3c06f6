// In doubles, 0.3 - 0.1 is not 0.2. Where amounts are added up, that would deny a sum which reaches its limit exactly.
import type { CelFunc } from '@bufbuild/cel';
import { decimalOf, productOf, sumOf, type Decimal } from '../../model/decimal';
import { arithmetic } from './conversions';
import { charge } from './metering';

export const DIGITS_PER_STEP = 16;

/** The nearest double. It pays for the digits that the decimal took to work out. */
export function numberOf({ digits, exponent }: Decimal): number {
  const text = String(digits);
  charge(text.length / DIGITS_PER_STEP);
  return Number(`${text}e${exponent}`);
}

function inDecimal(
  operator: string,
  roughly: (left: number, right: number) => number,
  exactly: (left: number, right: number) => Decimal,
): CelFunc {
  return arithmetic(operator, (left, right) => {
    const rough = roughly(left, right);
    const isExact = Number.isInteger(left) && Number.isInteger(right) && Number.isSafeInteger(rough);
    return isExact || !Number.isFinite(rough) ? rough : numberOf(exactly(left, right));
  });
}

export const DECIMAL_ARITHMETIC: CelFunc[] = [
  inDecimal(
    '+',
    (a, b) => a + b,
    (a, b) => sumOf(decimalOf(a), decimalOf(b)),
  ),
  inDecimal(
    '-',
    (a, b) => a - b,
    (a, b) => sumOf(decimalOf(a), decimalOf(-b)),
  ),
  inDecimal(
    '*',
    (a, b) => a * b,
    (a, b) => productOf(decimalOf(a), decimalOf(b)),
  ),
];
