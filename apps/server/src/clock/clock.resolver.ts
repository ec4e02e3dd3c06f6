import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Clock, ClockCorrection } from '@docket/client';
import { describeLength } from '@docket/ledger';
import { CurrentCaller } from '../api/context';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { loadGrants } from '../grants/grant-view';
import { CorrectClock } from './correct-clock';

@Resolver()
export class ClockResolver extends FeatureResolver {
  @Query()
  clock(@CurrentCaller() { workspace: { ledger } }: Caller): Promise<Clock> {
    return ledger.read(({ clockCorrections }) => {
      const { clockMs, time: ledgerTime, problem } = ledger.clock;
      const { offsetMs = 0, time: correctedAt } = clockCorrections.at(-1) ?? {};
      const offset = offsetMs > 0 ? describeLength(offsetMs) : undefined;
      return {
        serverTime: new Date(clockMs).toISOString(),
        ledgerTime,
        offsetMs,
        offset,
        correctedAt,
        problem,
      };
    });
  }

  @Mutation()
  async correctClock(
    @CurrentCaller() caller: Caller,
    @Args('reason') reason: string,
  ): Promise<ClockCorrection> {
    const { position, data } = await this.commands.execute(new CorrectClock(caller, reason));
    return {
      position,
      offsetMs: data.offsetMs,
      offset: describeLength(data.offsetMs),
      firstPosition: data.firstPosition,
      reissued: await loadGrants(caller.workspace, data.reissued),
      lapsed: await loadGrants(caller.workspace, data.lapsed),
    };
  }
}
