// Who may use the proxy when it is served over HTTP.
import type { IncomingHttpHeaders } from 'node:http';
import { DocketError, type DocketClient, type Principal } from '@docket/client';
import { describeError } from '../../calls';
import { HttpRefusal } from './refusal';

export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const CALLER = '{ me { roles standing } workspace { name } }';

/** A web page can reach loopback, by its address or by a name of its own that it points there. */
export function checkHostAndOrigin({ host = '', origin }: IncomingHttpHeaders, names: string[]): void {
  const name = host.toLowerCase().replace(/:\d+$/, '');
  if (!LOOPBACK_NAMES.includes(name) && !names.includes(name))
    throw new HttpRefusal(403, 'The proxy is not served under that host name. See --allow-host.');
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
    throw new HttpRefusal(403, 'The proxy takes no requests from the pages of another origin.');
}

export function keyIn({ authorization = '' }: IncomingHttpHeaders): string {
  const [, key] = /^Bearer +([!-~]+)$/i.exec(authorization) ?? [];
  if (!key)
    throw new HttpRefusal(401, 'Send the agent\'s Docket key as the header "Authorization: Bearer KEY".');
  return key;
}

/** The workspace matters: the admin of any other could grant itself these tools, and the server's credentials. */
export async function admit(docket: DocketClient, workspace: string): Promise<void> {
  const { me, workspace: own } = await docket
    .request<{ me: Pick<Principal, 'roles' | 'standing'>; workspace: { name: string } }>(CALLER)
    .catch((error: unknown) => {
      const code = error instanceof DocketError ? error.code : undefined;
      const status = code === 'UNAUTHENTICATED' ? 401 : code === 'FORBIDDEN' ? 403 : 503;
      throw new HttpRefusal(status, `Docket did not accept the key. ${describeError(error)}`);
    });
  if (own.name !== workspace)
    throw new HttpRefusal(
      403,
      'The key is of another workspace than the one that this proxy serves. See --workspace.',
    );
  if (!me.roles.includes('AGENT')) throw new HttpRefusal(403, "The key is not an agent's.");
  if (me.standing === 'REVOKED') throw new HttpRefusal(403, 'The agent is revoked (REVOKED).');
}
