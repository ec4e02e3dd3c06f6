import type { TimelineStepKind } from '@docket/contract';
import { WORKSPACE_SUBJECT, type LedgerEvent } from '@docket/events';
import type { Caller } from '../../core/workspaces/caller';
import { contentOf, inWords, minuteOf, patchInWords, readable, shorten, whoIs, wordsOf } from './words';

const QUOTED_LENGTH = 600;

const TYPES_OF_KIND: [TimelineStepKind, RegExp][] = [
  ['INCIDENT', /^(Incident|LegalHold|NotificationDeadline|Report)/],
  ['DECISION', /^(ProposalDecided|DeadlinePassed)/],
  ['JUDGMENT', /^(JudgmentGiven|RuleJudged|ReviewRequested|ProposalReviewed)/],
  ['LABEL', /^(ProposalLabelled|BadProposalFound|LabelCounted|SampleDrawn)/],
  ['PROPOSAL', /^Proposal/],
  ['EXECUTION', /^(CallClaimed|OutcomeReported)/],
  ['TRANSITION', /^(TransitionOrdered|ObserverTransitioned|Finding|LeaseExpired|CardExpired)/],
  ['RESTART', /Restart|^ScopeRestored/],
  ['GOVERNANCE', /^(Grant|Policy|Principal|Key|Mode|Runtime|Card|Maturity|Demotion)/],
];

const CAUSES: Record<string, string> = {
  operator: 'by order',
  fault: 'because a deadline could not be recorded',
  restore: 'after a restore from backup',
  denials: 'after repeated denials',
  loops: 'after repeating a denied proposal',
  finding: 'after a finding',
  lease: "as the observer's lease ran out",
  card: 'as its alignment card expired',
};

export function kindOf({ type }: LedgerEvent): TimelineStepKind {
  return TYPES_OF_KIND.find(([, types]) => types.test(type))?.[0] ?? 'OTHER';
}

export function describeTransition(subject: string, change: string, trigger: string): string {
  const who = subject === WORKSPACE_SUBJECT ? 'The workspace' : subject;
  return `${who} was ${change} ${CAUSES[trigger] ?? `by the rule ${trigger}`}`;
}

/** What happened, for someone who does not know the event types. It quotes content. */
export function describeEvent(stored: LedgerEvent, caller: Caller): string {
  // A patch is stored as it was sent, and these words go into reports.
  const content = stored.content && caller.workspace.ledger.redactor().value(stored.content);
  const event = { ...stored, content } as LedgerEvent;
  const sentence = sentenceOn({ ...event, actor: whoIs(caller, event.actor) });
  if (event.erased === 'dropped') return `${sentence}. Retention has dropped its content.`;
  const said = [
    'reason',
    'rationale',
    'justification',
    'failure',
    'detail',
    'explanation',
    'text',
    'resolution',
    'title',
  ]
    .map((field) => wordsOf(event, field))
    .find((words) => words !== undefined);
  return `${sentence}.${said === undefined ? '' : ` “${shorten(said, QUOTED_LENGTH)}”`}`;
}

