// The record of who took data out of Docket.
import { Refusal, type DataOf, type Payload, type ReadFilter } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import { MAY_DOWNLOAD, type About } from '../reading/downloads';
import { checkPermission } from '../sign-in/authenticator';
import { currentPrincipal, type Caller } from '../workspaces/caller';
import type { Workspace } from '../workspaces/workspaces';
import { filterOf } from './filters';

/** A filter, with the size that the ledger had when it was asked for. */
export type HeldFilter = ReadFilter & { size: number };

/** Await it before the first byte of an export is sent. If it throws, nothing may be sent. */
export async function recordRead(
  caller: Caller,
  { what, id, format, size, filter }: About & { format?: string },
): Promise<void> {
  const { workspace, principal } = caller;
  const { ledger } = workspace;
  const data = { export: { what, id, format, size } };
  const where = filter && filterOf(filter);
  const filters = where ? [{ where, size: caller.size }] : [];
  if (ledger.fault) return logRead(workspace, principal.id, data);
  try {
    await ledger.submit({
      sender: principal.id,
      run(batch) {
        // Getting a file ready can take long, and its reader may have been shut out meanwhile.
        const reader = currentPrincipal(batch.state, { ...caller, hasExpired: undefined });
        checkPermission(reader, { roles: MAY_DOWNLOAD, inAnyStanding: false, isMutation: false });
        batch.record(reader.id, dataRead(batch.state, data, filters));
      },
    });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'UNAVAILABLE') throw error;
    if (ledger.fault) return logRead(workspace, principal.id, data);
    const problem =
      'Nothing was sent, because the export could not be recorded in the ledger. Retry shortly.';
    throw new Refusal('UNAVAILABLE', problem, { cause: error });
  }
}

/** An erasure, on any server, cannot reach a filter that was not yet stored. So one from before it is left out. */
export function dataRead(
  { lastOrderedErasure = -1 }: WorkspaceState,
  data: DataOf<'DataRead'>,
  held: HeldFilter[],
): Payload<'DataRead'> {
  const filters = held.flatMap(({ size, ...filter }) => (size > lastOrderedErasure ? [filter] : []));
  const withheld = (data.withheld ?? 0) + held.length - filters.length;
  return {
    type: 'DataRead',
    data: { ...data, withheld: withheld || undefined },
    content: filters.length > 0 ? { filters } : undefined,
  };
}

/** In place of the event. Without its filters, since no erasure reaches a log. */
export function logRead({ name, log }: Workspace, reader: string, data: DataOf<'DataRead'>): void {
  const { queries, ...period } = data.summary ?? {};
  log.write('warn', 'data was read, and the ledger cannot record it', {
    event: 'DataRead',
    workspace: name,
    reader,
    ...data.export,
    ...period,
    queries: queries?.map((query) => `${query.name}=${query.count}`).join(' '),
  });
}
