import type { Holding } from '../admission/memory-budget';
import type { Caller } from '../workspaces/caller';

/** Who sent one request, which may carry several commands or queries. An adapter makes it, and the pipeline fills it in. */
export class Sender {
  /** Whom the latest command or query was admitted as. */
  caller: Caller | undefined;
  /** Shared by queries that run side by side, so that they wait for the ledger once. */
  authenticated: Promise<Caller> | undefined;
  /** How many commands have begun. Each gets a retry id of its own. */
  commands = 0;
  /** The size of the inputs so far, as they would be written. */
  inputBytes = 0;

  constructor(
    readonly key: string | undefined,
    readonly idempotencyKey?: string,
    /** Aborts once nobody is left to hear the answer. A function, since few requests need it. */
    readonly whenGone?: () => AbortSignal,
    /** What the request's loads and its answer count toward. */
    readonly memory?: Holding,
    /** Whose the key seemed to be when the request arrived, which saves hashing it again. */
    readonly presumed?: Caller,
  ) {}

  /** For one of several items that fail alone. Its size counts against no other, and its retry id is its place. */
  forItem(): Sender {
    const item = new Sender(this.key, this.idempotencyKey, this.whenGone, this.memory, this.presumed);
    item.commands = this.commands++;
    return item;
  }
}
