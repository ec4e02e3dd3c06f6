import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { ActivityCard } from '../../domain/activity';
import { useNames, Who } from '../../domain/who';
import { DialogButton } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { Badge, Card, clip, Columns, Empty, Facts, Loaded, Page, plural, Prose, Time } from '../../ui';
import { endGrantDialog } from './end-grant';
import { accessInWords, GRANT, Holder } from './grant-terms';

const RECORD = graphql(
  `
  query GrantRecord($id: ID!) {
    grantRecord(id: $id) { grant { ...GrantInFull } reason status endedAt endedBy endedByName endReason lastUsedAt }
  }
`,
  [GRANT],
);

const USES = graphql(
  `query GrantUses($id: ID!) { proposals(where: { grant: $id }, first: 0) { totalCount } }`,
);

type GrantRecord = NonNullable<ResultOf<typeof RECORD>['grantRecord']>;

const BACK = { to: '/permissions/grants', label: 'Grants' };
const STATUSES = { IN_FORCE: 'In force', EXPIRED: 'Expired', ENDED: 'Ended', FORFEITED: 'Ended' };

export function GrantPage(): ReactNode {
  const { id = '' } = useParams();
  const { can } = useSession();
  const nameOf = useNames();
  const query = useApi(RECORD, { id });
  const record = query.data?.grantRecord;
  if (!record) {
    return (
      <Page title={`Grant ${clip(id, 20)}`} back={BACK}>
        <Loaded query={query}>{() => <Empty title="There is no such grant" />}</Loaded>
      </Page>
    );
  }
  const { grant, status } = record;
  const { to, effect, access, resource, when, message, expiresAt } = grant;
  const isInForce = status === 'IN_FORCE';
  const verb = effect === 'ALLOW' ? (isInForce ? 'Allows' : 'Allowed') : isInForce ? 'Denies' : 'Denied';
  return (
    <Page
      title={`Grant ${id}`}
      back={BACK}
      badges={<Badge tone={isInForce ? 'good' : 'neutral'}>{STATUSES[status]}</Badge>}
      actions={
        isInForce &&
        can('operate') && (
          <DialogButton dialog={() => endGrantDialog(grant, nameOf(to))}>End grant</DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {() => (
          <Columns>
            <Card title="Terms">
              <Facts
                items={{
                  To: <Holder to={to} />,
                  [verb]: accessInWords(access),
                  On: <code>{clip(resource, 1000)}</code>,
                  'Only when': when && (
                    <code>
                      <Prose text={when} />
                    </code>
                  ),
                  'Tells the agent': message && <Prose text={message} />,
                  Until: expiresAt ? <Time value={expiresAt} /> : 'No expiry was set',
                }}
              />
            </Card>
            <Life record={record} />
          </Columns>
        )}
      </Loaded>
      <ActivityCard subject={`grant:${grant.id}`} />
    </Page>
  );
}

function Life({ record }: { record: GrantRecord }): ReactNode {
  const { grant, reason, status, endedAt, endedBy, endedByName, endReason, lastUsedAt } = record;
  const uses = useApi(USES, { id: grant.id }).data?.proposals.totalCount;
  return (
    <Card title="What became of it">
      <Facts
        items={{
          Given: (
            <Act by={grant.grantedBy} name={grant.grantedByName} time={grant.grantedAt} reason={reason} />
          ),
          Ended: endedAt && endedBy && (
            <>
              {status === 'FORFEITED' && 'When its holder was revoked. '}
              <Act by={endedBy} name={endedByName} time={endedAt} reason={endReason} />
            </>
          ),
          Expired: status === 'EXPIRED' && endedAt && <Time value={endedAt} />,
          'Last approval': grant.effect === 'ALLOW' && (
            <>
              {lastUsedAt ? <Time value={lastUsedAt} /> : 'It has led to none.'}
              {grant.access.includes('READ') && (
                <div className="muted small">Reading a tree leaves no record, so reads do not show here.</div>
              )}
            </>
          ),
          'Named in': (
            <Link to={`/decisions?grant=${grant.id}`}>
              {uses === undefined ? 'Decisions' : plural(uses, 'decision')}
            </Link>
          ),
        }}
      />
    </Card>
  );
}

function Act({
  by,
  name,
  time,
  reason,
}: {
  by: string;
  name: string | null;
  time: string;
  reason: string | null;
}): ReactNode {
  return (
    <>
      By {by.startsWith('$') ? 'Docket itself' : <Who id={by} name={name} />} on <Time value={time} />
      {reason && (
        <div className="muted">
          <Prose text={reason} />
        </div>
      )}
    </>
  );
}
