import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { LedgerEvent, Payload } from '@docket/events';
import { authorize, type WorkspaceState } from '@docket/kernel';
import type { Caller } from '../core/caller';
import { stateAfter } from '../core/first-result';
import { checkSameInput, Retries, submitAs, withRequestKey } from '../core/retries';
import { wouldHalt } from './urgency';

export interface Observed {
  events: LedgerEvent[];
  /** When the caller's lease runs out, if it holds one. */
  leaseExpiresAtMs?: number;
}

/** A heartbeat or a finding. These are charged to the key's rate limit here, and only if they are not urgent. */
export class Observe extends Command<Observed> {
  constructor(
    readonly caller: Caller,
    readonly payload: Payload<'HeartbeatSent' | 'FindingReported'>,
  ) {
    super();
  }
}

@CommandHandler(Observe)
export class ObserveHandler implements ICommandHandler<Observe> {
  /** The workspaces in which an urgent heartbeat is waiting. One is enough to renew the lease. */
  private readonly renewing = new Set<string>();

  constructor(private readonly retries: Retries) {}

  async execute(command: Observe): Promise<Observed> {
    const { caller, payload } = command;
    if (payload.type === 'FindingReported') {
      return this.submit(command, wouldHalt(caller, payload.data.subject, payload.data.severity));
    }
    // A heartbeat that waited behind the load would halt a healthy workspace.
    const { name, ledger } = caller.workspace;
    const isHolder = ledger.unsettledState.lease?.observer === caller.principal.id;
    if (!isHolder || this.renewing.has(name)) return this.submit(command, false);
    this.renewing.add(name);
    try {
      return await this.submit(command, true);
    } finally {
      this.renewing.delete(name);
    }
  }

  private async submit({ caller, payload }: Observe, isUrgent: boolean): Promise<Observed> {
    const actor = caller.principal.id;
    if (!isUrgent) caller.workspace.rateLimiter.take(actor);
    const requestKey = this.retries.headerKey(caller);
    const expiryIn = ({ lease }: WorkspaceState): number | undefined =>
      lease?.observer === actor ? lease.expiresAtMs : undefined;
    const { first, ...observed } = await submitAs<Observed & { first?: LedgerEvent }>(caller, {
      requestKey,
      isUrgent,
      run(batch, earlier) {
        authorize(batch.state, actor, payload.type);
        if (earlier) return { events: earlier, first: checkSameInput(batch, earlier, payload) };
        const events = batch.record(actor, withRequestKey(payload, requestKey));
        return { events, leaseExpiresAtMs: expiryIn(batch.state) };
      },
    });
    if (first?.type !== 'HeartbeatSent') return observed;
    return { ...observed, leaseExpiresAtMs: expiryIn(await stateAfter(caller.workspace, first)) };
  }
}
