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

  /** `overShare` is the refusal of a request that was let in only because it might be urgent. */
  admit(
    declaration: Declaration,
    caller: Caller,
    input: unknown,
    bytes: number,
    overShare?: Refusal,
  ): Admitted {
    const [workspace, principal] = [caller.workspace.name, caller.principal.id];
    const holder = `${workspace}/${principal}`;
    const count = Math.max(1, declaration.count?.(input) ?? 1);
    this.checkCount(count);
    if (caller.principal.ownStanding === 'REVOKED') this.limitRevoked(declaration, caller, count, bytes);

    const { isUrgent = false } = declaration;
    if (typeof isUrgent === 'function' ? isUrgent(caller, input) : isUrgent) {
      const release = this.admitAsUrgent(declaration, holder);
      if (release) return { isUrgent: true, release };
    }
    if (overShare) throw overShare;
    if (!this.rates.take(holder, count)) throw this.overRate();
    return { isUrgent: false, release: this.inProgress.take(workspace, principal, count) };
  }

  checkCount(items: number): void {
    const { batchSize } = this.settings.limits;
    if (items > batchSize)
      throw new Refusal('TOO_LARGE', `The request has ${items} items; the limit is ${batchSize}.`);
  }

  /** Refuses a large body that is not worth reading. Reading one counts as a request, even if it proves to be none. */
  admitBody(caller: Caller, bytes: number, { isNew }: { isNew: boolean }): void {
    this.limitRevokedBytes(caller, bytes);
    if (isNew && !this.rates.take(`${caller.workspace.name}/${caller.principal.id}`, 1))
      throw this.overRate();
  }

  private limitRevokedBytes({ principal }: Caller, bytes: number): void {
    const { revokedRequestBytes } = this.settings.limits;
    if (principal.ownStanding !== 'REVOKED' || bytes <= revokedRequestBytes) return;
    throw new Refusal(
      'TOO_LARGE',
      `${principal.id} is REVOKED, so nothing of theirs is approved, and a request is recorded only up to the limit of ${revokedRequestBytes} bytes.`,
    );
  }

  private overRate(): Refusal {
    const { requestsPerSecond } = this.settings.limits;
    return new Refusal(
      'RATE_LIMITED',
      `This key is over its limit of ${requestsPerSecond} requests per second.`,
    );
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
  private limitRevoked({ records }: Declaration, caller: Caller, count: number, bytes: number): void {
    const { workspace, principal } = caller;
    const { revokedProposalsPerHour } = this.settings.limits;
    const revoked = `${principal.id} is REVOKED, so nothing of theirs is approved`;
    this.limitRevokedBytes(caller, bytes);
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
