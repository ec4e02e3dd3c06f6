import type { DataExport, Role } from '@docket/events';
import { checkPermission } from '../sign-in/authenticator';
import { currentPrincipal, type Caller } from '../workspaces/caller';

export const MAY_DOWNLOAD: readonly Role[] = ['OPERATOR', 'AUDITOR'];

const RECHECK_MS = 1000;

/** What a `DataRead` says of a file. */
export interface About extends Omit<DataExport, 'format'> {
  /** Content, unlike the rest. Leave it out if nothing matched it. */
  filter?: object;
}

/** A file of any length, which is made as it is read. */
export interface Download {
  mediaType: string;
  /** The name to save it under. */
  name?: string;
  /** Where it is known beforehand. */
  bytes?: number;
  /** The pipeline records every download. Without this, it goes by the name of its query. */
  about?: About;
  chunks: AsyncIterable<string | Buffer>;
}

export function isDownload(result: unknown): result is Download {
  return (result as Partial<Download> | null | undefined)?.chunks !== undefined;
}

/** A revocation or the end of its key ends a download. A token that expires meanwhile does not, or a long one could never finish. */
export async function* whileAllowed(caller: Caller, chunks: Download['chunks']): Download['chunks'] {
  const admitted = { ...caller, hasExpired: undefined };
  let checkedAtMs = performance.now();
  for await (const chunk of chunks) {
    if (performance.now() - checkedAtMs > RECHECK_MS) {
      const principal = await caller.workspace.ledger.read((state) => currentPrincipal(state, admitted));
      checkPermission(principal, { roles: MAY_DOWNLOAD, inAnyStanding: false, isMutation: false });
      checkedAtMs = performance.now();
    }
    yield chunk;
  }
}
