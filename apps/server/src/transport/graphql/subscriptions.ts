import {
  memoryOf,
  Sender,
  writtenBytes,
  type Holding,
  type Limits,
  type MemoryBudget,
  type Owner,
} from '@docket/engine';
import { Refusal } from '@docket/events';
import {
  getOperationAST,
  OperationTypeNode,
  subscribe,
  type ExecutionResult,
  type GraphQLSchema,
} from 'graphql';
import type { SubscribePayload } from 'graphql-ws';
import { InvalidDocument } from '../errors';
import type { HeavyWork } from '../heavy-work';
import type { RequestContext } from './context';
import type { Documents } from './documents';
import { isOnePiece } from './json-pieces';
import { answerTooLarge } from './large-answer';
import { checkQueryCost } from './query-limits';

/** About what a subscription and its socket take in memory, with a short document and a short item under way. */
const SUBSCRIPTION_BYTES = 20 * 1024;
const COVERED = { documentBytes: 16 * 1024, itemBytes: 2 * 1024 };
/** An item is sent as one string, so it may be only this part of `answerBytes`. */
const ITEM_SHARE = 1 / 4;

export interface Subscription {
  args: Parameters<typeof subscribe>[0];
  results: AsyncGenerator<ExecutionResult, void>;
}

/** Starts subscriptions, each with a holding that counts the item that its reader has yet to take. */
export class Subscriptions {
  constructor(
    private readonly schema: GraphQLSchema,
    private readonly documents: Documents,
    private readonly heavyWork: HeavyWork,
    private readonly budget: MemoryBudget,
    private readonly limits: Limits,
  ) {}

  /** `onEnd` is called once, if it starts. */
  async start(
    key: string | undefined,
    owner: Owner,
    payload: SubscribePayload,
    onEnd: () => void,
  ): Promise<Subscription> {
    const memory = this.budget.admit(owner, SUBSCRIPTION_BYTES + memoryOf(payload));
    try {
      if (memory.overShare) throw memory.overShare;
      const args = await this.prepare(payload, memory, {
        sender: new Sender(key, undefined, undefined, memory),
      });
      const results = await subscribe(args);
      if (!(Symbol.asyncIterator in results)) throw new InvalidDocument(results.errors ?? []);
      return { args, results: this.counted(results, memory, onEnd) };
    } catch (error) {
      memory.release();
      throw error;
    }
  }

  private async prepare(
    payload: SubscribePayload,
    memory: Holding,
    contextValue: RequestContext,
  ): Promise<Subscription['args']> {
    const { query, operationName, variables } = payload;
    const { document, bytes } = this.documents.cached(query) ?? (await this.documents.read(query, memory));
    if (!memory.tryGrow(bytes - COVERED.documentBytes)) throw memory.noRoom();
    if (getOperationAST(document, operationName)?.operation !== OperationTypeNode.SUBSCRIPTION) {
      throw new Refusal(
        'BAD_INPUT',
        'The socket carries subscriptions only. Send queries and mutations by HTTP.',
      );
    }
    checkQueryCost(this.schema, document, payload, this.limits);
    return { schema: this.schema, document, operationName, variableValues: variables, contextValue };
  }

  /** graphql-ws asks for the next item only once the last has left. */
  private counted(
    results: Subscription['results'],
    memory: Holding,
    onEnd: () => void,
  ): Subscription['results'] {
    let itemBytes = 0;
    const end = async (): Promise<IteratorResult<ExecutionResult, void>> => {
      if (!memory.isReleased) onEnd();
      memory.release();
      return results.return();
    };
    const next = async (): Promise<IteratorResult<ExecutionResult, void>> => {
      memory.shrink(itemBytes);
      itemBytes = 0;
      const item = await results.next();
      if (item.done) return end();
      // As a string, and again as the bytes that wait in the socket.
      const bytes = 2 * (await this.measure(item.value, memory));
      if (bytes > COVERED.itemBytes) await memory.grow((itemBytes = bytes));
      return item;
    };
    return {
      next: () => next().catch((error: unknown) => end().then(() => Promise.reject(error as Error))),
      return: end,
      throw: end,
      [Symbol.asyncIterator]() {
        return this;
      },
    } as Subscription['results'];
  }

  private async measure({ data }: ExecutionResult, { owner }: Holding): Promise<number> {
    const limit = Math.floor(this.limits.answerBytes * ITEM_SHARE);
    const count = (): number => writtenBytes(data, limit);
    const bytes = isOnePiece(data) ? count() : await this.heavyWork.run(owner, count);
    if (bytes > limit) throw answerTooLarge(limit);
    return bytes;
  }
}
