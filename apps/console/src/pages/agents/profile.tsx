import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { ActivityCard } from '../../domain/activity';
import { GRANT, GrantLine } from '../../domain/grant';
import { isPerson } from '../../domain/names';
import { PROPOSAL_ROW, ProposalTable } from '../../domain/proposal';
import { Standing } from '../../domain/standing';
import { useNames } from '../../domain/who';
import { useSession } from '../../session/session';
import { Card, clip, Columns, Empty, Facts, Loaded, Page, Pager, usePaging, words } from '../../ui';
import { OpenIncidentButton } from '../incidents/open-incident';
import { UndoAgentButton } from '../trees/undo';
import { useUndoOutcome } from '../trees/undo-outcome';
import { AlignmentCard } from './alignment-card';
import { Findings, StandingHistory } from './history';
import { MaturityCard } from './maturity';
import { EditButton, ModeButton, PRINCIPAL, StandingButtons } from './actions';
import { KeyBadges, KeyCard, Owner } from './key-facts';

const LATEST = graphql(
  `query ProposalsOfAgent($agent: ID!) { proposals(where: { agent: $agent }, order: NEWEST_FIRST, first: 5) { nodes { ...ProposalRow } } }`,
  [PROPOSAL_ROW],
);
const GRANTS = graphql(
  `query GrantsTo($to: ID!, $after: String) { grants(to: $to, first: 20, after: $after) { nodes { ...GrantInWords } pageInfo { hasNextPage endCursor } } }`,
  [GRANT],
);

const BACK = { to: '/agents', label: 'Agents' };

export function Profile(): ReactNode {
  const { id = '' } = useParams();
  const { can } = useSession();
  const nameOf = useNames(isPerson(id));
  const query = useApi(PRINCIPAL, { id });
  const principal = query.data?.principal;
  const [outcome, onUndone] = useUndoOutcome(id);
  if (!principal) {
    return (
      <Page title={clip(id, 60)} back={BACK}>
        <Loaded query={query}>{() => <Empty title="Nobody has this id" />}</Loaded>
      </Page>
    );
  }
  const { name, roles, groups, mode, runtime, source, family, publicKey } = principal;
  const isRevoked = principal.ownStanding === 'REVOKED';
  const isAgent = roles.includes('AGENT');
  return (
    <Page
      key={id}
      title={nameOf(id, name)}
      back={BACK}
      badges={
        <>
          <Standing of={principal} /> <KeyBadges of={principal} />
        </>
      }
      actions={
        can('investigate') && (
          <>
            {isAgent && <OpenIncidentButton scope={{ agents: [id] }} />}
            {isAgent && can('operate') && <UndoAgentButton agent={id} onUndone={onUndone} />}
            {can('operate') && <StandingButtons principal={principal} />}
          </>
        )
      }
    >
      {outcome}
      <Columns layout="wide-narrow">
        <div className="stack">
          {isAgent && <MaturityCard agent={id} />}
          {isAgent && can('readDecisions') && <LatestDecisions agent={id} />}
          <Card title="Grants" actions={can('investigate') && <Link to="/permissions">Permissions</Link>}>
            {[id, ...groups.map((group) => `group:${group}`)].map((to) => (
              <Grants key={to} to={to} />
            ))}
          </Card>
          {isAgent && can('readEvents') && <AlignmentCard agent={id} />}
          {!isAgent && <ActivityCard person={id} title="What they did" latest={5} />}
        </div>
        <div className="stack">
          <Card title="Details">
            <Facts
              items={{
                Id: name && id,
                Email: principal.email && clip(principal.email),
                Roles: roles.map(words).join(', '),
                Groups: groups.length > 0 && groups.join(', '),
                Owner: principal.keyStatus && <Owner of={principal} />,
                Mode:
                  isAgent &&
                  (mode === 'SHADOW'
                    ? 'Shadow: its tool calls are decided for the record only'
                    : 'Enforced: a denied call cannot run'),
                Runtime: runtime && clip(runtime),
                Source: source && clip(source),
                'Model family': family && clip(family),
                'Public key': publicKey && <code>{publicKey}</code>,
              }}
            />
            {can('operate') && (
              <div className="row">
                {isAgent && !isRevoked && <ModeButton principal={principal} />}
                {can('administer') && !isRevoked && <EditButton principal={principal} />}
              </div>
            )}
          </Card>
          <KeyCard principal={principal} />
          {can('readEvents') && !can('investigate') && <StandingHistory subject={id} />}
          {can('readEvents') && <Findings subject={id} />}
          <ActivityCard subject={id} />
        </div>
      </Columns>
    </Page>
  );
}

function LatestDecisions({ agent }: { agent: string }): ReactNode {
  return (
    <Card
      title="Latest decisions"
      actions={<Link to={`/decisions?${new URLSearchParams({ agent })}`}>See all</Link>}
      flush
    >
      <Loaded query={useApi(LATEST, { agent })}>
        {({ proposals }) => (
          <ProposalTable
            rows={proposals.nodes}
            without={['Agent', 'Reference']}
            empty={<Empty title="It has proposed nothing yet" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Grants({ to }: { to: string }): ReactNode {
  const paging = usePaging('grants');
  return (
    <Loaded query={useApi(GRANTS, { to, after: paging.after })} rows={1}>
      {({ grants }) => (
        <>
          {grants.nodes.length === 0 && <p className="muted">None is given to {to} itself.</p>}
          {grants.nodes.map((grant) => (
            <GrantLine key={grant.id} grant={grant} />
          ))}
          <Pager paging={paging} pageInfo={grants.pageInfo} />
        </>
      )}
    </Loaded>
  );
}
