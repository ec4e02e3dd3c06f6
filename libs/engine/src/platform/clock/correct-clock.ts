import {
  decodeEvent,
  decodeLeaf,
  Refusal,
  requireEvent,
  WORKSPACE_SUBJECT,
  type DataOf,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import { asApproved, authorize, Calendar, grantFrom, rehearse, type Grant } from '@docket/kernel';
import type { Batch, WorkspaceLedger } from '@docket/ledger';
import { explainRefusal } from '../../core/sentences/conflicts';
import type { Caller } from '../../core/workspaces/caller';
import { checkSameInput, headerKey, reusedKey, submitAs, withRequestKey } from '../../core/writing/retries';

type Correction = LedgerEvent<'ClockCorrected'>;

/** What a clock that ran ahead has done to the ledger. */
interface Survey extends Pick<DataOf<'ClockCorrected'>, 'firstPosition' | 'leap'> {
  /** The ledger's time and the server's clock when it was made. */
  time: string;
  clockMs: number;
  /** The grants that nobody ended, and that the ledger no longer holds. */
  expired: Grant[];
}

export async function correctClock(caller: Caller, reason: string): Promise<Correction> {
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  const survey = await surveyIfBehind(caller.workspace.ledger);
  return submitAs(caller, {
    requestKey,
    run(batch, earlier) {
      authorize(batch.state, actor, 'ClockCorrected');
      if (earlier) {
        const [first] = earlier;
        if (first?.type !== 'ClockCorrected') throw reusedKey();
        checkSameInput(batch, earlier, { type: first.type, data: first.data, content: { reason } });
        return first;
      }
      if (!survey || batch.clock.problem === undefined)
        throw new Refusal(
          'CONFLICT',
          "This server's clock is not behind the ledger, so there is nothing to correct.",
          { changes: batch.state.clockCorrections.slice(-1).map(({ position }) => position) },
        );
      if (batch.time !== survey.time || batch.clock.clockMs < survey.clockMs) {
        const cause = "The ledger's time is still running, so another server's clock is ahead of this one's.";
        throw new Refusal('CONFLICT', `${cause} Make all the clocks agree first.`);
      }
      const [correction, ...rest] = plan(batch, actor, reason, survey);
      caller.accept?.(batch);
      correction.data.change = caller.change;
      return requireEvent(
        batch.recordAll(actor, [withRequestKey(correction, requestKey), ...rest]),
        'ClockCorrected',
      );
    },
  }).catch((error: unknown) => explainRefusal(caller, error));
}

/** Outside the sequencer, since the clock may have been ahead for many events. Nothing more expires while time stands still. */
async function surveyIfBehind(ledger: WorkspaceLedger): Promise<Survey | undefined> {
  const { history } = ledger;
  const { size, held, time, clockMs, problem } = await ledger.read(({ size, grants }) => ({
    size,
    held: new Set(grants.all().map(({ id }) => id)),
    ...ledger.clock,
  }));
  if (problem === undefined) return undefined;

  const firstPosition = await history.sizeBeforeDate(new Date(clockMs + 1).toISOString(), size);
  const before = await history.stateAt(firstPosition);
  const grants = new Map(before.grants.all().map((grant) => [grant.id, grant]));
  const forget = (ids: number[]): void => ids.forEach((id) => grants.delete(id));
  let leap: Survey['leap'];
  for await (const page of history.scan(firstPosition, size)) {
    for (const stored of page) {
      const leaf = decodeLeaf(stored);
      if (firstPosition > 0) leap ??= { from: before.time, to: leaf.time };
      if (!leaf.type.startsWith('Grant') && leaf.type !== 'ClockCorrected') continue;
      const event = decodeEvent(stored);
      if (event.type === 'GrantIssued') grants.set(event.position, grantFrom(event));
      else if (event.type === 'GrantEnded') forget([event.data.grant]);
      else if (event.type === 'GrantsForfeited') forget(event.data.grants);
      else if (event.type === 'ClockCorrected') forget([...event.data.reissued, ...event.data.lapsed]);
    }
  }
  return {
    time,
    clockMs,
    firstPosition,
    leap,
    expired: [...grants.values()].filter(({ id }) => !held.has(id)),
  };
}

/** An ALLOW stays ended, since nobody could end or narrow it while it seemed to have expired. */
function plan(
  { state, time, clock }: Batch,
  actor: string,
  reason: string,
  { firstPosition, leap, expired }: Survey,
): [Payload<'ClockCorrected'>, ...Payload<'GrantIssued' | 'TransitionOrdered'>[]] {
  const offsetMs = Calendar.of(state).offsetMs + clock.behindMs;
  const data = { offsetMs, firstPosition, leap, reissued: [] as number[], lapsed: [] as number[] };
  const correction = { type: 'ClockCorrected', data, content: { reason } } as const;
  const tryOut = rehearse(asApproved(state), actor, time);
  tryOut(correction);

  const steps: Payload<'GrantIssued' | 'TransitionOrdered'>[] = [];
  const losses: string[] = [];
  const today = new Date(clock.clockMs).toISOString();
  for (const { id, to, effect, access, resource, when, expiresAt = '' } of expired) {
    if (expiresAt <= today || state.principals.get(to)?.ownStanding === 'REVOKED') continue;
    if (effect === 'ALLOW') {
      data.lapsed.push(id);
      continue;
    }
    const content = { reason: `A wrong clock made grant ${id} expire too early.` };
    const again = {
      type: 'GrantIssued',
      data: { to, effect, access, resource, when, expiresAt },
      content,
    } as const;
    try {
      tryOut(again);
      steps.push(again);
      data.reissued.push(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      losses.push(
        `A wrong clock made DENY ${id} expire too early, and it cannot be issued again: ${error.message}.`,
      );
      data.lapsed.push(id);
    }
  }
  if (losses.length > 0 && !state.halted) {
    const halt = { action: 'HALT', subject: WORKSPACE_SUBJECT } as const;
    steps.push({ type: 'TransitionOrdered', data: halt, content: { reason: losses.join(' ') } });
  }
  return [correction, ...steps];
}
