import { decodeEvent, Refusal } from '@docket/events';
import { explainRefusal } from '../../core/sentences/conflicts';
import { minuteOf } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { endingOf } from './grant-record';

/**
 * Throws the refusal of `endGrant`, with how the grant ended. The kernel knows only those in force, so to it an
 * ended grant is NOT_FOUND. To a caller who gave a version it is a CONFLICT, like any other change.
 */
export async function explainEnded(
  caller: Caller,
  grant: number,
  hasVersion: boolean,
  error: unknown,
): Promise<never> {
  if (!(error instanceof Refusal) || error.code !== 'NOT_FOUND') throw error;
  const { ledger, projector } = caller.workspace;
  const [issued] = (await ledger.history.readAt([grant])).map(decodeEvent);
  if (issued?.type !== 'GrantIssued') throw error;

  const { size } = ledger;
  // The refusal is certain. Views that are behind must not turn it into "the outcome is unknown".
  const changes = await projector.reach(size).then(
    () => endingOf(caller.workspace, grant, size),
    () => undefined,
  );
  const { expiresAt } = issued.data;
  const expiry = changes?.length === 0 && expiresAt ? ` It expired at ${minuteOf(expiresAt)}.` : '';
  return explainRefusal(
    caller,
    new Refusal(hasVersion ? 'CONFLICT' : error.code, error.message + expiry, { changes }),
  );
}
