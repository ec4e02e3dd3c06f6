import type { IncomingMessage } from 'node:http';
import { runAttempt, type AttemptSummary, type Harness } from './attempt';
import { Connection, type ClientOptions, type RequestOptions } from './connection';
import { decide, type Decision, type WaitOptions } from './decision';
import { Gate, type CallOptions, type Tool } from './gate';
import { runMonitor, type Judge, type MonitorOptions } from './monitor';
import type { AttemptInput, Outcome, ProposalInput } from '../../contract/src/types.generated';

export class DocketClient {
  private readonly connection: Connection;
  private readonly gate: Gate;

  constructor(options: ClientOptions) {
    this.connection = new Connection(options);
    this.gate = new Gate(this.connection);
  }

  /**
   * Wraps a tool, so that each call is proposed, awaited, claimed, run and reported. On anything but a
   * successful claim the call throws, and the tool does not run.
   */
  guard<Args extends object, Result>(
    name: string,
    tool: Tool<Args, Result>,
  ): (args: Args, options?: CallOptions) => Promise<Result> {
    return (args, options = {}) => this.gate.run(name, tool, args, options);
  }

  /** The first half of `guard`, for a tool that runs elsewhere. If this returns, run it once, and `reportOutcome`. */
  permit(tool: string, args: unknown, options: CallOptions = {}): Promise<Decision> {
    return this.gate.permit(tool, args, options);
  }

  /** Records how a claimed call ended. */
  reportOutcome(
    proposal: string,
    outcome: Outcome,
    { detail, signal }: { detail?: unknown; signal?: AbortSignal } = {},
  ): Promise<void> {
    return this.gate.report(proposal, { outcome, detail }, signal);
  }

  /** Proposes and waits. A denial is returned, not thrown. An approved patch has been applied. */
  propose(input: Omit<ProposalInput, 'claimId'>, options: WaitOptions = {}): Promise<Decision> {
    return decide(this.connection, input, options);
  }

  /** With a monitor's key: judges each proposal that is put to it, until the signal aborts. */
  monitor(judge: Judge, options: MonitorOptions = {}): Promise<void> {
    return runMonitor(this.connection, judge, options);
  }

  /** Takes steps until the work ends or its budget does, restarting as advised. Gives the last attempt. */
  attempt<Context>(input: AttemptInput, harness: Harness<Context>): Promise<AttemptSummary> {
    return runAttempt(this.connection, input, harness);
  }

  /** Gives the answer's data, or throws its first error. A passing failure is retried a few times. */
  request<Data>(query: string, variables: object = {}, options: RequestOptions = {}): Promise<Data> {
    return this.connection.request(query, variables, options);
  }

  /** A file that the server offers at this path, as a stream. */
  download(path: string): Promise<IncomingMessage> {
    return this.connection.download(path);
  }

  /** The workspace's evidence file, or an excerpt of it, as a stream. */
  async evidence(
    excerpt: { incident?: string; proposal?: string; positions?: string } = {},
  ): Promise<{ stream: IncomingMessage; verifierKey: string }> {
    const query = new URLSearchParams(Object.entries(excerpt).filter(([, value]) => value !== undefined));
    const stream = await this.download(query.size > 0 ? `/evidence?${query.toString()}` : '/evidence');
    const verifierKey = stream.headers['docket-verifier-key'];
    if (typeof verifierKey === 'string') return { stream, verifierKey };
    stream.destroy();
    throw this.connection.garbled(stream);
  }
}
