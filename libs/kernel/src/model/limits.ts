import { Refusal } from '@docket/events';
import { findUnsafeNumber, formatPointer, jsonDepth } from '@docket/json';

/** How Docket, its SDK, the hook and the proxy end a text that was too long. */
export const CUT_MARK = ' […]';

const TREE_BYTES_PER_CONTAINER = 16;
const MIN_CONTAINERS = 65_536;

export function describeUnsafeNumber(text: string, at: string): string {
  const shown = text.length > 40 ? `${text.slice(0, 40)}...` : text;
  return `The number ${shown} at ${at} is beyond 2^53-1 and would be rounded. Send it as a string.`;
}

export function refuseDeeperThan(limit: number, depth: number, what: string): void {
  if (depth > limit) {
    throw new Refusal(
      'TOO_LARGE',
      `${what} would be nested ${depth} deep; the JSON depth limit is ${limit}.`,
    );
  }
}

export function refuseLargerTreeThan(limit: number, bytes: number): void {
  if (bytes > limit) {
    throw new Refusal('TOO_LARGE', `The tree would hold ${bytes} bytes; the tree size limit is ${limit}.`);
  }
}

/** An array or an object takes some 60 bytes of memory, and as little as 2 of text. */
export function containerLimit(treeBytes: number): number {
  return Math.max(MIN_CONTAINERS, Math.floor(treeBytes / TREE_BYTES_PER_CONTAINER));
}

export function refuseMoreContainers(treeBytes: number, containers: number): void {
  const limit = containerLimit(treeBytes);
  if (containers > limit) {
    throw new Refusal(
      'TOO_LARGE',
      `The tree would hold ${containers} arrays and objects; a tree size limit of ${treeBytes} allows ${limit}.`,
    );
  }
}

/** For JSON that is no proposal: a proposal's unsafe number is recorded, as a denial. */
export function refuseUnfitValue(name: string, value: unknown, depthLimit: number): void {
  refuseDeeperThan(depthLimit, jsonDepth(value), `The ${name}`);
  const unsafe = findUnsafeNumber(value);
  if (unsafe)
    throw new Refusal('BAD_INPUT', describeUnsafeNumber(unsafe.text, name + formatPointer(unsafe.path)));
}

/** A server's, unless its settings say otherwise. */
export const DEFAULT_GATE_LIMITS = {
  patchOperations: 1000,
  jsonDepth: 64,
  treeBytes: 16 * 1024 * 1024,
  expressionSteps: 1_000_000,
};
