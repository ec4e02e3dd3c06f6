import { CommanderError } from 'commander';
import { describeFailure, EXIT } from './failure';
import { warn } from './output';
import { buildProgram } from './program';
import { version } from './version';

export async function run(): Promise<void> {
  // A reader such as `head` may leave early, which is no failure of the command.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  let takesRequest = false;
  try {
    await buildProgram(version())
      .hook('preAction', (_, { options }) => {
        takesRequest = options.some(({ long }) => long === '--request');
      })
      .parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
      return;
    }
    const { message, code, exitCode } = describeFailure(error, takesRequest);
    warn(`docket: ${message}`);
    if (process.argv.includes('--json'))
      process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
    process.exitCode = exitCode;
  }
}
