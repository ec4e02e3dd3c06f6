import type { DataOf, LedgerEvent } from '@docket/events';
import { secondsAfter } from './time';

/** A clock that is further behind the ledger than this approves nothing. */
export const CLOCK_TOLERANCE_MS = 60_000;
const DAY_SECONDS = 86_400;

export interface ClockCorrection extends Readonly<Pick<DataOf<'ClockCorrected'>, 'offsetMs' | 'leap'>> {
  readonly position: number;
  readonly time: string;
}

export interface ClockState {
  /** Oldest first. */
  clockCorrections: readonly ClockCorrection[];
}

/**
 * A ledger's time never falls, so once its clock is corrected it stays ahead of the calendar. Here a "time" is the
 * ledger's, on which leases and deadlines run. A "date" is a moment as the world outside names it, such as an expiry.
 */
export class Calendar {
  private constructor(private readonly corrections: readonly ClockCorrection[]) {}

  /** With `size`, as it was known when the ledger had that many events. */
  static of({ clockCorrections }: ClockState, size?: number): Calendar {
    return new Calendar(
      size === undefined ? clockCorrections : clockCorrections.filter(({ position }) => position < size),
    );
  }

  get offsetMs(): number {
    return this.corrections.at(-1)?.offsetMs ?? 0;
  }

  /** What a wrong clock dated gets the latest date that it can have: that of the correction. */
  dateOf(time: string): string {
    let date = time;
    for (const correction of this.corrections) {
      if (correction.time <= time) date = secondsAfter(time, -correction.offsetMs / 1000);
      else if (dateOfCorrection(correction) < date) date = dateOfCorrection(correction);
    }
    return date;
  }

  timeOf(date: string): string {
    const correction = this.corrections.findLast((each) => dateOfCorrection(each) < date);
    if (!correction) return date;
    const time = secondsAfter(date, correction.offsetMs / 1000);
    // Times compare as text, which needs a year of four digits.
    return time.startsWith('+') ? '9999-12-31T23:59:59.999Z' : time;
  }

  /**
   * What someone means who searches by time. They may have copied an event's time, or typed a date. No event lies in
   * what the ledger leapt over, so that is a date. Its last day is spared for those who count back from an event.
   */
  timeMeantBy(typed: string): string {
    const isDate = this.corrections.some(
      ({ leap }) => leap && leap.from < typed && typed < secondsAfter(leap.to, -DAY_SECONDS),
    );
    return isDate ? this.timeOf(typed) : typed;
  }
}

export function dateOfCorrection({ time, offsetMs }: Pick<ClockCorrection, 'time' | 'offsetMs'>): string {
  return secondsAfter(time, -offsetMs / 1000);
}

/** The earliest that anything can have happened which the wrong clock dated. `state` may be from before or after it. */
export function earliestDateOf(state: ClockState, correction: ClockCorrection): string {
  const latest = dateOfCorrection(correction);
  const earliest = correction.leap ? Calendar.of(state).dateOf(correction.leap.from) : latest;
  return earliest < latest ? earliest : latest;
}

export function correctionFrom({
  position,
  time,
  data: { offsetMs, leap },
}: LedgerEvent<'ClockCorrected'>): ClockCorrection {
  return { position, time, offsetMs, leap };
}
