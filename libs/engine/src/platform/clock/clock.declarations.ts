import type { Clock, ClockCorrection } from '@docket/contract';
import { describeLength } from '@docket/ledger';
import { command, query, rolesFor } from '../../core/bus/declare';
import { loadGrants } from '../../gate/grants/grant-view';
import { correctClock } from './correct-clock';

export const ClockQuery = query('clock', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  reads: 'no content',
  run({ workspace: { ledger } }): Promise<Clock> {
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
  },
});

export const CorrectClockCommand = command('correctClock', {
  roles: rolesFor('ClockCorrected'),
  async run(caller, { reason }): Promise<ClockCorrection> {
    const { position, data } = await correctClock(caller, reason);
    return {
      position,
      offsetMs: data.offsetMs,
      offset: describeLength(data.offsetMs),
      firstPosition: data.firstPosition,
      reissued: await loadGrants(caller.workspace, data.reissued),
      lapsed: await loadGrants(caller.workspace, data.lapsed),
    };
  },
});
