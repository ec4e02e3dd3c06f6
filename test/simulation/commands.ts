// Commands as a client sends them, each with the checks of its answer.
import type { Dice } from '@test/seeds';
import { DEFAULT_LIMITS } from '../../libs/engine/src/core/config/limits';
import type { WorkspaceLedger } from '../../libs/ledger/src';
import type { Auditor } from './auditor';
import { WORKSPACE } from './database';
import { declaredHandler, handlers, signer } from './server';
import { besideLedger } from './views';

export interface Request {
  /** May be called again, on any server, for as long as the outcome is unknown. */
  send(ledger: WorkspaceLedger): Promise<any>;
  /** `latestClockMs` is the most that the server's clock has shown since it was sent. */
  check(answer: any, sizeWhenSent: number, latestClockMs: number): void;
  checkRefusal?(refusal: Error, sizeWhenSent: number, latestClockMs: number): void;
}

export type Commands = ReturnType<typeof commandsUnder>;

/** `id` is their Idempotency-Key. */
export function commandsUnder(id: string, dice: Dice, auditor: Auditor, hasLock: boolean) {
  const command = (handler: string, actor: string, fields: object): Request => ({
    async send(ledger) {
      const principal = ledger.unsettledState.principals.get(actor);
      const caller = {
        workspace: { name: WORKSPACE, ledger, signer, limits: DEFAULT_LIMITS, ...besideLedger(ledger) },
        principal,
        retryId: id,
        size: ledger.size,
      };
      return (handlers[handler as keyof typeof handlers] ?? declaredHandler(handler))(caller, fields);
    },
    check: (answer) => auditor.checkAcknowledged(answer.proposalEvents ?? answer),
    checkRefusal: (refusal) => auditor.checkNotReused(refusal),
  });
  /** For a request that may get a permit. Its executor is known by its claimId, or else by its retry id. */
  const claiming = (request: Request, actor: string, executor: string): Request => ({
    ...request,
    check(answer, sizeWhenSent, latestClockMs) {
      request.check(answer, sizeWhenSent, latestClockMs);
      auditor.checkClaim(answer, executor);
      // A retry appends nothing, so the fence alone cannot keep it from a stale state.
      if (!answer.claimed || !hasLock) return;
      auditor.checkNoStop(answer.proposalEvents[0].position, sizeWhenSent, actor);
      auditor.checkClockAt(sizeWhenSent - 1, latestClockMs);
    },
  });
  const step = (actor: string, proposal: number, type: string, data: object, content?: object) =>
    command('step', actor, {
      id: String(proposal),
      step: { payload: () => ({ type, data: { proposal, ...data }, content }) },
    });
  const administer = (type: string, data: object) =>
    command('record', 'admin', { payload: { type, data, content: { reason: id } } });
  const order = (action: string, subject = '$workspace') =>
    administer('TransitionOrdered', { action, subject });
  /** From a dialog that may have been opened during an earlier stop. Its reason names the stop that it means. */
  const lift = (action: string, subject = '$workspace'): Request => {
    const seen = dice.pick(auditor.stopsOf(subject).slice(dice.chance(0.7) ? -1 : -2));
    const content = { reason: `${id} lifts ${seen}` };
    const payload = { type: 'TransitionOrdered', data: { action, subject }, content };
    return {
      ...command('record', 'admin', { payload, expectedVersion: seen }),
      checkRefusal({ message }, sizeWhenSent) {
        if (message.includes('since you read it'))
          auditor.checkStale(subject, seen, content.reason, sizeWhenSent);
      },
    };
  };
  return { id, command, claiming, step, administer, order, lift };
}
