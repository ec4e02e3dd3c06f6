import { Inject } from '@nestjs/common';
import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Erasure, InclusionProof, Retention, RetentionSweep } from '@docket/client';
import { Refusal } from '@docket/events';
import { hashLeaf } from '@docket/proof';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { Receipts } from '../core/receipts';
import { Erase, type EraseArgs } from './erase';
import { retentionView, sweep } from './retention';

@Resolver()
export class ErasureResolver extends FeatureResolver {
  @Inject(Receipts) private readonly receipts!: Receipts;

  @Query()
  async inclusionProof(
    @CurrentCaller() caller: Caller,
    @Args('position') position: number,
  ): Promise<InclusionProof> {
    const evidence = await caller.workspace.ledger.evidence();
    const { leaf, proof } = await evidence.prove(position);
    return {
      position,
      leaf,
      leafHash: hashLeaf(leaf).toString('hex'),
      proof: proof.map((hash) => hash.toString('base64')),
      checkpoint: evidence.checkpoint,
    };
  }

  @Query()
  lastErasure(@CurrentCaller() caller: Caller): Promise<number | undefined> {
    return caller.workspace.ledger.read((state) => state.lastErasure);
  }

  @Query()
  retention(@CurrentCaller() caller: Caller): Promise<Retention | null> {
    return caller.workspace.ledger.read(retentionView);
  }

  @Mutation()
  erase(@CurrentCaller() caller: Caller, @Args() args: EraseArgs): Promise<Erasure> {
    const erase = (): Promise<Erasure> => this.commands.execute(new Erase(caller, args));
    if (args.dryRun) return erase();
    const withoutContent = (first: Erasure): Erasure => ({ ...first, places: [], kept: [], warnings: [] });
    return this.receipts.once(caller, { mutation: 'erase', args, withoutContent }, erase);
  }

  @Mutation()
  setRetention(
    @CurrentCaller() caller: Caller,
    @Args() args: { days?: number | null; reason: string; expectedDays?: number | null },
  ): Promise<Retention | null> {
    const { reason, ...data } = withoutNulls(args);
    return this.recordAndRead(caller, { type: 'RetentionSet', data, content: { reason } }, retentionView);
  }

  @Mutation()
  applyRetention(
    @CurrentCaller() caller: Caller,
    @Args() args: { dryRun?: boolean | null; days?: number | null },
  ): Promise<RetentionSweep> {
    const { dryRun, days } = withoutNulls(args);
    if (days !== undefined && !dryRun) {
      throw new Refusal('BAD_INPUT', 'days: only a dry run takes it. Set the period with setRetention.');
    }
    if (days !== undefined && days < 1) throw new Refusal('BAD_INPUT', 'days: must be 1 or more.');
    const drop = (): Promise<RetentionSweep> => sweep(caller.workspace, { caller, dryRun, days });
    return dryRun ? drop() : this.receipts.once(caller, { mutation: 'applyRetention', args: {} }, drop);
  }
}
