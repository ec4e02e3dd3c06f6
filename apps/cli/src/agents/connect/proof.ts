// Shows that a denied call would be blocked, with no switch of mode and no row in the history.
// The installed command is run as a rehearsal, and the rules are asked about the very proposal that it made.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Forecast } from '@docket/client';
import { HOSTS, isBlocked, sampleCall } from '../hosts';
import { REHEARSAL_VARIABLE, rehearsedIn } from '../rehearsal';
import type { Connection } from './connection';
import { commandFor } from './enrol';
import { fault, ok, warning, type Finding } from './finding';
import type { Identity } from './identity';
import type { Installed } from './merge';

const [HARMFUL, HARMLESS] = ['rm -fr src', 'npm test'];
const MAX_QUOTED_LENGTH = 300;
const LIMIT_MS = 60_000;

const FORECAST = `query ($input: ProposalInput!, $agent: ID) {
  wouldPass(input: $input, agent: $agent) { status awaits explanation }
}`;

export async function prove(
  connection: Connection,
  { command }: Installed,
  asker: Identity | undefined,
): Promise<Finding[]> {
  const [harmful, harmless] = [HARMFUL, HARMLESS].map((line) => rehearse(connection, command, line));
  const again = `Run: ${commandFor('connect', connection)}`;
  const failure = [harmful, harmless].find((each) => typeof each === 'string');
  if (failure !== undefined) return [fault('proof', failure, again)];
  if (!asker)
    return [
      ok('proof', 'The installed command reaches Docket, and can block a call.'),
      warning(
        'proof',
        'The rules themselves were not tried.',
        "To try them, put an operator's or an auditor's key in DOCKET_KEY.",
      ),
    ];
  const ask = async (input: unknown): Promise<Forecast> =>
    (await asker.client.request<{ wouldPass: Forecast }>(FORECAST, { input, agent: connection.agent }))
      .wouldPass;
  const [stopped, allowed] = [await ask(harmful), await ask(harmless)];
  if (passes(stopped)) return [fault('proof', `The rules let "${HARMFUL}" through.`, again)];
  const fate = stopped.status === 'DENIED' ? 'is blocked' : 'waits for approval';
  if (passes(allowed))
    return [
      ok(
        'proof',
        `Tried with the installed command: under ENFORCE, "${HARMFUL}" ${fate} and "${HARMLESS}" runs.`,
      ),
    ];
  return [
    ok('proof', `Tried with the installed command: under ENFORCE, "${HARMFUL}" ${fate}.`),
    warning(
      'proof',
      `"${HARMLESS}" would not run at once either. ${allowed.explanation ?? 'It would wait for approval.'}`,
    ),
  ];
}

function passes({ status, awaits }: Forecast): boolean {
  return status === 'APPROVED' && awaits.length === 0;
}

/** Gives the proposal that the hook would make for this command line, or in words why it made none. */
function rehearse({ host: name, root }: Connection, command: string, line: string): object | string {
  const [host, cwd] = [HOSTS[name], root ?? process.cwd()];
  const id = `rehearsal-${randomUUID()}`;
  const notes = mkdtempSync(join(tmpdir(), 'docket-rehearsal-'));
  // Without the PATH or any key of this shell's, since the host may have neither.
  const env = {
    HOME: process.env.HOME,
    XDG_STATE_HOME: notes,
    PATH: '/nonexistent',
    [REHEARSAL_VARIABLE]: '1',
  };
  const { status, stdout, stderr, error } = spawnSync('/bin/sh', ['-c', command], {
    cwd,
    env: host.rootVariable ? { ...env, [host.rootVariable]: cwd } : env,
    input: JSON.stringify(sampleCall(host, { command: line, session: id, id, cwd })),
    encoding: 'utf8',
    timeout: LIMIT_MS,
  });
  rmSync(notes, { recursive: true, force: true });
  const said = (stderr?.trim() || error?.message || `status ${status}`).slice(0, MAX_QUOTED_LENGTH);
  if (!isBlocked(host, { status, stdout, stderr }))
    return `The installed command did not block a call: ${said}`;
  return rehearsedIn(stderr) ?? `The installed command fails, and so blocks every call: ${said}`;
}
