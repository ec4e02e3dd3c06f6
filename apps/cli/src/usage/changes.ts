import { Option, type Command } from 'commander';
import type { CommandFlags, ListFlags, ShowFlags, VerdictFlags } from '../commands/change';
import { addReporting } from './reporting';

const changes = (): Promise<typeof import('../commands/change')> => import('../commands/change.js');

const VERDICTS = [
  ['approve', 'approveChange', "Agree to a colleague's request; the last approval applies it"],
  ['reject', 'rejectChange', 'Turn a request down, or withdraw your own'],
] as const;

export function addChangeCommands(program: Command): void {
  const change = program.command('change').description('Request and decide changes that need several people');

  addReporting(change, 'list', 'Say whether change control is on, and list the requests that wait')
    .option('--all', 'also those that were decided')
    .option('--limit <number>', 'list at most this many (default: 50)')
    .action(async (flags: ListFlags) => (await changes()).list(flags));
  addReporting(change, 'show <id>', 'Show a request, its difference and the decisions that it would flip')
    .option('--no-flips', 'replay nothing')
    .action(async (id: string, flags: ShowFlags) => (await changes()).show(id, flags));
  for (const [name, mutation, description] of VERDICTS) {
    addReporting(change, `${name} <id>`, description)
      .requiredOption('--reason <text>', 'why, for the record')
      .action(async (id: string, flags: VerdictFlags) => (await changes()).decide(mutation, id, flags));
  }
  addReporting(change, 'request <mutation>', 'Ask for approval of any administrative mutation of the API')
    .option('--args <yaml>', "its arguments, such as '{ principal: payer }'")
    .addOption(new Option('--file <file>', 'the same from a YAML or JSON file').conflicts('args'))
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (command: string, flags: CommandFlags) => (await changes()).request(command, flags));
}
