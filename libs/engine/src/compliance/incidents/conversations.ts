// The sessions of an incident: those that its scope names, and what was said and done around its proposals.
import type { EventType } from '@docket/events';
import { sessionsAround } from '@docket/views';
import type { Workspace } from '../../core/workspaces/workspaces';

/** How many messages and calls are shown around a proposal. A scope that names the session takes in all. */
const STEPS_AROUND = { before: 20, after: 5 };
const STEPS_PER_READ = 100;
/** What a reader needs of a call that is not the incident's own. */
const TELLING: readonly EventType[] = [
  'ProposalSubmitted',
  'ProposalConfirmed',
  'ConfirmationDelegated',
  'ProposalDecided',
  'OutcomeReported',
];

interface Reading {
  workspace: Workspace;
  size: number;
  /** Steps from here on are left out, though not what follows from earlier ones. */
  end: number;
  pace: () => Promise<void>;
}

/** All events of the sessions that begin at these positions. */
export async function wholeSessions(reading: Reading, sessions: number[]): Promise<number[]> {
  const steps: number[] = [];
  for await (const session of sessionsOf(reading, sessions))
    for (const { position } of session) steps.push(position);
  return eventsOfSteps(reading, steps, () => true);
}

/** The steps near each of these proposals in its session, and the session's closing. */
export async function conversationsAround(reading: Reading, proposals: number[]): Promise<number[]> {
  const own = new Set(proposals);
  const steps = new Set<number>();
  for await (const session of sessionsOf(reading, proposals)) {
    session.forEach(({ position, is_closing: isClosing }, index) => {
      if (isClosing) steps.add(position);
      if (!own.has(position)) return;
      const near = session.slice(Math.max(0, index - STEPS_AROUND.before), index + 1 + STEPS_AROUND.after);
      for (const step of near) if (!own.has(step.position)) steps.add(step.position);
    });
  }
  return eventsOfSteps(reading, [...steps], (type) => TELLING.includes(type));
}

/** An incident with no session does not wait for the views. */
async function* sessionsOf(
  { workspace, size, end, pace }: Reading,
  positions: number[],
): AsyncGenerator<{ position: number; is_closing: 1 | null }[]> {
  if (positions.length === 0) return;
  await workspace.projector.reach(size);
  const seen = new Set<number>();
  for (let from = 0; from < positions.length; from += STEPS_PER_READ) {
    const part = positions.slice(from, from + STEPS_PER_READ).filter((position) => !seen.has(position));
    for (const session of await sessionsAround(workspace.views, workspace.name, part)) {
      for (const { position } of session) seen.add(position);
      yield session.filter(({ position }) => position < Math.min(size, end));
    }
    await pace();
  }
}

async function eventsOfSteps(
  { workspace, size, pace }: Reading,
  steps: number[],
  isWanted: (type: EventType) => boolean,
): Promise<number[]> {
  const positions = [...steps];
  for (let from = 0; from < steps.length; from += STEPS_PER_READ) {
    const found = await workspace.ledger.history.eventsOf(steps.slice(from, from + STEPS_PER_READ), size);
    for (const { type, position } of [...found.values()].flat()) if (isWanted(type)) positions.push(position);
    await pace();
  }
  return positions;
}
