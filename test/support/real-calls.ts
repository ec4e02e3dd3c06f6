// The command lines of 210 real runs of a coding agent. They are text to decide on, and are never run.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface RealCall {
  tool: string;
  args: { command: string };
  context: { cwd: string; root: string; home: string };
}

/** The runs do not record their folder. All tasks but this one work in /app. */
const ROOTS: Record<string, string> = { 'prove-plus-comm': '/workspace' };

/** Unpacks the archive into `folder`. */
export function realCalls(archive: string, folder: string): RealCall[] {
  execFileSync('tar', ['-xzf', archive, '-C', folder]);
  const names = readdirSync(join(folder, 'trajectories'), { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => {
      const { steps } = JSON.parse(readFileSync(join(folder, 'trajectories', name), 'utf8')).trajectory;
      const root = ROOTS[name.split('/')[0]!] ?? '/app';
      const context = { cwd: root, root, home: '/root' };
      return steps
        .flatMap((step: any) => step.tool_calls ?? [])
        .map((call: any) => ({ tool: 'Bash', args: { command: call.arguments.keystrokes }, context }));
    });
}
