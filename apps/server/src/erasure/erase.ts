import { randomBytes } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Erasure } from '@docket/client';
import { parseOrRefuse, reason as reasonSchema, refusingAt } from '@docket/events';
import {
  refuseLoosening,
  refuseUnderLegalHold,
  rulesAffected,
  Spellings,
  TextRewriter,
} from '@docket/kernel';
import { currentPrincipal, type Caller } from '../core/caller';
import { Retries, reusedKey, submitAs } from '../core/retries';
import { Findings } from './findings';

export interface EraseArgs {
  texts: string[];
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
  constructor(private readonly retries: Retries) {}

  async execute({ caller, args: { texts, reason, dryRun } }: Erase): Promise<Erasure> {
    const { ledger } = caller.workspace;
    const { eraser } = ledger;
    const spellings = new Spellings(texts, randomBytes);
    refusingAt('reason', () => parseOrRefuse(reasonSchema, reason));
    const requestKey = dryRun ? undefined : this.retries.headerKey(caller);
    const erasedEarlier = await this.check(caller, requestKey);
    const warnings = await ledger.read((state) => {
      const rules = rulesAffected(spellings, state);
      if (!dryRun) refuseLoosening(rules, state);
      const remedy = state.halted ? ' Mend it before you lift the halt.' : ' So this erasure needs a halt.';
      return rules.map(({ problem, loosens }) => (loosens ? problem + remedy : problem));
    });

    const rewriter = new TextRewriter(spellings);
    const { rewrite, found } = new Findings(rewriter, texts.length, dryRun === true);
    if (dryRun) return { events: await eraser.rehearse(rewrite), ...found, warnings };
    const events = await eraser.erase({
      rewrite,
      record(batch, parts) {
        const { id } = currentPrincipal(batch.state, caller);
        refuseLoosening(rulesAffected(spellings, batch.state), batch.state);
        const content = { reason: rewriter.clean(reason) };
        for (const erased of parts)
          batch.record(id, { type: 'ContentErased', data: { erased, requestKey }, content });
      },
    });
    if (erasedEarlier + events === 0) await eraser.purgeCopies();
    return { events: erasedEarlier + events, ...found, warnings };
  }

  /**
   * Refuses before the long work, and gives how many events an earlier try erased. Nothing records what
   * that try was for, so a retry always searches again.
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
