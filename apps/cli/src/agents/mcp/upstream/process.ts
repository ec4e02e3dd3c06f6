import { spawn, type ChildProcess, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../../failure';
import { warn } from '../../../output';
import { describeError } from '../../calls';
import { readLines, writeLine } from '../lines';
import type { Message } from '../messages';
import { holdsOwnKey } from './credentials';
import { EXIT_WAIT_MS, type Upstream, type UpstreamListener } from './upstream';

const HAS_GROUPS = process.platform !== 'win32';
const GROUP_POLL_MS = 50;
/** For the last lines of a server whose output is held open by a process that has left its group. */
const DRAIN_MS = 2500;

type Server = ChildProcessByStdio<Writable, Readable, null>;

/** A stdio server in a process group of its own, so that whatever it starts ends with it. */
export class ProcessUpstream implements Upstream {
  private readonly exited: Promise<unknown[]>;
  private readonly reaper?: ChildProcess;
  private groupEnded?: Promise<void>;

  private constructor(private readonly server: Server) {
    this.exited = once(server, 'exit');
    // A write fails only when the server has gone, which its exit tells.
    server.stdin.on('error', () => undefined);
    // If we are killed outright, this sees its input close, and ends the group for us.
    if (HAS_GROUPS)
      this.reaper = spawn('/bin/sh', ['-c', 'read line; kill -s KILL -- "-$0"', String(server.pid)], {
        detached: true,
        env: {},
        stdio: ['pipe', 'ignore', 'ignore'],
      }).on('error', () => undefined);
  }

  static async start([program = '', ...args]: string[]): Promise<ProcessUpstream> {
    // With the key, the server could propose and claim in the agent's name.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(
        ([name, value = '']) => !/^DOCKET_/i.test(name) && !holdsOwnKey(value),
      ),
    );
    try {
      const server = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'], detached: HAS_GROUPS });
      await once(server, 'spawn');
      return new ProcessUpstream(server);
    } catch (error) {
      throw new UsageError(
        `${JSON.stringify(program)} could not be started (${(error as NodeJS.ErrnoException).code}).`,
      );
    }
  }

  async run(listener: UpstreamListener): Promise<number> {
    const relaying = this.relay(listener);
    const [status, signal] = (await this.exited) as [number | null, NodeJS.Signals];
    listener.onGone();
    this.stop('SIGTERM');
    void sleep(DRAIN_MS, undefined, { ref: false }).then(() => this.server.stdout.destroy());
    await Promise.all([relaying, this.groupEnded]);
    return status ?? 128 + constants.signals[signal];
  }

  send({ text }: Message): Promise<void> {
    return writeLine(this.server.stdin, text);
  }

  endInput(): void {
    this.server.stdin.end();
  }

  stop(signal: NodeJS.Signals): void {
    this.groupEnded ??= this.endGroup(signal);
  }

  private async relay(listener: UpstreamListener): Promise<void> {
    try {
      for await (const line of readLines(this.server.stdout)) await listener.onMessage(line);
    } catch (error) {
      if (!this.groupEnded) warn(`docket: ${describeError(error)}`);
      this.stop('SIGTERM');
    }
  }

  private async endGroup(signal: NodeJS.Signals): Promise<void> {
    const deadlineMs = performance.now() + EXIT_WAIT_MS;
    for (let isLeft = this.signal(signal); isLeft; isLeft = this.signal(0)) {
      if (performance.now() >= deadlineMs) {
        this.signal('SIGKILL');
        break;
      }
      await sleep(GROUP_POLL_MS);
    }
    this.reaper?.kill('SIGKILL');
  }

  /** Gives whether any process was there. */
  private signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return HAS_GROUPS ? process.kill(-(this.server.pid as number), signal) : this.server.kill(signal);
    } catch {
      return false;
    }
  }
}
