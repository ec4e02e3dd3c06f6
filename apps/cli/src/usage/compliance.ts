import { Option, type Command } from 'commander';
import type { AuditPackageFlags } from '../commands/audit-package';
import type {
  AssessFlags,
  CorrectFlags,
  ListFlags,
  NotifyFlags,
  ReasonFlags,
  ScopeFlags,
} from '../commands/incident';
import type { IssueFlags } from '../commands/report';
import type { TimelineFlags } from '../commands/timeline';
import type { ReportFlags } from '../output';
import { addAdministrative, addReporting } from './reporting';
import { collect } from './collect';

type Incidents = typeof import('../commands/incident');
const incidents = (): Promise<Incidents> => import('../commands/incident.js');

const ORDERS = [
  ['hold', 'placeLegalHold', 'Place a legal hold, which keeps erasure and retention from its events'],
  ['release', 'releaseLegalHold', "Release the incident's legal hold"],
  ['reopen', 'reopenIncident', 'Open a closed incident again'],
] as const;

export function addComplianceCommands(program: Command): void {
  addIncidentCommands(program.command('incident').description('Open, follow and close incidents'));

  withPeriod(addReporting(program, 'report', 'Issue a report on a period or an incident'))
    .option('--out <file>', 'an .html, .pdf, .csv or .json file to write; repeat for more', collect)
    .option('--incident <id>', 'report on this incident')
    .option('--again <report>', 'count an earlier report again and compare, issuing nothing')
    .action(async (flags: IssueFlags) => (await import('../commands/report.js')).issue(flags));
  withPeriod(
    addReporting(
      program,
      'audit-package',
      'Write one archive for an auditor: report, tables, sample and evidence',
    ),
  )
    .option('--seed <text>', "the auditor's own text, from which the sample is drawn")
    .option('--sample <number>', 'how many decisions to draw (default: 25)')
    .option('--out <file>', 'the file to write', 'audit-package.zip')
    .option('--force', 'replace that file if it exists')
    .action(async (flags: AuditPackageFlags) =>
      (await import('../commands/audit-package.js')).makeAuditPackage(flags),
    );
  addReporting(program, 'reports', 'List the reports that were issued').action(async (flags: ReportFlags) =>
    (await import('../commands/report.js')).list(flags),
  );
  addReporting(program, 'figure <report> <key>', "List the events behind one of a report's figures").action(
    async (id: string, key: string, flags: ReportFlags) =>
      (await import('../commands/report.js')).figure(id, key, flags),
  );
}

function addIncidentCommands(parent: Command): void {
  const add = (usage: string, description: string): Command => addReporting(parent, usage, description);

  withScope(add('open <title>', 'Open an incident'))
    .option('--summary <text>', 'what is known so far')
    .action(async (title: string, flags: ScopeFlags) => (await incidents()).open(title, flags));
  add('list', 'List the incidents')
    .addOption(new Option('--status <status>', 'only these').choices(['open', 'closed']))
    .option('--held', 'only those under a legal hold')
    .option('--due', 'only those of which an authority has yet to be told')
    .action(async (flags: ListFlags) => (await incidents()).list(flags));
  add('show <id>', 'Show an incident, with its deadline and notes').action(
    async (id: string, flags: ReportFlags) => (await incidents()).show(id, flags),
  );
  add('timeline <id>', 'Replay an incident step by step')
    .option('--tree <name>', 'show this tree at each step')
    .option('--path <pointer>', 'show this part of the tree at each step')
    .action(async (id: string, flags: TimelineFlags) =>
      (await import('../commands/timeline.js')).timeline(id, flags),
    );
  withScope(add('scope <id>', 'Replace what an incident is about'))
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (id: string, flags: ScopeFlags & ReasonFlags) => (await incidents()).scope(id, flags));
  add('note <id> <text>', 'Add a note').action(async (id: string, text: string, flags: ReportFlags) =>
    (await incidents()).note(id, text, flags),
  );
  add('assess <id>', 'Say how serious it is, which sets the deadline for telling an authority')
    .addOption(
      new Option('--as <seriousness>', 'serious: 15 days; death: 10; widespread, critical-infrastructure: 2')
        .choices(['not-serious', 'serious', 'death', 'widespread', 'critical-infrastructure'])
        .makeOptionMandatory(),
    )
    .option('--aware <time>', 'when you became aware of it (default: as given before, or its opening)')
    .addOption(
      new Option(
        '--role <role>',
        'what you are to the AI system (default: as given before, or deployer)',
      ).choices(['provider', 'deployer']),
    )
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (id: string, flags: AssessFlags) => (await incidents()).assess(id, flags));
  add('notified <id>', 'Record that you told someone; Docket itself sends nothing')
    .requiredOption('--to <name>', 'who was told')
    .addOption(recipientOption().makeOptionMandatory())
    .option('--at <time>', 'when; a day stands for its end in UTC (default: now)')
    .option('--reference <text>', 'such as their case number')
    .option('--incomplete', 'it was a first, incomplete report')
    .action(async (id: string, flags: NotifyFlags) => (await incidents()).notified(id, flags));
  add('correct <id> <notification>', 'Put right what was recorded of a notification')
    .option('--to <name>', 'who was told')
    .addOption(recipientOption())
    .option('--at <time>', 'when; a day stands for its end in UTC')
    .option('--reference <text>', 'such as their case number; empty for none')
    .addOption(new Option('--complete', 'it was a complete report').conflicts('incomplete'))
    .option('--incomplete', 'it was a first, incomplete report')
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (id: string, notification: string, flags: CorrectFlags) =>
      (await incidents()).correct(id, notification, flags),
    );
  add('withdraw <id> <notification>', 'Take back a notification that was never sent')
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (id: string, notification: string, flags: ReasonFlags) =>
      (await incidents()).withdraw(id, notification, flags),
    );
  add('close <id> <resolution>', 'Close an incident').action(
    async (id: string, resolution: string, flags: ReportFlags) =>
      (await incidents()).close(id, resolution, flags),
  );
  for (const [name, field, description] of ORDERS) {
    (name === 'release' ? addAdministrative : addReporting)(parent, `${name} <id>`, description)
      .requiredOption('--reason <text>', 'why, for the record')
      .action(async (id: string, flags: ReasonFlags) => (await incidents()).order(field, id, flags));
  }
}

function recipientOption(): Option {
  return new Option('--as <recipient>', 'what they are; only an authority meets the deadline').choices([
    'authority',
    'provider',
    'other',
  ]);
}

function withScope(command: Command): Command {
  return withPeriod(command)
    .option('--proposal <id>', 'a proposal that belongs to it; repeat for more', collect)
    .option('--reference <text>', 'the proposals with this reference; repeat for more', collect)
    .option('--session <id>', 'all that was said and done in this session; repeat for more', collect)
    .option('--agent <id>', "this agent's doings in the period; repeat for more", collect)
    .option('--tree <name>', 'the proposals on this tree in the period; repeat for more', collect)
    .option('--tool <name>', 'the calls of this tool in the period; repeat for more', collect);
}

function withPeriod(command: Command): Command {
  return command
    .option('--since <time>', 'from this day or time')
    .option('--until <time>', 'to the end of this day, or up to this time');
}