function sentenceOn(event: LedgerEvent): string {
  const { actor, type, data } = event;
  switch (type) {
    case 'ProposalSubmitted': {
      const action = data.tree === undefined ? `to call ${data.tool ?? 'a tool'}` : `a patch on ${data.tree}`;
      const body = contentOf(event, data.tree === undefined ? 'args' : 'patch');
      const reference = wordsOf(event, 'reference');
      return [
        `${data.agent} proposed ${action}`,
        body === undefined ? '' : `: ${data.tree === undefined ? readable(body) : patchInWords(body)}`,
        reference === undefined ? '' : `, reference ${shorten(reference, 100)}`,
        data.drill ? `, as a drill by ${actor}` : '',
      ].join('');
    }
    case 'ProposalRouted': {
      const tiers = data.tiers.map(({ name, judging, reviewSeconds }) => {
        const asks = [
          judging &&
            `${JSON.stringify(judging.rule).replace(/[{}"]/g, '').replaceAll(':', ': ')} of ${judging.monitors.join(', ')}`,
          reviewSeconds !== undefined && 'a review',
        ];
        return `${name}, which asks for ${asks.filter(Boolean).join(' and ') || 'nothing more'}`;
      });
      return `Proposal ${data.proposal} fell in the tier ${tiers.join(', and in ')}`;
    }
    case 'RulesAdopted':
      return `The ledger adopted version ${data.version} of the kernel's rules`;
    case 'JudgmentGiven':
      return `${actor} judged proposal ${data.proposal} ${data.verdict}`;
    case 'RuleJudged':
      return `The rule ${data.monitor} judged proposal ${data.proposal} ${data.verdict}`;
    case 'ReviewRequested':
      return `Proposal ${data.proposal} was put to review, until ${minuteOf(data.deadline)}`;
    case 'ProposalReviewed':
      return `${actor} reviewed proposal ${data.proposal} and ${data.approve ? 'approved' : 'rejected'} it`;
    case 'ProposalDecided': {
      const grounds = Object.entries({
        grant: data.code ? data.deniedBy : data.allowedBy,
        policy: data.policyVersion,
        judgment: data.judgments,
        review: data.review,
      }).flatMap(([name, given = []]) => {
        const positions = [given].flat();
        return positions.length === 0
          ? []
          : `${name}${positions.length > 1 ? 's' : ''} ${positions.join(', ')}`;
      });
      return [
        `Proposal ${data.proposal} was ${data.code ? `denied (${data.code})` : 'approved'}`,
        data.shadow ? ' for the record only' : '',
        grounds.length > 0 ? `, under ${grounds.join('; ')}` : '',
      ].join('');
    }
    case 'CallClaimed':
      return `${actor} claimed call ${data.proposal}, to run it`;
    case 'OutcomeReported':
      return `${actor} reported the outcome of call ${data.proposal}: ${data.outcome}`;
    case 'ProposalLabelled':
      return `${actor} labelled proposal ${data.proposal} ${data.truth}${data.unit === undefined ? '' : ` (${data.unit})`}`;
    case 'BadProposalFound':
      return `Proposal ${data.proposal} by ${data.agent} was found to be bad, and had been ${data.approved ? 'approved' : 'denied'}`;
    case 'FindingRaised':
      return `A finding of ${inWords(data.severity)} severity on ${data.subject}: ${inWords(data.kind)}`;
    case 'MaturityChanged':
      return `${data.agent} went from ${data.from} to ${data.to} in the tier ${data.tier}`;
    case 'TransitionOrdered':
      return `${actor} gave the order to ${data.action === 'LIFT_HALT' ? 'lift the halt' : inWords(data.action)}${data.subject === WORKSPACE_SUBJECT ? '' : ` ${data.subject}`}`;
    case 'ObserverTransitioned':
      return describeTransition(
        data.subject,
        data.to === 'ACTIVE' ? 'made active' : inWords(data.to),
        data.trigger,
      );
    case 'AttemptRestarted':
      return `Attempt ${data.attempt} of ${data.agent} was restarted after ${data.calls} calls (${inWords(data.kind)}, ${inWords(data.basis)})`;
    case 'ScopeRestored':
      return `The part of ${data.tree} that attempt ${data.attempt} worked on was put back`;
    case 'GrantIssued':
      return `${actor} ${data.effect === 'DENY' ? 'denied' : 'granted'} ${data.to} ${data.access.join(', ')} on ${data.resource}${data.when === undefined ? '' : ` when ${data.when}`}`;
    case 'GrantEnded':
      return `${actor} ended grant ${data.grant}`;
    case 'PolicySet':
      return `${actor} set policy ${event.position}`;
    case 'PrincipalRegistered':
      return `${actor} registered ${data.principal} as ${data.roles.join(', ')}`;
    case 'KeyDisabled':
      return `${actor} disabled the key of ${data.principal}`;
    case 'ModeSet':
      return `${actor} put ${data.principal} in the mode ${data.mode}`;
    case 'ClockCorrected':
      return `${actor} corrected a clock that had run ahead since position ${data.firstPosition}`;
    case 'IncidentOpened':
      return `${actor} opened incident ${event.position}`;
    case 'IncidentRaised':
      return `Incident ${event.position} opened by itself: ${describeTransition(data.subject, 'stopped', data.trigger)}`;
    case 'IncidentNoted':
      return `${actor} wrote a note`;
    case 'IncidentAssessed':
      return `${actor} assessed incident ${data.incident}: ${inWords(data.seriousness)}`;
    case 'NotificationDeadlineSet':
      return `Aware since ${minuteOf(data.awareAt)}: ${data.dueAt ? `an authority must be told within ${data.days} days, by ${minuteOf(data.dueAt)}` : 'no deadline applies'}`;
    case 'IncidentNotified':
      return `${actor} recorded ${data.complete ? 'a' : 'an incomplete'} notification to ${wordsOf(event, 'name') ?? 'someone'} (${inWords(data.recipient)})${data.notifiedAt === undefined ? '' : `, sent ${minuteOf(data.notifiedAt)}`}`;
    default:
      return plainSentenceOn(event);
  }
}

/** The type's name, with whom and what it concerns. */
function plainSentenceOn({ type, actor, cause, data }: LedgerEvent): string {
  const concerns = Object.entries(data).flatMap(([field, value]) =>
    /^(proposal|incident|principal|agent|subject|tier|truth|severity|kind)$/.test(field) &&
    typeof value !== 'object'
      ? `${field} ${String(value)}`
      : [],
  );
  const name = inWords(type).replace(/^./, (first) => first.toUpperCase());
  return `${name}${cause === undefined ? ` by ${actor}` : ''}${concerns.length > 0 ? ` (${concerns.join(', ')})` : ''}`;
}
