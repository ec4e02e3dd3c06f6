// Turns what someone asks for into the steps that it would take.
import { badInputAt, Refusal } from '@docket/events';
import type { Json, JsonObject } from '@docket/json';
import { mayNeedApproval } from '@docket/kernel';
import type { CommandTable } from '../../core/bus/command-table';
import { unknownName } from '../../core/reading/known-names';
import { checkPermission } from '../../core/sign-in/authenticator';
import type { Caller } from '../../core/workspaces/caller';
import { inputOf } from '../../core/writing/drafting';
import type { Plan, Planner } from '../../core/writing/plan';
import { manifestPlanner } from '../manifest/apply-manifest';
import { STEPLESS, type Outline } from './stepless';

export interface ChangeArgs {
  manifest?: unknown;
  prune?: boolean | null;
  command?: string | null;
  arguments?: unknown;
  reason: string;
}

export interface Draft extends Partial<Outline> {
  command: string;
  planner: Planner;
}

export async function draftChange(caller: Caller, args: ChangeArgs, commands: CommandTable): Promise<Draft> {
  const { manifest, prune, command, reason } = args;
  if (manifest !== undefined && manifest !== null) {
    if (typeof command === 'string' || args.arguments)
      throw new Refusal('BAD_INPUT', 'Give either a manifest, or a command with its arguments.');
    const planner = manifestPlanner(caller, { manifest, prune, reason });
    return { command: 'apply', planner, arguments: { prune: prune ?? false } };
  }
  if (typeof command !== 'string')
    throw new Refusal('BAD_INPUT', 'Give a manifest, or a command with its arguments.');
  if (prune) throw badInputAt(['prune'], 'needs a manifest');
  const input = (args.arguments ?? {}) as Record<string, unknown>;
  if (input.dryRun)
    throw badInputAt(['arguments', 'dryRun'], 'a dry run needs no approval. Make it directly');
  if (command === 'apply')
    return draftChange(caller, { manifest: input.manifest, prune: input.prune === true, reason }, commands);
  // The last approver says whether it runs as a job.
  if (command === 'startErasure') return draftChange(caller, { ...args, command: 'erase' }, commands);
  if (command === 'startRetention')
    return draftChange(caller, { ...args, command: 'applyRetention' }, commands);
  return { command, ...(await draftCommand(caller, command, input, commands)) };
}

/** The planner of a command whose steps follow from the state, to see whether it would still take the same ones. */
export function replanner(
  author: Caller,
  command: string,
  kept: Json | undefined,
  commands: CommandTable,
): Planner | Promise<Planner> | undefined {
  const { declaration, services = [] } = commands.get(command) ?? {};
  return declaration?.plan?.(author, kept, ...services);
}

async function draftCommand(
  caller: Caller,
  command: string,
  input: Record<string, unknown>,
  commands: CommandTable,
): Promise<Omit<Draft, 'command'>> {
  const known = commands.get(command);
  if (!known) throw unknownName('mutation', command, commands.keys()).within(['command']);
  const { declaration, services } = known;
  checkPermission(caller.principal, declaration.permission);
  const stepless = STEPLESS[command];
  if (stepless)
    return { ...(await stepless.outline(caller, input, ...services)), planner: fixed({ steps: [] }) };
  if (declaration.plan) {
    const planner = await declaration.plan(caller, input, ...services);
    // The request holds the reason, and there it is redacted.
    const kept: JsonObject = { ...(input as JsonObject), reason: 'Requested' };
    // It is checked now. Later the request itself is what was shown, and redaction may have changed the plan.
    delete kept.expectedPlan;
    return { planner, arguments: kept };
  }
  if (!declaration.records || !mayNeedApproval(declaration.records))
    throw badInputAt(['command'], `${command} needs no approval. Give it directly`);
  const step = await inputOf(caller, (drafter) => declaration.run(drafter, input, ...services));
  return { planner: fixed({ steps: [step] }) };
}

function fixed(plan: Plan): Planner {
  return function* () {
    yield;
    return plan;
  };
}
