import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DocketSession } from '@docket/client';
import { UsageError } from '../../failure';
import { warn } from '../../output';
import { describeBlock, describeError, onStopSignal } from '../calls';
import { reusedId, type ClientSide } from './client-side';
import { readLines, writeLine } from './lines';
import { CALL, RPC, RpcError, sendError, sendResult, toolResult, type Message } from './messages';
import { Outcomes } from './outcomes';

/** A result waits this long at most for its outcome to be recorded. The next call waits until it is. */
const REPORT_WAIT_MS = 1000;
/** How long a server has to end by itself, and then after each signal. */
const EXIT_WAIT_MS = 1500;

type Server = ChildProcessByStdio<Writable, Readable, null>;

/** Stands between the client and a server that it starts. Gives the server's exit status. */
export async function runProxy(
  session: () => DocketSession,
  client: ClientSide,
  command: string[],
  prefix: string,
): Promise<number> {
  const server = await startServer(command);
  const outcomes = new Outcomes(session);

  const gate = (call: Message): Promise<void> =>
    client.start(
      call,
      async (options, release) => {
        const decision = await session().permit(
          prefix + (call.params.name as string),
          call.params.arguments ?? {},
          options,
        );
        release();
        outcomes.begin(call, decision);
        await writeLine(server.stdin, call.text);
      },
      (error) =>
        // Whoever asks for a task can read only a task or an error.
        call.params.task
          ? sendError(call.id, new RpcError(RPC.internal, describeBlock(error)))
          : sendResult(call, toolResult(describeBlock(error), true)),
    );

  const listening = client.listen((message) => {
    const { id, method, text } = message;
    // Its answer would be taken for the call's.
    if (method !== undefined && id !== undefined && (client.isWaiting(id) || outcomes.isRunning(id)))
      return sendError(id, reusedId());
    if (method === CALL) return gate(message);
    outcomes.fromClient(message);
    return writeLine(server.stdin, text);
  });
  void listening.then(async () => {
    server.stdin.end();
    do await wait(EXIT_WAIT_MS);
    while (outcomes.running > 0);
    await terminate(server, 'SIGTERM');
  });
  onStopSignal((signal) => {
    client.stop(`Docket's proxy was stopped by ${signal}.`);
    void terminate(server, signal);
  });

  const relaying = relay(server, outcomes);
  const [status, signal] = (await once(server, 'exit')) as [number | null, NodeJS.Signals];
  client.stop('The MCP server has ended.');
  // A process that the server started may hold its output open.
  void wait(EXIT_WAIT_MS + REPORT_WAIT_MS).then(() => server.stdout.destroy());
  await Promise.all([listening, relaying]);
  await outcomes.close();
  return status ?? 128 + constants.signals[signal];
}

async function startServer([program = '', ...args]: string[]): Promise<Server> {
  // With the key, the server could propose and claim in the agent's name.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^DOCKET_/i.test(name)));
  try {
    const server = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    await once(server, 'spawn');
    // A write fails only when the server has gone, which its exit tells.
    server.stdin.on('error', () => undefined);
    return server;
  } catch (error) {
    throw new UsageError(
      `${JSON.stringify(program)} could not be started (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
}

async function relay(server: Server, outcomes: Outcomes): Promise<void> {
  try {
    for await (const line of readLines(server.stdout)) {
      const report = outcomes.fromServer(line);
      // A client may end us as soon as it has its result.
      if (report) await Promise.race([report, wait(REPORT_WAIT_MS)]);
      await writeLine(process.stdout, line);
    }
  } catch (error) {
    if (server.kill()) warn(`docket: ${describeError(error)}`);
  }
}

async function terminate(server: Server, signal: NodeJS.Signals): Promise<void> {
  server.kill(signal);
  await wait(EXIT_WAIT_MS);
  server.kill('SIGKILL');
}

/** Does not keep the process alive. */
function wait(durationMs: number): Promise<void> {
  return sleep(durationMs, undefined, { ref: false });
}
