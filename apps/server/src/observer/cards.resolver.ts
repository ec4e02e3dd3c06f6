import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { AlignmentCard, VerifiedTrace } from '@docket/client';
import { Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import { cardRulesOf, cardSetting, narrowedTools } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { readsAll } from '../visibility/readers';
import { checkCardLimits } from './card-limits';
import { loadEvent, loadFindings, type FindingView } from './finding-view';
import { SubmitTrace, type TraceArgs } from './submit-trace';

interface CardArgs {
  agent: string;
  reason: string;
}

interface TraceView extends Omit<VerifiedTrace, 'findings'> {
  findings: () => Promise<FindingView[]>;
}

@Resolver()
export class CardsResolver extends FeatureResolver {
  @Query()
  async card(
    @CurrentCaller() caller: Caller,
    @Args() { agent, at }: { agent: string } & AtArgs,
  ): Promise<AlignmentCard | undefined> {
    if (agent !== caller.principal.id && !readsAll(caller.principal, 'cards')) {
      throw new Refusal('FORBIDDEN', 'An agent sees only its own card.');
    }
    const entry = await this.read(caller, at, ({ state }) => state.cards.get(agent));
    return entry?.terms && cardView([await loadEvent(caller, entry.position)]);
  }

  @Mutation()
  async setCard(
    @CurrentCaller() caller: Caller,
    @Args() { agent, card, reason }: CardArgs & { card: unknown },
  ): Promise<AlignmentCard> {
    checkCardLimits(card, this.settings.limits);
    return cardView(await this.record(caller, cardSetting(agent, card, reason)));
  }

  @Mutation()
  async removeCard(
    @CurrentCaller() caller: Caller,
    @Args() { agent, reason }: CardArgs,
  ): Promise<AlignmentCard> {
    const events = await this.record(caller, { type: 'CardRemoved', data: { agent }, content: { reason } });
    return cardView([await loadEvent(caller, requireEvent(events, 'CardSuperseded').data.previous)]);
  }

  @Mutation()
  async submitTrace(@CurrentCaller() caller: Caller, @Args() args: TraceArgs): Promise<TraceView> {
    const submitted = await this.commands.execute(new SubmitTrace(caller, withoutNulls(args)));
    const { position, data, content } = submitted;
    return {
      position,
      agent: data.agent,
      card: data.card,
      proposal: data.approval?.toString(),
      verified: data.violations.length === 0,
      warnings: content.warnings,
      findings: () => loadFindings(submitted, data.violations.length, caller, this.settings.limits),
    };
  }
}

function cardView(events: LedgerEvent[]): AlignmentCard {
  const set = requireEvent(events, 'CardSet');
  const { position, time, actor, data, content } = set;
  // An earlier release may have recorded wider lists than the gate now holds to.
  const tools = narrowedTools(data, cardRulesOf(set)?.triggers ?? []);
  return {
    ...data,
    ...tools,
    position,
    setAt: time,
    setBy: actor,
    document: content.card,
  };
}
