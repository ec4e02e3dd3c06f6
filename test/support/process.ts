// The built command, run as users run it.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

export const DOCKET = resolve('dist/apps/cli/src/main.js');
export const ADMIN_KEY = 'an admin key for tests, of 32 or more characters';
/** No test runs this long, so a summary of reads is recorded only as its server stops, and never by chance. */
export const LATE_SUMMARIES = { DOCKET_LIMIT_READ_SUMMARY_SECONDS: '3600' };

type Variables = Record<string, string | undefined>;

export interface Launched {
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  exited: Promise<number | null>;
}

export function launch(command: string[], variables: Variables = {}): Launched {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('DOCKET_'));
  const [program = '', ...args] = command;
  const child = spawn(program, args, {
    env: { ...Object.fromEntries(inherited), ...LATE_SUMMARIES, ...variables },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  return { child, output, exited: once(child, 'close').then(([status]) => status as number | null) };
}

export async function runDocket(
  args: string[],
  variables: Variables = {},
): Promise<{ status: number | null; stdout: string; stderr: string }> {
  const { output, exited } = launch([process.execPath, DOCKET, ...args], variables);
  return { status: await exited, ...output };
}

export interface ServerProcess extends Launched {
  url: string;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** `wrapper` is what runs the script, such as Node with flags or under a tracer. */
export async function spawnServer(
  dataFolder: string,
  variables: Variables = {},
  { flags = [], wrapper = [process.execPath] }: { flags?: string[]; wrapper?: string[] } = {},
): Promise<ServerProcess> {
  const command = [...wrapper, DOCKET, 'serve', '--port', '0', '--data', dataFolder, ...flags];
  const launched = launch(command, { DOCKET_ADMIN_KEY: ADMIN_KEY, ...variables });
  const { child, output, exited } = launched;
  const url = await new Promise<string>((found, failed) => {
    child.stdout?.on('data', () => {
      const address = /serving at (\S+)\/graphql/.exec(output.stdout)?.[1];
      if (address) found(address);
    });
    void exited.then(() => failed(new Error(`The server ended: ${output.stderr}`)));
  });
  const stop = (signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> => {
    child.kill(signal);
    return exited;
  };
  return { ...launched, url, stop };
}
