import { Injectable } from '@nestjs/common';
import { Refusal } from '@docket/events';
import { FairShares } from '../admission/fair-shares';
import { Rates } from '../admission/rates';
import { Settings } from '../config/settings';
import type { Caller } from '../workspaces/caller';
import type { Declaration } from './declare';

export interface Admitted {
  isUrgent: boolean;
  /** Call it once, when the work is over. */
  release: () => void;
}

/** Decides whether a key may add work now, and whether that work goes first. */
@Injectable()
export class Admission {
  private readonly rates: Rates;
  private readonly revokedRates: Rates;
  private readonly inProgress: FairShares;
  private readonly urgentInProgress = new Map<string, number>();

  constructor(private readonly settings: Settings) {
    const { requestsPerSecond, revokedProposalsPerHour, queuedCommands } = settings.limits;
    this.rates = new Rates(requestsPerSecond, 'second');
    this.revokedRates = new Rates(revokedProposalsPerHour, 'hour');
    this.inProgress = new FairShares(queuedCommands, 'queued commands');
  }

  admit(declaration: Declaration, caller: Caller, input: unknown, bytes: number): Admitted {
    const { batchSize, requestsPerSecond } = this.settings.limits;
    const [workspace, principal] = [caller.workspace.name, caller.principal.id];
    const holder = `${workspace}/${principal}`;
    const count = Math.max(1, declaration.count?.(input) ?? 1);
    if (count > batchSize)
      throw new Refusal('TOO_LARGE', `The request has ${count} items; the limit is ${batchSize}.`);
    if (caller.principal.ownStanding === 'REVOKED') this.limitRevoked(declaration, caller, count, bytes);

    const { isUrgent = false } = declaration;
    if (typeof isUrgent === 'function' ? isUrgent(caller, input) : isUrgent) {
      const release = this.admitAsUrgent(declaration, holder);
      if (release) return { isUrgent: true, release };
    }
    if (!this.rates.take(holder, count)) {
      throw new Refusal(
        'RATE_LIMITED',
        `This key is over its limit of ${requestsPerSecond} requests per second.`,
      );
    }
    return { isUrgent: false, release: this.inProgress.take(workspace, principal, count) };
  }

  /** Counted apart for each kind of command, so that a flood of ended grants leaves room for a halt. */
  private admitAsUrgent({ name, urgentAtOnce }: Declaration, holder: string): (() => void) | undefined {
    const key = `${holder}/${name}`;
    const count = (): number => this.urgentInProgress.get(key) ?? 0;
    if (count() >= (urgentAtOnce ?? this.settings.limits.urgentCommandsPerKey)) return undefined;
    this.urgentInProgress.set(key, count() + 1);
    return () =>
      void (count() > 1 ? this.urgentInProgress.set(key, count() - 1) : this.urgentInProgress.delete(key));
  }

  /** What a revoked key sends is evidence, but must not fill the disk. Each of its outcomes needs an earlier claim. */
  private limitRevoked(
    { records }: Declaration,
    { workspace, principal }: Caller,
    count: number,
    bytes: number,
  ): void {
    const { revokedRequestBytes, revokedProposalsPerHour } = this.settings.limits;
    const revoked = `${principal.id} is REVOKED, so nothing of theirs is approved`;
    if (bytes > revokedRequestBytes)
      throw new Refusal(
        'TOO_LARGE',
        `${revoked}, and a request is recorded only up to the limit of ${revokedRequestBytes} bytes.`,
      );
    if (records === 'OutcomeReported') return;
    if (
      count <= revokedProposalsPerHour &&
      this.revokedRates.take(`${workspace.name}/${principal.id}`, count)
    )
      return;
    throw new Refusal(
      'RATE_LIMITED',
      `${revoked}, and proposals are recorded only up to the limit of ${revokedProposalsPerHour} an hour.`,
    );
  }
}
