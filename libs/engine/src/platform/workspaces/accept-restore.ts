import type { Checkpoint } from '@docket/contract';
import { Refusal, requireEvent } from '@docket/events';
import type { Caller } from '../../core/workspaces/caller';
import { Workspaces } from '../../core/workspaces/workspaces';
import { sizeAfter } from '../../core/writing/first-result';
import { headerKey, reusedKey, submitAs } from '../../core/writing/retries';
import type { LostSessions } from '../../gate/sessions/lost-sessions';

export async function acceptRestore(
  caller: Caller,
  { reason }: { reason: string },
  workspaces: Workspaces,
  lostSessions: LostSessions,
): Promise<Checkpoint> {
  const { name, ledger } = caller.workspace;
  const requestKey = headerKey(caller);
  const events = await submitAs(caller, {
    requestKey,
    acceptsRestore: true,
    run: (batch, earlier) => {
      if (earlier && earlier[0]?.type !== 'RestoreAccepted') throw reusedKey();
      if (earlier) return earlier;
      const abandonedCheckpoint = ledger.fault?.abandonable;
      if (abandonedCheckpoint === undefined) {
        throw new Refusal(
          'CONFLICT',
          'The ledger agrees with its checkpoint; there is no restore to accept.',
        );
      }
      const data = { ...caller.workspace.signer.newIdentity(name), abandonedCheckpoint, requestKey };
      return batch.record(caller.principal.id, { type: 'RestoreAccepted', data, content: { reason } });
    },
  });
  // The backup may hold other limits than the settings, and a read-only start could record none.
  await workspaces.recordSetup(caller.workspace);
  await lostSessions.close(caller.workspace);
  // No note is handed out before one that covers it is on disk.
  await ledger.checkpoint();
  const accepted = requireEvent(events, 'RestoreAccepted');
  const { origin, verifierKey } = accepted.data;
  const size = await sizeAfter(caller.workspace, accepted);
  return {
    size,
    verifierKey,
    note: caller.workspace.signer.sign({ origin, size, root: await ledger.history.rootAt(size) }),
  };
}
