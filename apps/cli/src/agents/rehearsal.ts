// How `connect` and `doctor` try the installed hook. A rehearsal records nothing, and always blocks its call.
import type { DocketClient } from '@docket/client';

export const REHEARSAL_VARIABLE = 'DOCKET_REHEARSAL';

/** Stands in for proposing, once the server has accepted the key. */
export async function rehearse(client: DocketClient, proposal: object, signal: AbortSignal): Promise<never> {
  await client.request('{ me { id } }', {}, { signal });
  const encoded = Buffer.from(JSON.stringify(proposal)).toString('base64url');
  throw new Error(`${REHEARSAL_VARIABLE} is set, so this was only a rehearsal: <${encoded}>`);
}

export function rehearsedIn(output: string): object | undefined {
  const [, encoded] = /only a rehearsal: <([\w-]+)>/.exec(output) ?? [];
  return encoded === undefined
    ? undefined
    : (JSON.parse(Buffer.from(encoded, 'base64url').toString()) as object);
}
