// The way back for a ledger that a wrong clock has carried into the future.
import { Refusal, type Conclusion, type LedgerEvent } from '@docket/events';
import {
  Calendar,
  CLOCK_TOLERANCE_MS,
  correctionFrom,
  dateOfCorrection,
  earliestDateOf,
} from '../../model/calendar';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';

export const clock: Decider<'ClockCorrected'> = {
  allow: { ClockCorrected: ['ADMIN'] },
  decide: {
    ClockCorrected(state, input) {
      if (input.data.offsetMs - Calendar.of(state).offsetMs <= CLOCK_TOLERANCE_MS)
        throw new Refusal('CONFLICT', 'The clock is not behind the ledger, so there is nothing to correct.');
      return postponedDeadlines(state, input);
    },
  },
  react(state, input) {
    if (input.type === 'CallClaimed') refuseClaimAcrossCorrection(state, input);
    return [];
  },
  evolve: {
    ClockCorrected(state, event) {
      state.clockCorrections = [...state.clockCorrections, correctionFrom(event)];
    },
  },
};

/** Its five minutes stood still while the clock was behind, and it may have passed a DENY that seemed to have expired. */
function refuseClaimAcrossCorrection(state: WorkspaceState, { data }: LedgerEvent<'CallClaimed'>): void {
  const correction = state.clockCorrections.at(-1);
  if (
    correction &&
    data.proposal < correction.position &&
    (data.history.decidedAt ?? '') <= correction.time
  ) {
    const problem = `Proposal ${data.proposal} was decided before the clock was corrected. Propose it again.`;
    throw new Refusal('CONFLICT', problem);
  }
}

/** An awareness that the wrong clock dated has put off the deadline for telling an authority. */
function postponedDeadlines(state: WorkspaceState, input: LedgerEvent<'ClockCorrected'>): Conclusion[] {
  const correction = correctionFrom(input);
  const [today, awareAt] = [dateOfCorrection(correction), earliestDateOf(state, correction)];
  return [...state.incidents].flatMap(([incident, status]): Conclusion[] => {
    if (status.awareAt === undefined || status.awareAt <= today) return [];
    const seconds =
      status.dueAt === undefined ? undefined : (Date.parse(status.dueAt) - Date.parse(status.awareAt)) / 1000;
    const deadline =
      seconds === undefined ? {} : { days: seconds / 86_400, dueAt: secondsAfter(awareAt, seconds) };
    return [{ type: 'NotificationDeadlineSet', data: { incident, awareAt, ...deadline } }];
  });
}
