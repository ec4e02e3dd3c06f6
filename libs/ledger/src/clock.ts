// The one place where the machine's clock becomes a ledger's time.
import { Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { Calendar, CLOCK_TOLERANCE_MS, type WorkspaceState } from '@docket/kernel';

const UNITS: [name: string, ms: number][] = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

export interface ClockReading {
  /** The machine's own. */
  clockMs: number;
  /** The ledger's, which never falls. */
  time: string;
  /** How long `time` will stand still. */
  behindMs: number;
  /** Set while it is too long. Leases and deadlines do not run then, so nothing may be approved. */
  problem?: string;
}

export function readClock(state: WorkspaceState, clockMs: number): ClockReading {
  const correctedMs = clockMs + Calendar.of(state).offsetMs;
  const behindMs = Math.max(0, Date.parse(state.time) - correctedMs);
  const time = new Date(correctedMs + behindMs).toISOString();
  if (behindMs <= CLOCK_TOLERANCE_MS) return { clockMs, time, behindMs };
  return {
    clockMs,
    time,
    behindMs,
    problem: `this server's clock is ${describeLength(behindMs)} behind the ledger`,
  };
}

/**
 * Being behind is true of one server and not of the ledger, so it is a refusal, which leaves nothing to replay,
 * and which a client may retry on another server. `events` are those of one command.
 */
export function refusePermitsIfBehind({ problem }: ClockReading, events: readonly LedgerEvent[]): void {
  if (problem !== undefined && events.some(isPermit)) throw clockRefusal(problem);
}

/** The kernel would say that the date has passed, which is not the cause. */
export function refuseMisjudgedExpiry(
  { problem, time }: ClockReading,
  state: WorkspaceState,
  { type, data }: Payload,
): void {
  if (problem === undefined) return;
  const [what, expiresAt] =
    type === 'GrantIssued' ? ['grant', data.expiresAt] : ['key', 'keyExpiresAt' in data && data.keyExpiresAt];
  if (expiresAt && expiresAt <= Calendar.of(state).dateOf(time))
    throw new Refusal('UNAVAILABLE', `The ${what} would seem to have expired: ${problem}. Mend that first.`);
}

export function clockRefusal(problem: string): Refusal {
  const remedy = 'Set the clock right; if it is right, an admin runs "docket correct-clock".';
  return new Refusal('UNAVAILABLE', `Nothing is approved or claimed for now: ${problem}. ${remedy}`);
}

/** Any proposal counts: one that is denied in shadow mode can still be claimed, and one that waits needs a deadline. */
function isPermit({ type, data }: LedgerEvent): boolean {
  if (type === 'ProposalDecided') return data.status === 'APPROVED';
  return type === 'ProposalSubmitted' || type === 'CallClaimed' || type === 'ScopeRestored';
}

export function describeLength(ms: number): string {
  const [name, unitMs] = UNITS.find(([, each]) => ms >= 2 * each) ?? ['second', 1000];
  return `${Math.round(ms / unitMs)} ${name}s`;
}
