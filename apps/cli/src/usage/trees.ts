import type { Command } from 'commander';
import type { AddFlags, EndFlags, ListFlags } from '../commands/grant';
import type { DiffFlags, GetFlags, HistoryFlags } from '../commands/tree';
import type { OrderFlags, RepairFlags, RevertFlags } from '../commands/tree-orders';
import type { ReportFlags } from '../output';
import { addAdministrative, addReporting } from './reporting';

const MOMENT = 'a position, a day or a time';
const REASON = ['--reason <text>', 'why, for the record'] as const;
const EXPECT = [
  '--expect <plan>',
  'refuse unless it does what the dry run that printed this plan did',
] as const;
const WAIVE = [
  '--waive <invariant>',
  'do not hold it to this invariant; can be repeated',
  (name: string, earlier: string[] = []): string[] => [...earlier, name],
] as const;

const reads = (): Promise<typeof import('../commands/tree.js')> => import('../commands/tree.js');
const orders = (): Promise<typeof import('../commands/tree-orders.js')> =>
  import('../commands/tree-orders.js');
const grants = (): Promise<typeof import('../commands/grant.js')> => import('../commands/grant.js');

export function addTreeCommands(program: Command): void {
  const tree = program.command('tree').description('Read a tree and its past, and put it right');
  const asOrder = (command: Command): Command =>
    command.requiredOption(...REASON).option('--dry-run', 'show what it would do, and change nothing');

  addReporting(tree, 'list', 'Name each tree, and say which are frozen').action(async (flags: ReportFlags) =>
    (await reads()).list(flags),
  );
  addReporting(tree, 'get <place>', 'Print the value of a tree, or of a place such as books/invoices/7')
    .option('--at <moment>', `as it was at ${MOMENT}`)
    .action(async (place: string, flags: GetFlags) => (await reads()).get(place, flags));
  addReporting(tree, 'history <place>', 'List the changes at or beneath a place, newest first')
    .option('--limit <number>', 'the most to show (default: 20)')
    .action(async (place: string, flags: HistoryFlags) => (await reads()).history(place, flags));
  addReporting(tree, 'diff <place>', 'Show how a place differs between two moments')
    .requiredOption('--from <moment>', MOMENT)
    .option('--to <moment>', `${MOMENT} (default: now)`)
    .option('--limit <number>', 'the most differences to show (default: 200)')
    .action(async (place: string, flags: DiffFlags) => (await reads()).diff(place, flags));

  asOrder(
    addAdministrative(tree, 'revert <tree>', 'Undo patches, but not where someone else has written since'),
  )
    .option('--proposals <id,...>', 'the patches to undo')
    .option('--agent <id>', "undo this agent's patches")
    .option('--since <time>', 'with --agent: from this day or time')
    .option('--until <time>', 'with --agent: to the end of this day, or to before this time')
    .option(...WAIVE)
    .option(...EXPECT)
    .action(async (name: string, flags: RevertFlags) => (await orders()).revert(name, flags));
  asOrder(
    addAdministrative(
      tree,
      'repair <tree> <file>',
      'Apply the JSON Patch in a YAML or JSON file, with no grant',
    ),
  )
    .option(...WAIVE)
    .option(...EXPECT)
    .action(async (name: string, file: string, flags: RepairFlags) =>
      (await orders()).repair(name, file, flags),
    );
  asOrder(
    addAdministrative(tree, 'move <tree> <from> <to>', 'Move a node, with the grants and rules that name it'),
  )
    .option(...EXPECT)
    .action(async (name: string, from: string, to: string, flags: OrderFlags) =>
      (await orders()).move(name, from, to, flags),
    );
  asOrder(addReporting(tree, 'freeze <tree>', 'Deny every patch to a tree')).action(
    async (name: string, flags: OrderFlags) => (await orders()).freeze(name, flags),
  );
  asOrder(addAdministrative(tree, 'thaw <tree>', 'End a freeze'))
    .option(...EXPECT)
    .action(async (name: string, flags: OrderFlags) => (await orders()).thaw(name, flags));
}

export function addGrantCommands(program: Command): void {
  const grant = program.command('grant').description('List, give and end grants');

  addReporting(grant, 'list', 'List the grants in force, in order of issue')
    .option('--to <holder>', 'only those given to exactly this principal, or group:NAME')
    .option('--resource <resource>', 'only those that bear on this, such as tree:books/invoices or tool:pay')
    .option('--at <moment>', `as they were at ${MOMENT}`)
    .action(async (flags: ListFlags) => (await grants()).list(flags));
  addAdministrative(grant, 'add', 'Allow or deny access')
    .requiredOption('--to <holder>', 'a principal, or group:NAME')
    .requiredOption(
      '--access <access,...>',
      'CALL for a tool; some of READ, ADD, REPLACE and REMOVE for a tree',
    )
    .requiredOption('--resource <resource>', 'such as tree:books/invoices/* or tool:pay_*')
    .option('--deny', 'forbid it, whatever else is allowed')
    .option('--when <condition>', 'only where this CEL condition holds')
    .option('--message <text>', 'what an agent is told when this grant stops it')
    .option('--expires <time>', 'at this time, or at the end of this day')
    .requiredOption(...REASON)
    .action(async (flags: AddFlags) => (await grants()).add(flags));
  addAdministrative(grant, 'end <id>', 'End a grant')
    .requiredOption(...REASON)
    .action(async (id: string, flags: EndFlags) => (await grants()).end(id, flags));
}
