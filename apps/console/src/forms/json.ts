import { parseStrictJson } from '../../../../libs/json/src/parse';
import { UnsafeNumber } from '../../../../libs/json/src/unsafe-number';

declare global {
  /** The parser loads its describer of errors this way, which the bundler resolves. */
  function require(name: string): unknown;
}

/** Reads what a person typed as the server would: a repeated key, or a number that would be rounded, is an error. */
export function readJson(text: string): unknown {
  const value = parseStrictJson(text.trim());
  refuseUnsafeNumbers(value, '');
  return value;
}

function refuseUnsafeNumbers(value: unknown, path: string): void {
  if (value instanceof UnsafeNumber)
    throw new Error(`the number${path && ` at ${path}`} cannot be kept exactly, so write it in quotes`);
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) refuseUnsafeNumbers(member, `${path}/${key}`);
}

export function jsonProblem(text: string): string | undefined {
  try {
    readJson(text);
    return undefined;
  } catch (error) {
    return `This JSON cannot be used: ${(error as Error).message}.`;
  }
}
