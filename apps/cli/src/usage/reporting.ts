import { Option, type Command } from 'commander';

/** Adds a command that takes `--json`. */
export function addReporting(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print the result as JSON');
}

/** Adds a command that change control may refuse. With `--request`, its action must call `requestCommand` and nothing else. */
export function addAdministrative(parent: Command, usage: string, description: string): Command {
  return addReporting(parent, usage, description).addOption(
    new Option('--request', 'change nothing yet, and ask colleagues to approve it').conflicts('dryRun'),
  );
}

/** For an option that may be given several times. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
