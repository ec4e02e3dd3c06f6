import type { Command } from 'commander';
import type { ListFlags, RotateFlags, SetFlags } from '../commands/key';
import { addAdministrative, addReporting } from './reporting';

const keys = (): Promise<typeof import('../commands/key')> => import('../commands/key.js');

const EXPIRES = 'a length of time such as 90d, a day, a time with its zone, or "never"';

export function addKeyCommands(program: Command): void {
  const parent = program.command('key').description('See whose keys there are, and replace them');
  addReporting(parent, 'list [principal]', 'List the keys with their owner, age, last use and expiry')
    .option('--owner <id>', 'only those of principals that this one owns')
    .option('--revoked', "revoked principals' too")
    .action(async (principal: string | undefined, flags: ListFlags) => (await keys()).list(principal, flags));
  addAdministrative(parent, 'rotate <principal>', 'Give a principal a new key, and print it')
    .option('--overlap <length>', 'keep the old key working for this long, such as 15m; a day at most')
    .option('--expires <when>', `${EXPIRES} (default: when the old key would have)`)
    .option('--reason <text>', 'with --request: why, for its approvers')
    .action(async (principal: string, flags: RotateFlags) => (await keys()).rotate(principal, flags));
  addAdministrative(parent, 'set <principal>', "Change a principal's owner, or when its key expires")
    .option('--owner <id>', 'the principal that answers for it')
    .option('--no-owner', 'nobody answers for it')
    .option('--expires <when>', EXPIRES)
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (principal: string, flags: SetFlags) => (await keys()).set(principal, flags));
}
