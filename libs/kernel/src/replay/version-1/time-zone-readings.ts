// Version 1's time-zone functions answered by the Node that ran them, and no ledger says which that was.
import type { Condition } from '../../expressions/condition';
import { conditionCompilers } from './expressions';

const TIME_FUNCTION = /\bget[A-Z]/;

// A decision is synchronous, so one slot is enough.
let current = { reading: 0, hasMattered: false };

export function compileInCurrentReading(source: string, variables: readonly string[]): Condition {
  const compilers = TIME_FUNCTION.test(source) ? conditionCompilers : conditionCompilers.slice(0, 1);
  const conditions = compilers.map((compile) => compile(source, variables));
  if (conditions.length === 1) return conditions[0] as Condition;
  return (bindings, meter) => {
    current.hasMattered = true;
    return (conditions[current.reading] as Condition)(bindings, meter);
  };
}

/** Decides once for each reading if a time-zone function may have been used, and otherwise just once. */
export function inEachReading<T>(decide: () => T): [T, ...T[]] {
  current = { reading: 0, hasMattered: false };
  try {
    const results: [T, ...T[]] = [decide()];
    while (current.hasMattered && ++current.reading < conditionCompilers.length) results.push(decide());
    return results;
  } finally {
    current.reading = 0;
  }
}
