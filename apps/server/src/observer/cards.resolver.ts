import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { AlignmentCard, VerifiedTrace } from '@docket/client';
import { Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import { cardSetting, narrowedTools } from '@docket/kernel';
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
  expectedCard?: number | null;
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
    @Args() { agent, card, reason, expectedCard }: CardArgs & { card: unknown },
  ): Promise<AlignmentCard> {
    checkCardLimits(card, this.settings.limits);
    const setting = cardSetting(agent, card, reason);
    setting.data.expectedCard = expectedCard ?? undefined;
    return cardView(await this.record(caller, setting));
  }

  @Mutation()
  async removeCard(
    @CurrentCaller() caller: Caller,
    @Args() { agent, reason, expectedCard }: CardArgs,
  ): Promise<AlignmentCard> {
    const data = { agent, expectedCard: expectedCard ?? undefined };
    const events = await this.record(caller, { type: 'CardRemoved', data, content: { reason } });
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
