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
import { clip, Prose, Time, type Tone } from '../../ui';
import { stageStates, type StageName, type StageState } from './stage-states';
import { eventOf, type Story } from './story-query';

const TITLES: Record<StageName, string> = {
  standing: 'Standing',
  form: 'Form',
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
  unknown: [CircleHelp, 'neutral', 'Overtaken by the last check'],
};

export function Stages({ story }: { story: Story }): ReactNode {
  // A monitor is shown only its own events, from which the stages cannot be told.
  if (!eventOf(story, 'ProposalSubmitted')) return <Judgments judgments={story.judgments} />;
  const routed = eventOf(story, 'ProposalRouted');
  const demands = listIn(routed?.data, 'tiers');
  // An agent is not told what its tiers ask, only whom they have asked so far.
  const areDemandsHidden = routed?.hiddenFields.includes('tiers') ?? false;
  const wasPutToReview = eventOf(story, 'ReviewRequested') !== undefined;
  const states = stageStates({
    status: story.status,
    code: story.code,
    isPatch: story.tree !== null,
    names:
      (story.schema ?? story.invariant) !== null
        ? 'rule'
        : story.deniedBy.length > 0 || story.card !== null
          ? 'grant'
          : undefined,
    wasRouted: routed !== undefined,
    needsMonitors: areDemandsHidden
      ? story.code === 'MONITORS' || story.judgments.length + listIn(routed?.data, 'invited').length > 0
      : demands.some((demand) => fieldOf(demand, 'judging')),
    needsReview:
      wasPutToReview ||
      (story.status !== 'APPROVED' &&
        (areDemandsHidden || demands.some((demand) => fieldOf(demand, 'reviewSeconds')))),
    wasPutToReview,
    wasReviewed: story.review !== null,
  });
  return (
    <ol className="stages">
      {states
        .filter(([name]) => name !== 'rules' || story.tree !== null)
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
                    {state === 'failed' && story.code && `: ${DENIALS[story.code].toLowerCase()}`}
                  </span>
                </div>
                {state !== 'unneeded' && state !== 'unreached' && (
                  <Detail story={story} name={name} state={state} demands={demands} />
                )}
                {state === 'waiting' && story.deadline && (
                  <p className="muted">
                    Denied unless this is done by <Time value={story.deadline} />.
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
  story,
  name,
  state,
  demands,
}: {
  story: Story;
  name: StageName;
  state: StageState;
  demands: unknown[];
}): ReactNode {
  const { judgments, review, schema, invariant } = story;
  switch (name) {
    case 'grants': {
      const grants = [...story.deniedBy, ...story.allowedBy];
      if (story.card !== null)
        return (
          <p>
            The alignment card of <Who id={story.agent} />{' '}
            {story.code === 'ERROR' ? 'could not be checked on this call, so it is denied' : 'rules it out'}.
          </p>
        );
      if (grants.length === 0 && story.code === 'FORBIDDEN' && state === 'failed')
        return <p>No grant allows it, and nothing is allowed by default.</p>;
      return grants.map((grant) => <GrantLine key={grant.id} grant={grant} />);
    }
    case 'rules':
      if (state !== 'failed')
        return <p className="muted">It applies, and meets every schema and invariant.</p>;
      return (
        (schema ?? invariant) !== null && (
          <p>
            The {schema === null ? 'invariant' : 'schema for'} <code>{clip(schema ?? invariant ?? '')}</code>
          </p>
        )
      );
    case 'monitors': {
      const judged = demands.filter((demand) => fieldOf(demand, 'judging'));
      const asked = new Set(
        [
          ...judged.flatMap((demand) => listIn(fieldOf(demand, 'judging'), 'monitors')),
          ...listIn(eventOf(story, 'ProposalRouted')?.data, 'invited'),
        ].map(String),
      );
      return (
        <>
          {judged.map((demand, index) => (
            <p key={index} className="muted">
              The tier {textIn(demand, 'name')} needs{' '}
              {ruleInWords(fieldOf(fieldOf(demand, 'judging'), 'rule'))}.
            </p>
          ))}
          <Judgments
            judgments={judgments}
            silent={[...asked].filter((id) => !judgments.some(({ monitor }) => monitor === id))}
          />
        </>
      );
    }
    case 'review':
      return (
        review && (
          <p>
            {review.approved ? 'Approved' : 'Rejected'} by{' '}
            <Who id={review.reviewer} name={eventOf(story, 'ProposalReviewed')?.actorName} /> on{' '}
            <Time value={review.time} />
            {story.hidden ? (
              '. The reason is hidden from you.'
            ) : (
              <>
                : <Prose text={review.reason} />
              </>
            )}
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
