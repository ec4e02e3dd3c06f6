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
import { Approvals, UsersAnswer } from '../../domain/approvals';
import { fieldOf, textIn } from '../../domain/event-fields';
import { GrantLine } from '../../domain/grant';
import { Judgments } from '../../domain/judgments';
import { denialOf } from '../../domain/proposal';
import { Reasons } from '../../domain/reasons';
import { Who } from '../../domain/who';
import { Time, type Tone } from '../../ui';
import { eventOf, type ProposalDetails } from './details-query';
import { Shares } from './effects';
import { demandsOn, monitorsAsked, progressOf } from './progress';
import { stageStates, type StageName, type StageState } from './stage-states';

const TITLES: Record<StageName, string> = {
  standing: 'No halt or suspension',
  form: 'A well-formed request',
  session: 'One person per session',
  freeze: 'The tree is not frozen',
  grants: 'Permission',
  rules: "The tree's rules",
  budgets: 'Budgets',
  tiers: 'Finding its risk tiers',
  monitors: 'Monitors',
  review: 'Review',
  confirmation: "The user's confirmation",
  commit: 'Last check',
};

const LOOKS: Record<StageState, [LucideIcon, Tone, string]> = {
  passed: [CircleCheck, 'good', 'Passed'],
  failed: [CircleX, 'bad', 'Stopped here'],
  waiting: [Clock, 'warn', 'Waiting'],
  unneeded: [CircleMinus, 'neutral', 'Not needed'],
  unreached: [CircleDashed, 'neutral', 'Not reached'],
  skipped: [Clock, 'warn', 'Would have waited here, outside shadow mode'],
  delegated: [CircleHelp, 'warn', 'Not confirmed'],
  unknown: [CircleHelp, 'neutral', 'Not finished when it was denied'],
};

export function Stages({ proposal }: { proposal: ProposalDetails }): ReactNode {
  // A monitor is shown only its own events, from which the stages cannot be told.
  if (!eventOf(proposal, 'ProposalSubmitted')) return <Judgments judgments={proposal.judgments} />;
  const ruleMonitors = proposal.judgments.flatMap(({ builtIn, monitor }) => (builtIn ? monitor : []));
  const states = stageStates(progressOf(proposal));
  // With two waits, the deadline is the earlier one's.
  const hasOneWait = states.filter(([, state]) => state === 'waiting').length === 1;
  return (
    <ol className="stages">
      {states.map(([name, state]) => {
        const [Icon, tone, said] = LOOKS[state];
        return (
          <li key={name} data-tone={tone}>
            <Icon size={18} aria-hidden />
            <div>
              <div className="row">
                <h3>{TITLES[name]}</h3>
                <span className="muted small">
                  {said}
                  {state === 'failed' && `: ${denialOf(proposal)?.toLowerCase()}`}
                </span>
              </div>
              {state === 'failed' && (
                <Reasons denied={proposal} tree={proposal.tree} ruleMonitors={ruleMonitors} />
              )}
              {state !== 'unneeded' && state !== 'unreached' && (
                <Detail proposal={proposal} name={name} state={state} />
              )}
              {state === 'waiting' && hasOneWait && proposal.deadline && (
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

function Detail({
  proposal,
  name,
  state,
}: {
  proposal: ProposalDetails;
  name: StageName;
  state: StageState;
}): ReactNode {
  const { judgments } = proposal;
  switch (name) {
    case 'grants': {
      const grants = state === 'failed' ? proposal.deniedBy : proposal.allowedBy;
      if (proposal.card !== null && state === 'failed')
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
    case 'budgets':
      return <Shares proposal={proposal} />;
    case 'monitors': {
      const judged = demandsOn(proposal).filter((demand) => fieldOf(demand, 'judging'));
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
                : monitorsAsked(proposal).filter((id) => !judgments.some(({ monitor }) => monitor === id))
            }
          />
        </>
      );
    }
    case 'review':
      return (
        (proposal.reviewProgress !== null || proposal.reviews.length > 0) && <Approvals proposal={proposal} />
      );
    case 'confirmation':
      return <UsersAnswer proposal={proposal} />;
    case 'commit':
      return (
        <>
          <p className="muted">
            It passed the first checks when it was made, but no longer did after waiting.
          </p>
          {proposal.deniedBy.map((grant) => (
            <GrantLine key={grant.id} grant={grant} />
          ))}
        </>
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
