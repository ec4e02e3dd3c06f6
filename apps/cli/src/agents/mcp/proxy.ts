import { setTimeout as sleep } from 'node:timers/promises';
import { DeniedError } from '@docket/client';
import { isJsonObject, stringifyExact, type JsonObject } from '@docket/json';
import { warn } from '../../output';
import { describeBlock, describeError } from '../calls';
import type { Client } from './client';
import { withUsersReason } from './confirm';
import { withMember } from './edit';
import {
  CALL,
  CANCELLED,
  errorResponse,
  isId,
  isRequest,
  keyOf,
  memberAt,
  parseLoosely,
  refusalResponse,
  reusedId,
  RPC,
  RpcError,
  toolResult,
  type Message,
} from './messages';
import { Order, type Turn } from './order';
import { Outcomes } from './outcomes';
import type { Agent, Service } from './service';
import { needsStanding, requireActive } from './standing';
import { ToolList } from './tool-list';
import { EXIT_WAIT_MS, type Upstream } from './upstream/upstream';
import type { CallOptions, WaitingCall } from './waiting-call';
import { noteOfJoining, WaitingCalls } from './waiting-calls';

/** A result waits this long at most for its outcome to be recorded. The next call waits until it is. */
const REPORT_WAIT_MS = 1000;
/** Past either, the client's next message is not read until the server has taken these. */
const MAX_QUEUED = { messages: 1000, characters: 16 * 1024 * 1024 };

export interface ProxyOptions {
  prefix: string;
  timeoutMs: number | undefined;
}

/** Stands between one client and its server. */
export class McpProxy implements Service {
  readonly calls: WaitingCalls;
  readonly ended: Promise<number>;
  private readonly order = new Order();
  private readonly outcomes: Outcomes;
  private readonly tools: ToolList;
  /** By the id under which a call runs, the earlier requests that it also answers. */
  private readonly joined = new Map<string, Message[]>();
  private readonly queued = { messages: 0, characters: 0 };
  private readonly lists = new Set<Promise<void>>();
  private isStopped = false;

  constructor(
    private readonly agent: Agent,
    private readonly client: Client,
    private readonly upstream: Upstream,
    private readonly options: ProxyOptions,
  ) {
    const { docket, session } = agent;
    this.calls = new WaitingCalls({ docket, client, order: this.order, timeoutMs: options.timeoutMs });
    this.outcomes = new Outcomes(session);
    this.tools = new ToolList(docket, client, options.prefix);
    this.ended = this.run();
  }

  get isBusy(): boolean {
    return this.calls.size + this.outcomes.running > 0;
  }

  async receive(message: Message): Promise<void> {
    const { client, calls } = this;
    const { id, method, params, batch } = message;
    if (client.takes(message) || calls.cancel(message)) return;
    // Its answer would be taken for the call's.
    if (isRequest(message) && (calls.has(id) || this.outcomes.isRunning(id)))
      return client.fail(id, reusedId());
    if (method === CALL)
      return calls.start(
        message,
        (call, options) => this.gate(call, options),
        (request, error) => this.block(request, error),
      );
    this.outcomes.fromClient(message);
    this.tools.fromClient(message);
    if (method === CANCELLED)
      for (const request of this.takeJoined(params.requestId))
        void client.fail(request.id, new RpcError(RPC.internal, 'Its repeat was cancelled while it ran.'));
    // A call that is already running may depend on these, so one that waits does not hold them up.
    const isPrompt = !batch && (method === undefined || method === 'ping' || method === CANCELLED);
    return isPrompt && calls.size > 0 ? this.upstream.send(message) : this.enqueue(message);
  }

  finish(): void {
    void Promise.all([this.calls.finish(), this.order.cleared]).then(async () => {
      this.upstream.endInput();
      do await wait(EXIT_WAIT_MS);
      while (this.outcomes.running > 0);
      this.upstream.stop('SIGTERM');
    });
  }

  stop(reason: string, signal: NodeJS.Signals = 'SIGTERM'): void {
    this.isStopped = true;
    this.calls.stop(reason);
    this.upstream.stop(signal);
  }

  private async run(): Promise<number> {
    const status = await this.upstream.run({
      onMessage: (line, about) => this.relay(line, about),
      onLoss: async (id, problem, mayHaveRun) => {
        await briefly(this.outcomes.lose(id, problem, mayHaveRun));
        const consequence = mayHaveRun
          ? 'It may or may not have been carried out.'
          : 'It was not carried out.';
        const response = errorResponse(id, new RpcError(RPC.internal, `${problem} ${consequence}`));
        await this.relay(Buffer.from(stringifyExact(response)));
      },
      onGone: () => {
        this.isStopped = true;
        this.calls.stop('The MCP server has ended.');
      },
    });
    await Promise.all([this.calls.finish(), ...this.lists]);
    this.tools.close();
    await this.outcomes.close();
    return status;
  }

