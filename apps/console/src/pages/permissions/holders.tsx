import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Standing } from '../../domain/standing';
import { CHANGED_BY, nodeAddress } from '../../domain/trees';
import { Who } from '../../domain/who';
import { Badge, Card, clip, DataTable, Empty, Loaded, Pager, Status, Time, usePaging } from '../../ui';
import { accessInWords, GRANT, GrantScope, pageOf, type Grant } from './grant-terms';
import type { Moment } from './moment';
import { nameOf, resourceToAsk, type Place } from './place';

const HOLDERS = graphql(
  `
  query Holders($resource: String!, $access: [Access!], $at: At, $after: String) {
    whoCould(resource: $resource, access: $access, includeDenied: true, at: $at, first: 20, after: $after) {
      nodes {
        principal { id standing ownStanding mode }
        access
        limited
        allowedBy { ...GrantInFull }
        deniedBy { ...GrantInFull }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`,
  [GRANT],
);

const LAST_CHANGE = graphql(`
  query PlaceLastChange($tree: ID!, $path: String!, $at: At) {
    lastChange(tree: $tree, path: $path, at: $at) { time kind changedBy changedByName proposal { id } }
  }
`);

const GRANTS_SHOWN = 6;

const KINDS = {
  write: {
    access: ['ADD', 'REPLACE', 'REMOVE'],
    note: 'The policy may still stop a change.',
  },
  read: { access: ['READ'], note: 'Admins, operators and auditors read every tree. Others need a grant.' },
  call: { access: ['CALL'], note: 'The policy or an agent’s alignment card may still stop a call.' },
} satisfies Record<string, { access: Schema<'Access'>[]; note: string }>;

export function PlaceAccess({ place, at }: { place: Place; at: Moment }): ReactNode {
  const [name, resource] = [nameOf(place), resourceToAsk(place)];
  return (
    <div className="stack">
      <div className="place-header">
        <h2>
          <code>{clip(name, 300)}</code>
        </h2>
        {'tree' in place && (
          <div className="row">
            {!place.isPattern && <Link to={nodeAddress(place.tree, place.path)}>Value and history</Link>}
            <LastChange key={name} {...place} at={at} />
          </div>
        )}
      </div>
      {resource !== name && (
        <p className="muted">
          A grant cannot name this key by itself. Only grants for every key here, or for a place above, reach
          it.
        </p>
      )}
      {('tool' in place ? (['call'] as const) : (['write', 'read'] as const)).map((kind) => (
        <Holders key={kind} kind={kind} resource={resource} at={at} />
      ))}
    </div>
  );
}

export function Holders({
  kind,
  resource,
  at,
}: {
  kind: keyof typeof KINDS;
  resource: string;
  at: Moment;
}): ReactNode {
  const { access, note } = KINDS[kind];
  const paging = usePaging('holders', [resource, at]);
  const query = useApi(HOLDERS, { resource, access, at, after: paging.after }, { live: !at });
  const title = `Who ${at ? 'could' : 'can'} ${kind}`;
  return (
    <Card title={title} description={note} flush>
      <Loaded query={query} rows={2}>
        {({ whoCould: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label={title}
              rows={nodes}
              rowKey={({ principal }) => principal.id}
              empty={
                <Empty title={kind === 'read' ? 'Nobody else' : 'Nobody'}>
                  No grant allows it, and nothing is allowed by default.
                </Empty>
              }
              columns={[
                {
                  header: 'Who',
                  width: '24%',
                  cell: ({ principal: { id, standing, ownStanding } }) => (
                    <>
                      <Who id={id} /> {standing !== 'ACTIVE' && <Standing of={{ standing, ownStanding }} />}
                    </>
                  ),
                },
                {
                  header: 'Access',
                  width: '26%',
                  cell: ({ access: held, limited }) => (
                    <>
                      {held.length > 0 ? accessInWords(held) : <Badge tone="bad">Forbidden</Badge>}
                      {limited && <div className="muted small">Only on a part, or under a condition</div>}
                    </>
                  ),
                },
                {
                  header: 'Because of',
                  cell: ({ principal, allowedBy, deniedBy }) => (
                    <>
                      {kind === 'call' && principal.mode === 'SHADOW' && (
                        <p>
                          <Status value="SHADOW" />{' '}
                          <span className="muted">Its calls run even if they are denied</span>
                        </p>
                      )}
                      <Reasons grants={[...deniedBy, ...allowedBy]} />
                    </>
                  ),
                },
              ]}
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Reasons({ grants }: { grants: Grant[] }): ReactNode {
  const [shown, setShown] = useState(GRANTS_SHOWN);
  return (
    <ul className="reasons">
      {grants.slice(0, shown).map((grant) => (
        <li key={grant.id}>
          <Status value={grant.effect} />
          <div>
            <GrantScope grant={grant} />
            <div className="muted small">
              <Link to={pageOf(grant)}>Grant {grant.id}</Link>: {accessInWords(grant.access).toLowerCase()}
              {grant.to.startsWith('group:') && `, to the group ${grant.to.slice('group:'.length)}`}
            </div>
          </div>
        </li>
      ))}
      {grants.length > shown && (
        <li>
          <button type="button" className="link-button" onClick={() => setShown(shown + 100)}>
            Show more ({grants.length - shown} left)
          </button>
        </li>
      )}
    </ul>
  );
}

/** Only when asked, since it may read much of the ledger. */
function LastChange({ tree, path, at }: { tree: string; path: string; at: Moment }): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const query = useApi(LAST_CHANGE, { tree, path, at }, { live: false, enabled: isAsked });
  if (!isAsked) {
    return (
      <Button variant="default" size="xs" onClick={() => setAsked(true)}>
        Who last changed it?
      </Button>
    );
  }
  return (
    <Loaded query={query} rows={1}>
      {({ lastChange: change }) => (
        <p className="muted">
          {change ? (
            <>
              {CHANGED_BY[change.kind]} <Who id={change.changedBy} name={change.changedByName} /> on{' '}
              <Time value={change.time} />
              {change.proposal && (
                <>
                  , in <Link to={`/decisions/${change.proposal.id}`}>decision {change.proposal.id}</Link>
                </>
              )}
            </>
          ) : (
            'Nothing has ever been here.'
          )}
        </p>
      )}
    </Loaded>
  );
}
