import { Argument, type Command } from 'commander';
import { HOST_NAMES, type HostName } from '../agents/hosts';
import type { RequestFlags } from '../changes/request';
import type { ConnectFlags, ScopeFlags } from '../commands/connect-host';
import type { ReportFlags } from '../output';
import { addAdministrative, addReporting } from './reporting';

const USER = 'for all your projects, and not this folder';
const AGENT = 'by default, those connected in this folder';

export function addConnectionCommands(program: Command): void {
  const host = (name: string): Argument => new Argument(name).choices(HOST_NAMES);
  addReporting(program, 'connect', 'Put a coding agent behind the gate, in shadow mode')
    .addArgument(host('<host>'))
    .option('--user', USER)
    .option(
      '--timeout <seconds>',
      "block a call that is not decided by then (default: as before, or the hook's own)",
    )
    .action(async (name: HostName, flags: ConnectFlags) =>
      (await import('../commands/connect-host.js')).connectHost(name, flags),
    );
  addReporting(program, 'disconnect', "Take Docket's hook out of a coding agent's settings, and end its key")
    .addArgument(host('<host>'))
    .option('--user', USER)
    .action(async (name: HostName, flags: ScopeFlags) =>
      (await import('../commands/connect-host.js')).disconnectHost(name, flags),
    );
  addReporting(program, 'doctor', 'Check that the coding agents in this folder are guarded')
    .addArgument(host('[host]'))
    .action(async (name: HostName | undefined, flags: ReportFlags) =>
      (await import('../commands/doctor.js')).doctor(name, flags),
    );
  addReporting(program, 'enforce [agent]', `Have an agent's denied calls blocked; ${AGENT}`)
    .option('--reason <text>', 'why, for the record')
    .action(async (agent: string | undefined, flags: RequestFlags) =>
      (await import('../commands/mode.js')).setMode('ENFORCE', agent, flags),
    );
  addAdministrative(
    program,
    'shadow [agent]',
    `Let an agent's denied calls run, and only record them; ${AGENT}`,
  )
    .option('--reason <text>', 'why, for the record')
    .action(async (agent: string | undefined, flags: RequestFlags) =>
      (await import('../commands/mode.js')).setMode('SHADOW', agent, flags),
    );
}
