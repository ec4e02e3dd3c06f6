// Whether the server knows the agent, holds its rules, and would have a bad call blocked.
import { DocketError } from '@docket/client';
import { showTime } from '../../times';
import { HOSTS } from '../hosts';
import type { Connection } from './connection';
import { commandFor } from './enrol';
import { fault, ok, warning, type Finding } from './finding';
import { hasRole, identify, identifyIfAccepted, isRefusedKey, workspaceOf, type Identity } from './identity';
import type { Installed } from './merge';
import { countPack, PACK } from './pack';
import { prove } from './proof';

/** `givenKey` is that of whoever asks. The rules can be tried only if it is an operator's or an auditor's. */
export async function checkServer(
  connection: Connection,
  keys: { agentKey: string; givenKey: string | undefined },
  gate: Installed | undefined,
): Promise<Finding[]> {
  const { url, agent: id } = connection;
  try {
    const agent = await identify(url, keys.agentKey);
    const given = await identifyIfAccepted(url, keys.givenKey);
    const canAsk =
      hasRole(given, 'ADMIN', 'OPERATOR', 'AUDITOR') && (await workspaceOf(given)) === connection.workspace;
    const standing = checkStanding(connection, agent);
    const isStopped = agent.me.standing !== 'ACTIVE';
    return [
      ok('server', `Docket answers at ${url}, and knows the key as that of ${id}.`),
      ...standing,
      await checkPack(connection, agent),
      ...(gate && !isStopped ? await prove(connection, gate, canAsk ? given : undefined) : []),
      ...(isStopped ? [] : [checkMode(connection, agent)]),
    ];
  } catch (error) {
    if (!(error instanceof DocketError)) throw error;
    if (isRefusedKey(error)) return [refusedKey(connection, error)];
    const message = `Docket gives no usable answer, so every call is blocked. ${error.message}`;
    return [
      fault(
        'server',
        message,
        `Start it with "docket serve". If it has moved, set DOCKET_URL and run: ${commandFor('connect', connection)}`,
      ),
    ];
  }
}

function refusedKey(connection: Connection, { code }: DocketError): Finding {
  const { agent, request } = connection;
  const again = commandFor('connect', connection);
  if (code === 'FORBIDDEN')
    return fault(
      'agent',
      `${agent} is revoked, so every call is blocked.`,
      `For a new agent, with an admin's key in DOCKET_KEY, run: ${again}`,
    );
  return request === undefined
    ? fault(
        'key',
        `The key of ${agent} was disabled or replaced, or has expired, so every call is blocked.`,
        `With an admin's key in DOCKET_KEY, run: ${again}`,
      )
    : fault(
        'key',
        `The key of ${agent} works only once change ${request} is approved.`,
        `Have a colleague run "docket change approve ${request} --reason TEXT", and then run: ${again}`,
      );
}

function checkStanding(connection: Connection, { me }: Identity): Finding[] {
  const { id, standing, ownStanding, keyExposedAt, keyStatus, keyExpiresAt } = me;
  const asAdmin = `With an admin's key in DOCKET_KEY, run: ${commandFor('connect', connection)}`;
  const findings = [];
  if (standing === 'HALTED')
    findings.push(
      fault(
        'agent',
        'The workspace is halted, so every call is blocked.',
        'Once the cause is gone, an operator runs: docket lift',
      ),
    );
  if (ownStanding === 'SUSPENDED')
    findings.push(
      fault(
        'agent',
        `${id} is suspended, so every call is blocked.`,
        `Once the cause is gone, an operator runs: docket resume ${id}`,
      ),
    );
  if (keyExposedAt)
    findings.push(fault('key', `The key was seen in a call on ${showTime(keyExposedAt)}.`, asAdmin));
  if (keyStatus === 'EXPIRING' && keyExpiresAt)
    findings.push(
      warning(
        'key',
        `The key expires on ${showTime(keyExpiresAt)}.`,
        `An admin can run: docket key set ${id} --expires 90d --reason TEXT`,
      ),
    );
  return findings;
}

async function checkPack(connection: Connection, agent: Identity): Promise<Finding> {
  const { all, missing } = await countPack(agent);
  const { agent: id, isOwn } = connection;
  if (missing === 0) return ok('pack', `It is under this release's ${PACK} pack.`);
  const remedy = isOwn
    ? `With an operator's key in DOCKET_KEY, run: ${commandFor('connect', connection)}`
    : `Have an operator apply a manifest with: packs: [{ use: ${PACK}, to: ${id} }]`;
  // Its one ALLOW may be anybody's, so that alone is no sign of the pack.
  if (missing >= all - 1)
    return fault(
      'pack',
      `The ${PACK} pack is missing: it was never applied to ${id}, or was pruned.`,
      remedy,
    );
  const message = `The ${PACK} pack is old or incomplete: ${id} lacks ${missing} of this release's ${all} grants.`;
  // An agent from someone's own manifest may be without some rules on purpose.
  return (isOwn ? fault : warning)('pack', message, remedy);
}

function checkMode({ host, agent }: Connection, { me }: Identity): Finding {
  if (me.mode === 'ENFORCE') return ok('mode', `${agent} is in ENFORCE mode: a denied call does not run.`);
  return warning(
    'mode',
    `Shadow mode: each call of ${HOSTS[host].title} is decided and recorded, but a denied call STILL RUNS.`,
    `See what would be stopped with "docket search --agent ${agent} --status denied". To stop it, run: docket enforce`,
  );
}
