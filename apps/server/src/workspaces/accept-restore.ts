import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Checkpoint } from '@docket/client';
import { Refusal, requireEvent } from '@docket/events';
import { Signer } from '@docket/ledger';
import type { Caller } from '../core/caller';
import { sizeAfter } from '../core/first-result';
import { Retries, reusedKey, submitAs } from '../core/retries';
import { Workspaces } from '../core/workspaces';

export class AcceptRestore extends Command<Checkpoint> {
  constructor(
    readonly caller: Caller,
    readonly reason: string,
  ) {
    super();
  }
}

@CommandHandler(AcceptRestore)
export class AcceptRestoreHandler implements ICommandHandler<AcceptRestore> {
  constructor(
    private readonly signer: Signer,
    private readonly retries: Retries,
    private readonly workspaces: Workspaces,
  ) {}

  async execute({ caller, reason }: AcceptRestore): Promise<Checkpoint> {
    const { name, ledger } = caller.workspace;
    const requestKey = this.retries.headerKey(caller);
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
        const data = { ...this.signer.newIdentity(name), abandonedCheckpoint, requestKey };
        return batch.record(caller.principal.id, { type: 'RestoreAccepted', data, content: { reason } });
      },
    });
    // The backup may hold other limits than the settings, and a read-only start could record none.
    await this.workspaces.recordSetup(caller.workspace);
    // No note is handed out before one that covers it is on disk.
    await ledger.checkpoint();
    const accepted = requireEvent(events, 'RestoreAccepted');
    const { origin, verifierKey } = accepted.data;
    const size = await sizeAfter(caller.workspace, accepted);
    return {
      size,
      verifierKey,
      note: this.signer.sign({ origin, size, root: await ledger.history.rootAt(size) }),
    };
  }
}
