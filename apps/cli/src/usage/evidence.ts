import type { Command } from 'commander';
import type { EraseFlags } from '../commands/erase';
import type { RetentionFlags } from '../commands/retention';
import type { ExportFlags } from '../commands/export';
import type { SubjectFlags } from '../commands/subject';
import type { VerifierFlags } from '../commands/verifier';
import type { VerifyFlags } from '../commands/verify';
import { addAdministrative, addReporting, repeatable } from './reporting';

export function addEvidenceCommands(program: Command): void {
  addReporting(program, 'export', 'Write the ledger, or an excerpt with proofs, as an evidence file')
    .requiredOption('--out <file>', 'the file to write')
    .option('--incident <id>', "only that incident's events")
    .option('--proposal <id>', 'only that decision, with the grants and policy that it was decided under')
    .option('--positions <list>', 'only these events, such as 3,10-20')
    .action(async (flags: ExportFlags) => (await import('../commands/export.js')).exportEvidence(flags));

  addReporting(
    program,
    'verify <file>',
    'Check an evidence file, or an audit package or its folder, with no server',
  )
    .requiredOption('--key <vkey>', "the ledger's verifier key")
    .option('--since <file>', 'a checkpoint that you kept, which the ledger must extend')
    .option('--replay', 'also decide every proposal again')
    .option('--excerpt', 'accept a file that holds only some events, each with its proof')
    .action(async (file: string, flags: VerifyFlags) =>
      (await import('../commands/verify.js')).verify(file, flags),
    );

  addReporting(program, 'verifier', 'Write one HTML file that checks evidence in a browser, offline')
    .requiredOption('--out <file>', 'the file to write, such as verify.html')
    .action(async (flags: VerifierFlags) => (await import('../commands/verifier.js')).writeVerifier(flags));

  addReporting(
    program,
    'subject [text...]',
    'Gather all that the ledger holds on one person, to answer their request',
  )
    .option('--file <file>', 'read their names, addresses and numbers from a file, one to a line')
    .option('--on-behalf-of <id>', 'the id under which agents act for them; repeat for more', repeatable)
    .option('--record <place>', 'their record, such as tree:shop/users/u7; repeat for more', repeatable)
    .option(
      '--out <file>',
      'a .pdf, .html or .json file to write; repeat for more (default: all three, as personal-data.*)',
      repeatable,
    )
    .option('--force', 'replace files that exist')
    .option('--reason <text>', 'why, for the record')
    .action(async (texts: string[], flags: SubjectFlags) =>
      (await import('../commands/subject.js')).subject(texts, flags),
    );

  addAdministrative(
    program,
    'erase [text...]',
    "Erase a person's texts, sessions and records from all content, for good",
  )
    .option('--file <file>', 'read the texts from a file, one to a line, so that no shell history keeps them')
    .option(
      '--on-behalf-of <id>',
      'erase the sessions and calls on behalf of this id; repeat for more',
      repeatable,
    )
    .option(
      '--record <place>',
      'erase all that a record ever held, such as tree:shop/users/u7; repeat for more',
      repeatable,
    )
    .option('--statement <file>', 'write a statement for the person, of what went and what stays')
    .option('--secrets', 'instead of a person, redact the keys and passwords that are stored')
    .option('--reason <text>', 'why, for the record')
    .option('--dry-run', 'show each place and change nothing')
    .option('--expect <fingerprint>', 'erase only if the places are those of the dry run that printed this')
    .action(async (texts: string[], flags: EraseFlags) =>
      (await import('../commands/erase.js')).erase(texts, flags),
    );

  addAdministrative(program, 'retention', 'Show or set how long content is kept')
    .option('--days <number>', 'keep content for this many days')
    .option('--off', 'keep content for ever')
    .option('--now', 'drop what is too old now, without waiting for the daily sweep')
    .option('--dry-run', 'show what would be dropped and change nothing')
    .option('--reason <text>', 'why, for the record')
    .action(async (flags: RetentionFlags) => (await import('../commands/retention.js')).retention(flags));
}
