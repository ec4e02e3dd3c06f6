import { randomBytes } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Erasure } from '@docket/client';
import { parseOrRefuse, reason as reasonSchema, Refusal, refusingAt } from '@docket/events';
import {
  ownerOfKey,
  refuseLoosening,
  refuseUnderLegalHold,
  rulesAffected,
  SecretRewriter,
  Spellings,
  TextRewriter,
  type Rewriter,
} from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import { currentPrincipal, type Caller } from '../core/caller';
import { Retries, reusedKey, submitAs } from '../core/retries';
import { Workspaces } from '../core/workspaces';
import { Findings } from './findings';

export interface EraseArgs {
  texts?: string[] | null;
  secrets?: boolean | null;
  reason: string;
  dryRun?: boolean | null;
}

export class Erase extends Command<Erasure> {
  constructor(
    readonly caller: Caller,
    readonly args: EraseArgs,
  ) {
    super();
  }
}

@CommandHandler(Erase)
export class EraseHandler implements ICommandHandler<Erase> {
  constructor(
    private readonly retries: Retries,
    private readonly workspaces: Workspaces,
  ) {}

  execute(command: Erase): Promise<Erasure> {
    const { texts, secrets, reason } = command.args;
    refusingAt('reason', () => parseOrRefuse(reasonSchema, reason));
    if (!secrets) return this.eraseTexts(command, texts ?? []);
    if (texts?.length) throw new Refusal('BAD_INPUT', 'Erase either texts or secrets, one after the other.');
    return this.eraseSecrets(command);
  }

  private async eraseTexts(command: Erase, texts: string[]): Promise<Erasure> {
    const spellings = new Spellings(texts, randomBytes);
    const warnings = await command.caller.workspace.ledger.read((state) => {
      refuseUnderLegalHold(state);
      const rules = rulesAffected(spellings, state);
      if (!command.args.dryRun) refuseLoosening(rules, state);
      const remedy = state.halted ? ' Mend it before you lift the halt.' : ' So this erasure needs a halt.';
      return rules.map(({ problem, loosens }) => (loosens ? problem + remedy : problem));
    });
    // The rules and the trees may have changed while the ledger was searched.
    const beforeCommit = ({ state }: Batch): void => refuseLoosening(rulesAffected(spellings, state), state);
    return { ...(await this.run(command, new TextRewriter(spellings), beforeCommit)), warnings };
  }

  /** It leaves trees and patches as they are, and so loosens no rule. */
  private async eraseSecrets(command: Erase): Promise<Erasure> {
    const { ledger } = command.caller.workspace;
    const rewriter = new SecretRewriter(ledger.redactor());
    const erasure = await this.run(command, rewriter, (batch) => batch.noteSecrets(rewriter.secrets));
    // Also those that stay in a tree, and those of other workspaces.
    if (!command.args.dryRun) await this.workspaces.flagKeys(rewriter.secrets);
    const owners = await ledger.read(
      (state) => new Set(rewriter.secrets.flatMap((each) => ownerOfKey(state, each)?.id ?? [])),
    );
    return {
      ...erasure,
      warnings: [...owners].map((id) => `The key of ${id} was stored in the ledger, and must be replaced.`),
    };
  }

  private async run(
    { caller, args: { texts, reason, dryRun } }: Erase,
    rewriter: Rewriter,
    beforeCommit: (batch: Batch) => void,
  ): Promise<Omit<Erasure, 'warnings'>> {
    const { eraser } = caller.workspace.ledger;
    const requestKey = dryRun ? undefined : this.retries.headerKey(caller);
    const erasedEarlier = await this.check(caller, requestKey);
    const { rewrite, found } = new Findings(rewriter, texts?.length ?? 0, dryRun === true);
    if (dryRun) return { events: await eraser.rehearse(rewrite), ...found };
    const events = await eraser.erase({
      rewrite,
      record(batch, parts) {
        const { id } = currentPrincipal(batch.state, caller);
        beforeCommit(batch);
        const content = { reason: rewriter.clean(reason) };
        for (const erased of parts)
          batch.record(id, { type: 'ContentErased', data: { erased, requestKey }, content });
      },
    });
    if (erasedEarlier + events === 0) await eraser.purgeCopies();
    return { events: erasedEarlier + events, ...found };
  }

  /**
   * Refuses before the long work, and gives how many events an earlier try erased. A retry gets this far
   * only if that try left no receipt, and then searches again.
   */
  private check(caller: Caller, requestKey: string | undefined): Promise<number> {
    return submitAs(caller, {
      requestKey,
      run({ state }, earlier = []) {
        refuseUnderLegalHold(state);
        const erasures = earlier.filter((event) => event.type === 'ContentErased');
        if (earlier.length > 0 && erasures.length === 0) throw reusedKey();
        return erasures.reduce((sum, { data }) => sum + data.erased.length, 0);
      },
    });
  }
}