  private async gate(call: WaitingCall, options: CallOptions): Promise<void> {
    const { first, turn, signal } = call;
    const beforeClaim = async (): Promise<void> => {
      await turn.wait(signal);
      // An approval that nobody comes back for is never claimed.
      await call.latestRequest();
    };
    await turn.waitToAsk(signal);
    const decision = await this.agent
      .session()
      .permit(this.options.prefix + (first.params.name as string), first.params.arguments ?? {}, {
        ...options,
        beforeClaim,
      })
      .catch(withUsersReason);
    try {
      if (await turn.wait(signal)) await requireActive(this.agent.docket);
      signal.throwIfAborted();
      if (call.requests.length === 0) throw new Error('The client cancelled it.');
    } catch (error) {
      await briefly(this.outcomes.neverRan(decision, describeError(error)));
      throw error;
    }
    const { latest = first, earlier } = call.release();
    if (earlier.length > 0) this.joined.set(keyOf(latest.id), earlier);
    this.outcomes.begin(latest, decision);
    await this.upstream.send(latest);
  }

  private block(request: Message, error: unknown): Promise<void> {
    if (error instanceof DeniedError && error.decision.code === 'FORBIDDEN') void this.tools.refresh();
    // Whoever asks for a task can read only a task or an error.
    return request.params.task
      ? this.client.fail(request.id, new RpcError(RPC.internal, describeBlock(error)))
      : this.client.answer(request, toolResult(describeBlock(error), true));
  }

  private async enqueue(message: Message): Promise<void> {
    const { queued } = this;
    const turn = this.order.take();
    queued.messages++;
    queued.characters += message.text.length;
    const passed = this.pass(message, turn)
      .catch((error: unknown) => this.refuse(message, error))
      .finally(() => {
        queued.messages--;
        queued.characters -= message.text.length;
        turn.pass();
      });
    if (queued.messages > MAX_QUEUED.messages || queued.characters > MAX_QUEUED.characters) await passed;
  }

  private async pass(message: Message, turn: Turn): Promise<void> {
    const isChecked = needsStanding(message);
    if (isChecked) await turn.waitToAsk().then(() => requireActive(this.agent.docket));
    if ((await turn.wait()) && isChecked) await requireActive(this.agent.docket);
    if (!this.isStopped) await this.upstream.send(message);
  }

  private async refuse(message: Message, cause: unknown): Promise<void> {
    const error = new RpcError(RPC.internal, `Docket did not pass this on. ${describeError(cause)}`);
    const ids = (message.batch ?? [message]).flatMap(({ id, method }) => (method && isId(id) ? [id] : []));
    if (ids.length === 0) return warn(`docket: A notification was dropped. ${describeError(cause)}`);
    await this.client.send(refusalResponse({ error, ids, isBatch: message.batch !== undefined }));
  }

  private async relay(line: Buffer, about?: unknown): Promise<void> {
    const message = parseLoosely(line.toString());
    if (!isJsonObject(message)) return this.client.write(line, about);
    const isResponse = message.method === undefined;
    // The server has not been sent that call, so it has no say in it.
    if (isResponse && this.calls.has(message.id)) return;
    // A client may end us as soon as it has its result.
    await briefly(this.outcomes.fromServer(message));
    if (isResponse)
      for (const { id } of this.takeJoined(message.id)) await this.client.write(copyFor(id, line, message));
    const changed = this.tools.fromServer(line, message);
    if (!(changed instanceof Promise)) return this.client.write(changed ?? line, about);
    const sent = changed
      .catch(() => line)
      .then((list) => this.client.write(list))
      .finally(() => this.lists.delete(sent));
    this.lists.add(sent);
  }

  private takeJoined(id: unknown): Message[] {
    const requests = this.joined.get(keyOf(id)) ?? [];
    this.joined.delete(keyOf(id));
    return requests;
  }
}

/** Says so in a result, since a model that meant two calls must not think that two ran. */
function copyFor(id: unknown, line: Buffer, response: JsonObject): string {
  const copy = withMember(line.toString(), ['id'], id);
  const content = memberAt(response, 'result', 'content');
  return Array.isArray(content)
    ? withMember(copy, ['result', 'content', content.length], noteOfJoining)
    : copy;
}

async function briefly(report: Promise<void> | undefined): Promise<void> {
  if (report) await Promise.race([report, wait(REPORT_WAIT_MS)]);
}

/** Does not keep the process alive. */
function wait(durationMs: number): Promise<void> {
  return sleep(durationMs, undefined, { ref: false });
}
