import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { findEvent, Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import type { Json } from '@docket/json';
import {
  checkMaySubmitTrace,
  isSameUnredacted,
  refuseFutureTime,
  refuseUnfitValue,
  requireCardedAgent,
} from '@docket/kernel';
import { toPosition } from '../api/paging';
import { currentPrincipal, type Caller } from '../core/caller';
import { Retries, submitAs, withRequestKey } from '../core/retries';
import { Settings } from '../core/settings';
import { checkAgainstCard, type CardVerdict } from './aap/card-checks';
import { cardInForce } from './aap/card-history';
import { checkAgainstGate } from './aap/gate-check';
import { findCall } from './aap/nearby-calls';
import { readTrace, type Trace, type Violation } from './aap/trace';
import { traceInput } from './aap/trace-input';
import { wouldHalt } from './urgency';

/** Each further try means that another trace took the call, or that the card was changed. */
const MAX_TRIES = 100;

export interface TraceArgs {
  trace: unknown;
  agent?: string;
  proposal?: string;
}

export class SubmitTrace extends Command<LedgerEvent<'TraceSubmitted'>> {
  constructor(
    readonly caller: Caller,
    readonly args: TraceArgs,
  ) {
    super();
  }
}

@CommandHandler(SubmitTrace)
export class SubmitTraceHandler implements ICommandHandler<SubmitTrace> {
  constructor(
    private readonly retries: Retries,
    private readonly settings: Settings,
  ) {}

  async execute(command: SubmitTrace): Promise<LedgerEvent<'TraceSubmitted'>> {
    refuseUnfitValue('trace', command.args.trace, this.settings.limits.jsonDepth);
    const trace = readTrace(command.args.trace);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const events = await this.verifyAndRecord(command, trace);
      if (events) return requireEvent(events, 'TraceSubmitted');
    }
    throw new Refusal(
      'UNAVAILABLE',
      'Too many traces compete for the same calls. Retry, and name the proposal.',
    );
  }

  /** Verifies outside the sequencer, and gives nothing if what it relied on has changed by its turn. */
  private async verifyAndRecord(
    { caller, args }: SubmitTrace,
    trace: Trace,
  ): Promise<LedgerEvent[] | undefined> {
    const { name, ledger } = caller.workspace;
    const actor = caller.principal.id;
    const { agent = actor } = args;
    const document = args.trace as Json;
    const latestCard = await ledger.read((state, time) => {
      checkMaySubmitTrace(state, currentPrincipal(state, caller).id, agent);
      refuseFutureTime('trace.timestamp', trace.timestamp, ledger.calendar.dateOf(time));
      return requireCardedAgent(state, agent).position;
    });
    const card = await cardInForce(ledger, latestCard, trace);
    const verdict = checkAgainstCard(trace, card, this.settings.limits.expressionSteps);
    const hasRun = trace.action.type === 'execute';
    const isSought = hasRun && args.proposal === undefined;
    const proposal = isSought
      ? await findCall(caller.workspace.views, caller, agent, trace)
      : toPosition(args.proposal ?? '');
    const requestKey = this.retries.requestKey(name, 'trace', agent, trace.trace_id);

    return submitAs(caller, {
      requestKey,
      eventsOf: proposal,
      isUrgent: await wouldHaltBy(caller, agent, trace, verdict, proposal),
      run(batch, earlier) {
        if (earlier) {
          const { content, erased } = requireEvent(earlier, 'TraceSubmitted');
          if (erased || isSameUnredacted(content.trace, document, batch.redactor())) return earlier;
          throw new Refusal('CONFLICT', 'trace.trace_id: was used for another trace');
        }
        const story = proposal === undefined ? [] : batch.eventsOf(proposal);
        const submitted = findEvent(story, 'ProposalSubmitted')?.data;
        if (args.proposal !== undefined && (submitted?.agent !== agent || submitted.drill)) {
          throw new Refusal('NOT_FOUND', `${agent} has no proposal ${JSON.stringify(args.proposal)}.`);
        }
        if (batch.state.cards.get(agent)?.position !== latestCard) return undefined;
        if (isSought && findEvent(story, 'ProposalTraced')) return undefined;
        const input = traceInput(
          agent,
          document,
          verdict,
          hasRun ? checkAgainstGate(trace, story, batch.redactor()) : undefined,
        );
        return batch.record(actor, withRequestKey(input, requestKey));
      },
    });
  }
}

/** Whether the trace is to go before the queue. */
async function wouldHaltBy(
  caller: Caller,
  agent: string,
  trace: Trace,
  { violations }: CardVerdict,
  proposal: number | undefined,
): Promise<boolean> {
  const { ledger } = caller.workspace;
  const halts = ({ severity }: Pick<Violation, 'severity'>): boolean => wouldHalt(caller, agent, severity);
  if (ledger.unsettledState.principals.get(agent)?.mode === 'SHADOW') return false;
  if (violations.some(halts)) return true;
  if (trace.action.type !== 'execute' || !(halts({ severity: 'HIGH' }) || halts({ severity: 'CRITICAL' })))
    return false;
  const [story = []] = (
    await ledger.history.eventsOf(proposal === undefined ? [] : [proposal], ledger.size)
  ).values();
  const gate = checkAgainstGate(trace, story, ledger.redactor());
  return 'kind' in gate && halts(gate);
}
