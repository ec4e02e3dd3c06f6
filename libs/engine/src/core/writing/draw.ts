import { randomInt } from 'node:crypto';

const RANGE = 2 ** 32;

/** From 0 up to 1. The kernel draws no lots, so an input that may need one brings it. */
export function randomDraw(): number {
  return randomInt(RANGE) / RANGE;
}
