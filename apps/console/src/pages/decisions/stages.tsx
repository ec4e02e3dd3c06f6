import {
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CircleX,
  Clock,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { fieldOf, listIn, textIn } from '../../domain/event-fields';
import { GrantLine } from '../../domain/grant';
import { Judgments } from '../../domain/judgments';
import { DENIALS } from '../../domain/proposal';
import { Who } from '../../domain/who';
import { clip, Time, type Tone } from '../../ui';
import { stageStates, type StageName, type StageState } from './stage-states';
import { eventOf, type ProposalDetails, type Reason } from './details-query';

const TITLES: Record<StageName, string> = {
  standing: 'No halt or suspension',
  form: 'A well-formed request',
  grants: 'Permission',
  rules: "The tree's rules",
  monitors: 'Monitors',
  review: 'Review',
  commit: 'Last check',
};

const LOOKS: Record<StageState, [LucideIcon, Tone, string]> = {
  passed: [CircleCheck, 'good', 'Passed'],
  failed: [CircleX, 'bad', 'Stopped here'],
  waiting: [Clock, 'warn', 'Waiting'],
  unneeded: [CircleMinus, 'neutral', 'Not needed'],
  unreached: [CircleDashed, 'neutral', 'Not reached'],
  skipped: [Clock, 'warn', 'Would have waited here, outside shadow mode'],
  unknown: [CircleHelp, 'neutral', 'Overtaken by the last check'],
};

export function Stages({ proposal }: { proposal: ProposalDetails }): ReactNode {
  // A monitor is shown only its own events, from which the stages cannot be told.
  if (!eventOf(proposal, 'ProposalSubmitted')) return <Judgments judgments={proposal.judgments} />;
  const routed = eventOf(proposal, 'ProposalRouted');
  const demands = listIn(routed?.data, 'tiers');
  // An agent is not told what its tiers ask, only whom they have asked so far.
  const areDemandsHidden = routed?.hiddenFields.includes('tiers') ?? false;
  const wasPutToReview = eventOf(proposal, 'ReviewRequested') !== undefined;
  const states = stageStates({
    status: proposal.status,
    deniedAt: proposal.reasons[0]?.stage,
    isPatch: proposal.tree !== null,
    wasRouted: routed !== undefined,
    needsMonitors: areDemandsHidden
      ? proposal.reasons[0]?.stage === 'MONITORS' ||
        proposal.judgments.length + listIn(routed?.data, 'invited').length > 0
      : demands.some((demand) => fieldOf(demand, 'judging')),
    needsReview:
      wasPutToReview ||
      ((proposal.status !== 'APPROVED' || proposal.wouldWait) &&
        (areDemandsHidden || demands.some((demand) => fieldOf(demand, 'reviewSeconds')))),
    wasPutToReview,
    wasReviewed: proposal.review !== null,
    wouldWait: proposal.wouldWait ?? false,
  });
  return (
    <ol className="stages">
      {states
        .filter(([name]) => name !== 'rules' || proposal.tree !== null)
        .map(([name, state]) => {
          const [Icon, tone, said] = LOOKS[state];
          return (
            <li key={name} data-tone={tone}>
              <Icon size={18} aria-hidden />
              <div>
                <div className="row">
                  <h3>{TITLES[name]}</h3>
                  <span className="muted small">
                    {said}
                    {state === 'failed' && proposal.code && `: ${DENIALS[proposal.code].toLowerCase()}`}
                  </span>
                </div>
                {state !== 'unneeded' && state !== 'unreached' && (
                  <Detail proposal={proposal} name={name} state={state} demands={demands} />
                )}
                {state === 'failed' &&
                  proposal.reasons.map((reason, index) => (
                    <ReasonFacts key={index} reason={reason} proposal={proposal} />
                  ))}
                {state === 'waiting' && proposal.deadline && (
                  <p className="muted">
                    Denied unless this is done by <Time value={proposal.deadline} />.
                  </p>
                )}
              </div>
            </li>
          );
        })}
    </ol>
  );
}

/** Grants and cards are shown in full, so they need no name here. */
const RULE_KINDS: Partial<Record<Reason['stage'], string>> = {
  SCHEMAS: 'The required shape (schema) of',
  INVARIANTS: 'The rule that must always hold (invariant)',
  TIERS: 'The risk tier',
  MONITORS: 'The risk tier',
};

function ReasonFacts({
  reason: { stage, rule, path },
  proposal: { tree, code },
}: {
  reason: Reason;
  proposal: ProposalDetails;
}): ReactNode {
  const kind = stage === 'MONITORS' && code === 'ERROR' ? 'The rule monitor' : RULE_KINDS[stage];
  return (
    <>
      {kind && rule !== null && (
        <p>
          {kind} {rule === '' ? 'the whole tree' : <code>{clip(rule)}</code>}
        </p>
      )}
      {path !== null && (
        <p>
          At <code>{clip(`tree:${tree}${path}`, 200)}</code>
        </p>
      )}
    </>
  );
}

function Detail({
  proposal,
  name,
  state,
  demands,
}: {
  proposal: ProposalDetails;
  name: StageName;
  state: StageState;
  demands: unknown[];
}): ReactNode {
  const { judgments, review } = proposal;
  switch (name) {
    case 'grants': {
      const grants = [...proposal.deniedBy, ...proposal.allowedBy];
      if (proposal.card !== null)
        return (
          <p>
            The alignment card of <Who id={proposal.agent} />, which lists what it may do,{' '}
            {proposal.code === 'ERROR'
              ? 'could not be checked on this call, so it is denied'
              : 'rules it out'}
            .
          </p>
        );
      if (grants.length === 0 && proposal.code === 'FORBIDDEN' && state === 'failed')
        return <p>No grant allows it, and nothing is allowed by default.</p>;
      return grants.map((grant) => <GrantLine key={grant.id} grant={grant} />);
    }
    case 'rules':
      return (
        state !== 'failed' && (
          <p className="muted">It applies, and meets every rule on the tree's shape and values.</p>
        )
      );
    case 'monitors': {
      const judged = demands.filter((demand) => fieldOf(demand, 'judging'));
      const asked = new Set(
        [
          ...judged.flatMap((demand) => listIn(fieldOf(demand, 'judging'), 'monitors')),
          ...listIn(eventOf(proposal, 'ProposalRouted')?.data, 'invited'),
        ].map(String),
      );
      return (
        <>
          {judged.map((demand, index) => (
            <p key={index} className="muted">
              The risk tier {textIn(demand, 'name')} needs{' '}
              {ruleInWords(fieldOf(fieldOf(demand, 'judging'), 'rule'))}.
            </p>
          ))}
          <Judgments
            judgments={judgments}
            silent={
              state === 'skipped'
                ? []
                : [...asked].filter((id) => !judgments.some(({ monitor }) => monitor === id))
            }
          />
        </>
      );
    }
    case 'review':
      return (
        review && (
          <p>
            {review.approved ? 'Approved' : 'Rejected'} by{' '}
            <Who id={review.reviewer} name={eventOf(proposal, 'ProposalReviewed')?.actorName} /> on{' '}
            <Time value={review.time} />
          </p>
        )
      );
    case 'commit':
      return (
        <p className="muted">It passed the first checks when it was made, but no longer did after waiting.</p>
      );
    default:
      return null;
  }
}

function ruleInWords(rule: unknown): string {
  const [atLeast, sources] = [fieldOf(rule, 'atLeast'), fieldOf(rule, 'sources')];
  if (typeof atLeast === 'number') return `the approval of at least ${atLeast} of its monitors`;
  if (typeof sources === 'number') return `approvals that rest on ${sources} different sources`;
  return rule === 'all'
    ? 'the approval of all its monitors'
    : 'approvals from outside each set of monitors that are fooled together';
}
