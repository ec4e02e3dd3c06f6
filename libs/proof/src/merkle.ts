import { hash } from 'node:crypto';

export const HASH_BYTES = 32;
const NODE_PREFIX = Buffer.of(1);

export function hashLeaf(leaf: string): Buffer {
  return sha256(`\0${leaf}`);
}

export function hashChildren(left: Uint8Array, right: Uint8Array): Buffer {
  return sha256(Buffer.concat([NODE_PREFIX, left, right]));
}

/** By way of text, since a Buffer with memory of its own costs as much to make and collect as the hashing does. */
function sha256(data: string | Buffer): Buffer {
  return Buffer.from(hash('sha256', data, 'binary'), 'binary');
}

/** An RFC 6962 tree held as the roots of its full subtrees, largest first: O(log size) memory. */
export class MerkleFrontier {
  constructor(
    public size: number = 0,
    readonly subtrees: Buffer[] = [],
  ) {}

  /** `onSubtree` sees each full subtree that the leaf completes. */
  append(leafHash: Buffer, onSubtree?: (root: Buffer, leaves: number) => void): void {
    let node = leafHash;
    let leaves = 1;
    // Arithmetic rather than bit shifts, which stop at 2^32.
    for (let count = this.size; count % 2 === 1; count = (count - 1) / 2) {
      const left = this.subtrees.pop();
      if (!left) throw new RangeError('The frontier has too few subtrees for its size.');
      node = hashChildren(left, node);
      leaves *= 2;
      onSubtree?.(node, leaves);
    }
    this.subtrees.push(node);
    this.size++;
  }

  root(): Buffer {
    if (this.size === 0) return hash('sha256', '', 'buffer');
    return this.subtrees.reduceRight((right, left) => hashChildren(left, right));
  }
}
