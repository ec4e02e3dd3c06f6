import { Refusal, UnreadableEventError } from '@docket/events';
import type { Log } from './log';
import { mask } from './mask';

/** Turns any error into what a caller is told. What is not understood is UNAVAILABLE: the outcome is unknown. */
export class Refusals {
  constructor(
    private readonly log: Log,
    private readonly adminKey?: string,
  ) {}

  /** Masked, since a message may repeat the input, and goes on into a model's context or a job's outcome. */
  of(error: unknown): Refusal {
    const refusal = this.unmasked(error);
    const message = mask(refusal.message, this.adminKey);
    // Its issues are then left out, since they hold the same secret in pieces.
    return message === refusal.message ? refusal : new Refusal(refusal.code, message);
  }

  private unmasked(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof UnreadableEventError)
      return new Refusal('UNAVAILABLE', `The ledger is damaged: ${error.message}.`);
    this.log.defect(error);
    return new Refusal('UNAVAILABLE', 'The server failed, so the outcome is unknown. Its log has the cause.');
  }
}
