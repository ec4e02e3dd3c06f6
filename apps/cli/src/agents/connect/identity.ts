// Whose keys are at hand: the one that runs the command, and the agent's.
import { join } from 'node:path';
import { DocketError, DocketClient, type Principal } from '@docket/client';
import { serverUrl } from '../../connect';
import { withFile } from '../../files';
import { readIfThere } from './settings-file';

export const LOCAL_ADMIN_KEY = join('.docket', 'admin.key');

export interface Identity {
  client: DocketClient;
  key: string;
  me: Principal;
}

const ME = '{ me { id roles mode standing ownStanding keyStatus keyExpiresAt keyExposedAt } }';

/** The address in DOCKET_URL, or else the one that the project was connected to. */
export function chosenUrl(remembered: string | undefined): string {
  return (!process.env.DOCKET_URL?.trim() && remembered) || serverUrl();
}

/** The key in DOCKET_KEY, or else the admin's of a server that was started in this folder. */
export async function givenKey(url: string): Promise<string | undefined> {
  const given = process.env.DOCKET_KEY?.trim();
  if (given || !['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname))
    return given || undefined;
  return (await withFile(LOCAL_ADMIN_KEY, () => readIfThere(LOCAL_ADMIN_KEY)))?.toString().trim();
}

export async function identify(url: string, key: string): Promise<Identity> {
  const client = new DocketClient({ url, key });
  return { client, key, ...(await client.request<{ me: Principal }>(ME)) };
}

/** Undefined if there is no key, or the server does not accept it. */
export async function identifyIfAccepted(
  url: string,
  key: string | undefined,
): Promise<Identity | undefined> {
  try {
    return key === undefined ? undefined : await identify(url, key);
  } catch (error) {
    if (isRefusedKey(error)) return undefined;
    throw error;
  }
}

/** Anyone may ask who they are, so FORBIDDEN means that they are revoked. */
export function isRefusedKey(error: unknown): boolean {
  return error instanceof DocketError && ['UNAUTHENTICATED', 'FORBIDDEN'].includes(error.code);
}

export function hasRole(identity: Identity | undefined, ...roles: Principal['roles']): identity is Identity {
  return identity?.me.roles.some((role) => roles.includes(role)) ?? false;
}

export async function workspaceOf({ client }: Identity): Promise<string> {
  return (await client.request<{ workspace: { name: string } }>('{ workspace { name } }')).workspace.name;
}
