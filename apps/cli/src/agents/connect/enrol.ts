// Gets a connection an agent whose key works. Each step can be run again after a failure at any point.
import { randomBytes, randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import {
  DocketError,
  type AppliedManifest,
  type ChangeRequest,
  type IssuedKey,
  type Principal,
  type Registration,
} from '@docket/client';
import { UsageError } from '../../failure';
import { HOSTS } from '../hosts';
import { loadKey, saveConnection, saveKey, startConnection, type Connection } from './connection';
import { hasRole, identify, identifyIfAccepted, workspaceOf, type Identity } from './identity';
import type { Scope } from './layouts';
import { countPack, GROUP, PACK, packManifest } from './pack';

/** What follows from the command and from this machine, whichever agent it is. */
export type Setup = Omit<Connection, 'workspace' | 'agent' | 'isOwn' | 'idempotencyKey' | 'request'>;

export interface Enrolment {
  connection: Connection;
  /** What was done, in sentences. */
  done: string[];
}

const MAX_NAME_LENGTH = 32;

const APPLY = `mutation ($manifest: JSON!, $reason: String!) {
  apply(manifest: $manifest, reason: $reason) { changes { type } keys { principal key } }
}`;
const ROTATE = 'mutation ($principal: ID!) { rotateKey(principal: $principal) { key } }';
const ASK = `mutation ($manifest: JSON, $command: String, $arguments: JSON, $reason: String!) {
  requestChange(manifest: $manifest, command: $command, arguments: $arguments, reason: $reason) {
    id keys { principal key }
  }
}`;

export async function enrol(
  setup: Setup,
  earlier: Connection | undefined,
  given: Identity | undefined,
): Promise<Enrolment> {
  if (given?.me.roles.includes('AGENT')) return adopt(setup, earlier, given);
  const agent = earlier && (await identifyIfAccepted(setup.url, await loadKey(earlier)));
  if (earlier && agent && !agent.me.keyExposedAt) {
    const connection = { ...earlier, ...setup, idempotencyKey: undefined, request: undefined };
    if (connection.keyFile !== earlier.keyFile) await saveKey(connection, agent.key);
    await saveConnection(connection);
    return { connection, done: await updatePack(connection, agent, given) };
  }
  if (!hasRole(given, 'ADMIN')) throw new UsageError(whyAdminIsNeeded(earlier));
  const workspace = await workspaceOf(given);
  if (!earlier) return register(await startConnection(newAgent(setup, workspace)), given);
  if (earlier.url !== setup.url || earlier.workspace !== workspace)
    throw new UsageError(
      `This is connected to the workspace "${earlier.workspace}" at ${earlier.url}. To move it, first run: ${commandFor('disconnect', setup)}`,
    );
  return mend({ ...earlier, ...setup }, given);
}

export function commandFor(verb: 'connect' | 'disconnect', { host, root }: Scope): string {
  return `docket ${verb} ${host}${root === null ? ' --user' : ''}`;
}

/** An agent that an admin has registered, for someone who has only its key. */
async function adopt(setup: Setup, earlier: Connection | undefined, agent: Identity): Promise<Enrolment> {
  const { id } = agent.me;
  if (earlier && earlier.agent !== id)
    throw new UsageError(
      `This is connected as ${earlier.agent}, and DOCKET_KEY is the key of ${id}. To change agents, first run: ${commandFor('disconnect', setup)}`,
    );
  const connection = {
    ...setup,
    workspace: await workspaceOf(agent),
    agent: id,
    isOwn: earlier?.isOwn ?? false,
  };
  await saveKey(connection, agent.key);
  await saveConnection(connection);
  return { connection, done: earlier ? [] : [`Took the agent ${id}, whose key is in DOCKET_KEY, as it is.`] };
}

/** For a connection whose key does not work: not yet, or no longer. */
async function mend(earlier: Connection, admin: Identity): Promise<Enrolment> {
  if (earlier.request !== undefined && (await stillWaits(earlier.request, admin)))
    return { connection: earlier, done: [] };
  const { principal } = await admin.client.request<{ principal: Principal | null }>(
    'query ($id: ID!) { principal(id: $id) { ownStanding } }',
    { id: earlier.agent },
  );
  const connection = { ...earlier, request: undefined };
  const isGone = !principal || principal.ownStanding === 'REVOKED';
  if (connection.idempotencyKey !== undefined && principal?.ownStanding !== 'REVOKED')
    return register(connection, admin);
  if (!isGone) return replaceKey(connection, admin);
  const next = newAgent(connection, connection.workspace);
  await saveConnection(next);
  const { done, ...registered } = await register(next, admin);
  return {
    ...registered,
    done: principal ? [`${earlier.agent} is revoked, which is final.`, ...done] : done,
  };
}

async function stillWaits(id: string, { client }: Identity): Promise<boolean> {
  const { changeRequest: request } = await client.request<{ changeRequest: ChangeRequest | null }>(
    'query ($id: ID!) { changeRequest(id: $id) { status stale } }',
    { id },
  );
  if (request?.status !== 'PENDING') return false;
  if (request.stale) await withdraw(id, 'It is stale, and is asked again', { client });
  return !request.stale;
}

export async function withdraw(
  id: string,
  reason: string,
  { client }: Pick<Identity, 'client'>,
): Promise<void> {
  await client.request(
    'mutation ($id: ID!, $reason: String!) { rejectChange(id: $id, reason: $reason) { id } }',
    {
      id,
      reason,
    },
  );
}

/** The id ends in a random part, so that no two people or projects ever meet in one agent. */
function newAgent(setup: Setup, workspace: string): Connection {
  const folder = basename(setup.root ?? '')
    .normalize('NFKD')
    .toLowerCase();
  const name = folder
    .replace(/\p{M}/gu, '')
    .match(/[a-z0-9]+/g)
    ?.join('-')
    .slice(0, MAX_NAME_LENGTH);
  const agent = [setup.host, name, randomBytes(4).toString('hex')].filter(Boolean).join('-');
  return { ...setup, workspace, agent, isOwn: true, idempotencyKey: randomUUID() };
}

/** One `apply`, so that the agent never exists without its rules. */
async function register(connection: Connection, admin: Identity): Promise<Enrolment> {
  const { agent, idempotencyKey } = connection;
  const principals = [{ id: agent, roles: ['AGENT'], groups: [GROUP], mode: 'SHADOW', owner: admin.me.id }];
  const manifest = { principals, ...packManifest(agent) };
  let keys: IssuedKey[];
  try {
    const variables = { manifest, reason: reasonFor(connection) };
    ({ keys } = (
      await admin.client.request<{ apply: AppliedManifest }>(APPLY, variables, { idempotencyKey })
    ).apply);
  } catch (error) {
    if (!needsApproval(error)) throw error;
    return askForKey(connection, { manifest }, admin);
  }
  // Another admin began this, and only they would get the same key again.
  if (!keys[0]) return replaceKey(connection, admin);
  const done = [`Registered the agent ${agent}, under the ${PACK} pack.`];
  return { connection: await keep(connection, keys[0].key), done };
}

async function replaceKey(connection: Connection, admin: Identity): Promise<Enrolment> {
  const { agent: principal, isOwn } = connection;
  if (!isOwn)
    throw new UsageError(
      `The key of ${principal} must be replaced, and others may be using it. Run "docket key rotate ${principal}", and connect again with the new key in DOCKET_KEY.`,
    );
  try {
    const { rotateKey } = await admin.client.request<{ rotateKey: Registration }>(ROTATE, { principal });
    const kept = await keep(connection, rotateKey.key);
    const updates = await updatePack(kept, await identify(kept.url, rotateKey.key), admin);
    return { connection: kept, done: [`Gave ${principal} a new key.`, ...updates] };
  } catch (error) {
    if (!needsApproval(error)) throw error;
    return askForKey(connection, { command: 'rotateKey', arguments: { principal } }, admin);
  }
}

async function askForKey(connection: Connection, change: object, admin: Identity): Promise<Enrolment> {
  const { idempotencyKey } = connection;
  const { id, keys } = await ask(connection, change, admin, idempotencyKey && `${idempotencyKey}-request`);
  if (keys[0]) return { connection: await keep(connection, keys[0].key, id), done: [] };
  await withdraw(id, 'Its key was lost, and it is asked again', admin);
  return askForKey({ ...connection, idempotencyKey: undefined }, change, admin);
}

/** It names no mode, so an agent in ENFORCE stays there. */
async function updatePack(
  connection: Connection,
  agent: Identity,
  given: Identity | undefined,
): Promise<string[]> {
  if (!connection.isOwn || !hasRole(given, 'ADMIN', 'OPERATOR')) return [];
  if ((await workspaceOf(given)) !== connection.workspace || (await countPack(agent)).missing === 0)
    return [];
  const variables = { manifest: packManifest(connection.agent), reason: reasonFor(connection) };
  try {
    const { apply } = await given.client.request<{ apply: AppliedManifest }>(APPLY, variables);
    if (apply.changes.length === 0) return [];
    return [`Brought the ${PACK} pack of ${connection.agent} up to date.`];
  } catch (error) {
    if (!needsApproval(error)) throw error;
    const { id } = await ask(connection, { manifest: variables.manifest }, given);
    return [
      `Asked to bring the pack up to date. A colleague must run: docket change approve ${id} --reason TEXT`,
    ];
  }
}

async function ask(
  connection: Connection,
  change: object,
  { client }: Identity,
  idempotencyKey?: string,
): Promise<ChangeRequest> {
  const variables = { ...change, reason: reasonFor(connection) };
  return (await client.request<{ requestChange: ChangeRequest }>(ASK, variables, { idempotencyKey }))
    .requestChange;
}

async function keep(connection: Connection, key: string, request?: string): Promise<Connection> {
  const kept = { ...connection, idempotencyKey: undefined, request };
  await saveKey(kept, key);
  await saveConnection(kept);
  return kept;
}

function needsApproval(error: unknown): boolean {
  return error instanceof DocketError && error.request !== undefined;
}

function reasonFor({ host }: Connection): string {
  return `Connect ${HOSTS[host].title}`;
}

function whyAdminIsNeeded(earlier: Connection | undefined): string {
  if (earlier?.request !== undefined)
    return `The key of ${earlier.agent} does not work until change ${earlier.request} is approved. To ask again, set DOCKET_KEY to an admin's key.`;
  return earlier
    ? `${earlier.agent} has no key that works. Set DOCKET_KEY to an admin's key, to get a new one.`
    : "Set DOCKET_KEY to an admin's key, to register the agent; or to the key of an agent that an admin has registered for you. The server says where the first admin's key is when it starts.";
}
