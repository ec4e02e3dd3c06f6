import { findEvent, Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import type { Json } from '@docket/json';
import {
  checkMaySubmitTrace,
  isSameUnredacted,
  refuseFutureTime,
  refuseUnfitValue,
  requireCardedAgent,
} from '@docket/kernel';
import { toPosition } from '../../core/reading/paging';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { requestKeyFor, submitAs, withRequestKey } from '../../core/writing/retries';
import { checkAgainstCard, type CardVerdict } from './aap/card-checks';
import { cardInForce } from './aap/card-history';
import { checkAgainstGate } from './aap/gate-check';
import { findCall } from './aap/nearby-calls';
import { readTrace, type Trace, type Violation } from './aap/trace';
import { traceInput } from './aap/trace-input';
import { wouldHalt } from './observe';

/** Each further try means that another trace took the call, or that the card was changed. */
const MAX_TRIES = 100;

export interface TraceArgs {
  trace: unknown;
  agent?: string;
  proposal?: string;
}

export async function submitTrace(caller: Caller, args: TraceArgs): Promise<LedgerEvent<'TraceSubmitted'>> {
  refuseUnfitValue('trace', args.trace, caller.workspace.limits.jsonDepth);
  const trace = readTrace(args.trace);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const events = await verifyAndRecord(caller, args, trace);
    if (events) return requireEvent(events, 'TraceSubmitted');
  }
  throw new Refusal(
    'UNAVAILABLE',
    'Too many traces compete for the same calls. Retry, and name the proposal.',
  );
}

/** Verifies outside the sequencer, and gives nothing if what it relied on has changed by its turn. */
async function verifyAndRecord(
  caller: Caller,
  args: TraceArgs,
  trace: Trace,
): Promise<LedgerEvent[] | undefined> {
  const { ledger } = caller.workspace;
  const actor = caller.principal.id;
  const { agent = actor } = args;
  const document = args.trace as Json;
  const latestCard = await ledger.read((state, time) => {
    checkMaySubmitTrace(state, currentPrincipal(state, caller).id, agent);
    refuseFutureTime('trace.timestamp', trace.timestamp, ledger.calendar.dateOf(time));
    return requireCardedAgent(state, agent).position;
  });
  const card = await cardInForce(ledger, latestCard, trace);
  const verdict = checkAgainstCard(trace, card, caller.workspace.limits.expressionSteps);
  const hasRun = trace.action.type === 'execute';
  const isSought = hasRun && args.proposal === undefined;
  const proposal = isSought
    ? await findCall(caller.workspace.views, caller, agent, trace)
    : toPosition(args.proposal ?? '');
  const requestKey = requestKeyFor(caller.workspace, 'trace', agent, trace.trace_id);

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
      const proposalEvents = proposal === undefined ? [] : batch.eventsOf(proposal);
      const submitted = findEvent(proposalEvents, 'ProposalSubmitted')?.data;
      if (args.proposal !== undefined && (submitted?.agent !== agent || submitted.drill)) {
        throw new Refusal('NOT_FOUND', `${agent} has no proposal ${JSON.stringify(args.proposal)}.`);
      }
      if (batch.state.cards.get(agent)?.position !== latestCard) return undefined;
      if (isSought && findEvent(proposalEvents, 'ProposalTraced')) return undefined;
      const input = traceInput(
        agent,
        document,
        verdict,
        hasRun ? checkAgainstGate(trace, proposalEvents, batch.redactor()) : undefined,
      );
      return batch.record(actor, withRequestKey(input, requestKey));
    },
  });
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
  const [proposalEvents = []] = (
    await ledger.history.eventsOf(proposal === undefined ? [] : [proposal], ledger.size)
  ).values();
  const gate = checkAgainstGate(trace, proposalEvents, ledger.redactor());
  return 'kind' in gate && halts(gate);
}
