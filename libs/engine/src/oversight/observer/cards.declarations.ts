import type { AlignmentCard, VerifiedTrace } from '@docket/contract';
import { Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import { cardSetting, narrowedTools } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { readState } from '../../core/reading/read-state';
import { readsAll } from '../../core/visibility/readers';
import { record } from '../../core/writing/record-input';
import { checkCardLimits } from './card-limits';
import { loadEvent, loadFindings, type FindingView } from './finding-view';
import { submitTrace } from './submit-trace';

interface TraceView extends Omit<VerifiedTrace, 'findings'> {
  findings: () => Promise<FindingView[]>;
}

export const CardQuery = query('card', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER', 'AGENT'],
  async run(caller, { agent, at }): Promise<AlignmentCard | undefined> {
    if (agent !== caller.principal.id && !readsAll(caller.principal, 'cards')) {
      throw new Refusal('FORBIDDEN', 'An agent sees only its own card.');
    }
    const entry = await readState(caller, at, ({ state }) => state.cards.get(agent));
    return entry?.terms && cardView([await loadEvent(caller, entry.position)]);
  },
});

export const SetCardCommand = command('setCard', {
  records: 'CardSet',
  async run(caller, { agent, card, reason, expectedCard, expectedVersion }): Promise<AlignmentCard> {
    checkCardLimits(card, caller.workspace.limits);
    const setting = cardSetting(agent, card, reason);
    setting.data.expectedCard = expectedCard ?? undefined;
    return cardView(await record(caller, setting, expectedVersion));
  },
});

export const RemoveCardCommand = command('removeCard', {
  records: 'CardRemoved',
  async run(caller, { agent, reason, expectedCard, expectedVersion }): Promise<AlignmentCard> {
    const data = { agent, expectedCard: expectedCard ?? undefined };
    const events = await record(caller, { type: 'CardRemoved', data, content: { reason } }, expectedVersion);
    return cardView([await loadEvent(caller, requireEvent(events, 'CardSuperseded').data.previous)]);
  },
});

export const SubmitTraceCommand = command('submitTrace', {
  records: 'TraceSubmitted',
  async run(caller, args): Promise<TraceView> {
    const submitted = await submitTrace(caller, withoutNulls(args));
    const { position, data, content } = submitted;
    return {
      position,
      agent: data.agent,
      card: data.card,
      proposal: data.approval?.toString(),
      verified: data.violations.length === 0,
      warnings: content.warnings,
      findings: () => loadFindings(submitted, data.violations.length, caller),
    };
  },
});

function cardView(events: LedgerEvent[]): AlignmentCard {
  const { position, time, actor, data, content } = requireEvent(events, 'CardSet');
  // An earlier release may have recorded wider lists than the gate now holds to.
  const tools = narrowedTools(data, []);
  return {
    ...data,
    ...tools,
    position,
    setAt: time,
    setBy: actor,
    document: content.card,
  };
}
