import { setFlagsFromString } from 'node:v8';

/** By how many percent the heap may outgrow what is live. On a large machine, V8 would let it grow to four times that. */
const GROWTH = { usual: 75, tight: 5 };

let tightWorks = 0;

export function limitHeapGrowth(): void {
  setFlagsFromString(`--heap-growing-percent=${tightWorks > 0 ? GROWTH.tight : GROWTH.usual}`);
}

/** For work that holds a second copy of a workspace's state, which would otherwise double the garbage too. */
export async function withTightHeap<T>(work: () => Promise<T>): Promise<T> {
  tightWorks++;
  limitHeapGrowth();
  try {
    return await work();
  } finally {
    tightWorks--;
    limitHeapGrowth();
  }
}
