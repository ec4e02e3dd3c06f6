import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { authorize } from '@docket/kernel';
import { toPosition } from '../api/paging';
import { currentPrincipal, type Caller } from '../core/caller';
import { storyAfter } from '../core/first-result';
import { checkSameInput, Retries, submitAs, withRequestKey } from '../core/retries';
import { sightOf } from '../proposals/sight';

type StepType = 'JudgmentGiven' | 'ProposalReviewed' | 'ProposalWithdrawn' | 'ProposalLabelled';

export interface Step {
  payload(proposal: number, story: LedgerEvent[]): Payload<StepType>;
  /** The kernel keeps no history, so the story often has a clearer reason to refuse. */
  check?(story: LedgerEvent[], time: string): void;
}

/** Anything said about a proposal in a tier. Gives its story up to that step. */
export class StepProposal extends Command<LedgerEvent[]> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly step: Step,
  ) {
    super();
  }
}

export function noSuchProposal(id: string): Refusal {
  return new Refusal(
    'NOT_FOUND',
    `There is no proposal ${JSON.stringify(id)} that was made by you or put to you.`,
  );
}

@CommandHandler(StepProposal)
export class StepProposalHandler implements ICommandHandler<StepProposal> {
  constructor(private readonly retries: Retries) {}

  execute({ caller, id, step }: StepProposal): Promise<LedgerEvent[]> {
    const proposal = toPosition(id);
    if (proposal === undefined) throw noSuchProposal(id);
    const requestKey = this.retries.headerKey(caller);
    const actor = caller.principal.id;
    return submitAs(caller, {
      requestKey,
      eventsOf: proposal,
      run(batch, earlier) {
        const story = batch.eventsOf(proposal);
        if (!sightOf(story, { ...caller, principal: currentPrincipal(batch.state, caller) }))
          throw noSuchProposal(id);
        const payload = step.payload(proposal, story);
        authorize(batch.state, actor, payload.type);
        if (earlier) return storyAfter(story, checkSameInput(batch, earlier, payload));
        step.check?.(story, batch.time);
        batch.record(actor, withRequestKey(payload, requestKey));
        return batch.eventsOf(proposal);
      },
    });
  }
}
