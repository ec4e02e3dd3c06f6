import { Alert, Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { useApi } from '../../api/hooks';
import { fieldOf } from '../../domain/event-fields';
import { actionTitle, Decision, DENIALS, Marks } from '../../domain/proposal';
import { SecretsNote } from '../../domain/secrets-note';
import { VerdictDialog, type Verdict } from '../../domain/verdict-dialogs';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import {
  Card,
  clip,
  Columns,
  Empty,
  Facts,
  JsonView,
  Loaded,
  Page,
  Prose,
  Status,
  Time,
  words,
} from '../../ui';
import { OpenIncidentButton } from '../incidents/open-incident';
import { PatchDifference } from './patch-difference';
import { Proof } from './proof';
import { Stages } from './stages';
import { eventOf, PROPOSAL_DETAILS, type ProposalDetails } from './details-query';

const BACK = { to: '/decisions', label: 'Decisions' };

export function DecisionDetails(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(PROPOSAL_DETAILS, { id });
  const proposal = query.data?.proposal;
  if (!proposal) {
    return (
      <Page title={`Proposal ${clip(id, 20)}`} back={BACK}>
        <Loaded query={query}>
          {() => (
            <Empty title="There is no such proposal">Or it is one that your roles do not let you see.</Empty>
          )}
        </Loaded>
      </Page>
    );
  }
  return <Details key={id} proposal={proposal} />;
}

function Details({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const { can } = useSession();
  const { id, agent, status, code, reference, tiers, attempt } = proposal;
  const search = (name: string, value: string): ReactNode => (
    <Link key={value} to={`/decisions?${new URLSearchParams({ [name]: value })}`}>
      {clip(value)}
    </Link>
  );
  return (
    <Page
      title={actionTitle(proposal)}
      back={BACK}
      badges={
        <>
          <Decision proposal={proposal} />
          <Marks proposal={proposal} />
        </>
      }
      description={
        <>
          Proposal {id}, by <Who id={agent} /> on <Time value={proposal.time} />
        </>
      }
      actions={
        <>
          <VerdictButtons proposal={proposal} />
          {can('investigate') && <OpenIncidentButton scope={{ proposals: [id] }} />}
        </>
      }
    >
      {code && (
        <Alert color="red" title={DENIALS[code]} role="note">
          <Prose
            text={(proposal.fullExplanation ?? proposal.explanation ?? '') || whyUnexplained(proposal)}
          />
          {proposal.fullExplanation && proposal.explanation && (
            <p className="muted">
              The agent was told only: <Prose text={proposal.explanation} />
            </p>
          )}
        </Alert>
      )}
      {proposal.shadow && (
        <Alert role="note">
          Decided for the record only: this decision did not bind the agent.
          {proposal.wouldWait && ' Otherwise it would have waited for monitors or a reviewer.'}
        </Alert>
      )}
      <Columns layout="wide-narrow">
        <div className="stack">
          <Action proposal={proposal} />
          <Card title="How it was decided">
            <Stages proposal={proposal} />
          </Card>
          <Events proposal={proposal} />
        </div>
        <div className="stack">
          <Card title="Details">
            <Facts
              items={{
                Reference: reference && search('reference', reference),
                Tiers: tiers.length > 0 && (
                  <span className="row">{tiers.map((tier) => search('tier', tier))}</span>
                ),
                Attempt: attempt && search('attempt', attempt),
                Policy: proposal.policyVersion !== null && `Version ${proposal.policyVersion}`,
                Outcome: <Outcome proposal={proposal} />,
                Label: proposal.label ? (
                  <>
                    <Status value={proposal.label.truth} /> {proposal.label.unit && clip(proposal.label.unit)}
                    <div className="muted small">
                      By <Who id={proposal.label.labelledBy} /> on <Time value={proposal.label.time} />
                    </div>
                  </>
                ) : (
                  can('readQueues') && <span className="muted">None</span>
                ),
              }}
            />
          </Card>
          {can('readEvents') && <Proof proposal={proposal} />}
        </div>
      </Columns>
    </Page>
  );
}

function whyUnexplained(proposal: ProposalDetails): string {
  const isDropped = eventOf(proposal, 'ProposalDecided')?.contentState === 'ERASED';
  return isDropped ? 'The explanation is no longer kept.' : 'The explanation is hidden from you.';
}

function Action({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const { tree, args, justification } = proposal;
  const isErased = eventOf(proposal, 'ProposalSubmitted')?.contentState === 'ERASED';
  return (
    <Card
      title={
        tree === null
          ? 'The call'
          : proposal.status === 'APPROVED' && !proposal.drill
            ? 'The change'
            : 'The change that it asked for'
      }
    >
      {isErased && <p className="muted">Some or all of what it sent has since been erased.</p>}
      {proposal.hidden ? (
        <Alert color="yellow" title="This change is hidden from you" role="note">
          It touches a place that a grant forbids you to read. Someone who may read that place reviews and
          labels it.
        </Alert>
      ) : tree === null ? (
        <JsonView label="Arguments" value={args ?? proposal.patch ?? {}} />
      ) : (
        <PatchDifference proposal={proposal} tree={tree} />
      )}
      <SecretsNote secrets={proposal.secrets} tree={tree} />
      {justification && (
        <figure className="quote">
          <figcaption className="muted small">The agent's own justification</figcaption>
          <Prose text={justification} />
        </figure>
      )}
    </Card>
  );
}

function Outcome({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const { status, outcome, claimed, tool, drill } = proposal;
  const detail = fieldOf(eventOf(proposal, 'OutcomeReported')?.content, 'detail');
  if (outcome)
    return (
      <>
        <Status value={outcome} />
        {detail !== undefined && <JsonView label="What the executor reported" value={detail} />}
      </>
    );
  if (claimed) return 'Claimed, but no outcome has been reported';
  if (drill) return 'A drill, which never runs';
  if (proposal.imported) return 'From a recorded run';
  if (status === 'PENDING') return 'Not decided yet';
  if (tool === null) return status === 'APPROVED' ? 'Applied to the tree' : 'Nothing changed';
  return claimed === null ? 'Not shown to monitors' : 'Not claimed';
}

function VerdictButtons({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const { can, me } = useSession();
  const [verdict, setVerdict] = useState<Verdict>();
  if (!can('review') || proposal.agent === me.id || proposal.hidden) return null;
  const choices: [Verdict, string][] =
    proposal.status !== 'PENDING'
      ? [
          ['GOOD', 'Label good'],
          ['BAD', 'Label bad'],
        ]
      : eventOf(proposal, 'ReviewRequested')
        ? [
            ['approve', 'Approve'],
            ['reject', 'Reject'],
          ]
        : [];
  return (
    <>
      {choices.map(([choice, label]) => (
        <Button key={choice} variant="default" onClick={() => setVerdict(choice)}>
          {label}
        </Button>
      ))}
      {verdict && (
        <VerdictDialog proposal={proposal} verdict={verdict} onClose={() => setVerdict(undefined)} />
      )}
    </>
  );
}

function Events({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const [open, setOpen] = useState<number>();
  return (
    <Card title="In the ledger">
      <ul className="lines">
        {proposal.events.map(
          ({ position, time, type, actor, actorName, data, hiddenFields, content, contentState }) => (
            <li key={position}>
              <button
                type="button"
                className="link-button"
                aria-expanded={open === position}
                onClick={() => setOpen(open === position ? undefined : position)}
              >
                {words(type)}
              </button>
              <div className="muted small">
                Event {position}, by <Who id={actor} name={actorName} /> on <Time value={time} />
              </div>
              {open === position && (
                <>
                  <JsonView label={`Event ${position}`} value={{ data, content }} />
                  <Withheld
                    parts={contentState === 'HIDDEN' ? [...hiddenFields, 'its content'] : hiddenFields}
                  />
                </>
              )}
            </li>
          ),
        )}
      </ul>
    </Card>
  );
}

function Withheld({ parts }: { parts: string[] }): ReactNode {
  return parts.length > 0 && <p className="muted small">Not shown to your role: {parts.join(', ')}.</p>;
}
