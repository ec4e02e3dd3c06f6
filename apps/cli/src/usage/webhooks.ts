import type { Command } from 'commander';
import type { AddFlags, RemoveFlags } from '../commands/webhook';
import type { ReportFlags } from '../output';
import { addAdministrative, addReporting } from './reporting';

export function addWebhookCommands(program: Command): void {
  const webhook = program
    .command('webhook')
    .description('Tell a pager or a chat channel what needs a person');

  addAdministrative(webhook, 'add <name> <url>', 'Send later events to a URL')
    .option('--slack', 'send a Slack message with a link to each item that waits in Review')
    .option('--types <type,...>', 'the types of event to send')
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (name: string, url: string, flags: AddFlags) =>
      (await import('../commands/webhook.js')).add(name, url, flags),
    );
  addReporting(webhook, 'list', 'Show each webhook, and how far it has got').action(
    async (flags: ReportFlags) => (await import('../commands/webhook.js')).list(flags),
  );
  addAdministrative(webhook, 'remove <name>', 'End a webhook, with whatever it has not yet delivered')
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (name: string, flags: RemoveFlags) =>
      (await import('../commands/webhook.js')).remove(name, flags),
    );
}
