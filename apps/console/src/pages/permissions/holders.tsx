import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Standing } from '../../domain/standing';
import { Who } from '../../domain/who';
import { Badge, Card, clip, DataTable, Empty, Loaded, Pager, Status, Time, usePaging } from '../../ui';
import { accessInWords, GRANT, GrantScope, type Grant } from './grant-terms';
import type { Moment } from './moment';
import { nameOf, resourceOf, type Place } from './place';

const HOLDERS = graphql(
  `
  query Holders($resource: String!, $access: [Access!], $at: At, $after: String) {
    whoCould(resource: $resource, access: $access, at: $at, first: 20, after: $after) {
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
    note: 'Schemas, invariants and tiers may still stop a change.',
  },
  read: { access: ['READ'], note: 'Admins, operators and auditors read every tree. Others need a grant.' },
  call: { access: ['CALL'], note: 'Tiers and alignment cards may still stop a call.' },
} satisfies Record<string, { access: Schema<'Access'>[]; note: string }>;

export function PlaceAccess({ place, at }: { place: Place; at: Moment }): ReactNode {
  const [name, resource] = [nameOf(place), resourceOf(place)];
  return (
    <div className="stack">
      <div className="place-header">
        <h2>
          <code>{clip(name, 300)}</code>
        </h2>
        {'tree' in place && <LastChange key={name} {...place} at={at} />}
      </div>
      {resource !== name && (
        <p className="muted">
          A grant cannot spell this key, so the answer is for <code>{clip(resource, 300)}</code>.
        </p>
      )}
      {('tool' in place ? (['call'] as const) : (['write', 'read'] as const)).map((kind) => (
        <Holders key={kind} kind={kind} resource={resource} at={at} />
      ))}
    </div>
  );
}

function Holders({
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
                  No grant allows it, or a denial takes it away.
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
                      {accessInWords(held)} {limited && <Badge tone="warn">In part</Badge>}
                    </>
                  ),
                },
                {
                  header: 'Because of',
                  cell: ({ principal, allowedBy, deniedBy }) => (
                    <>
                      {kind === 'call' && principal.mode === 'SHADOW' && (
                        <p>
                          <Status value="SHADOW" /> <span className="muted">Grants do not bind it</span>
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
  return (
    <ul className="reasons">
      {grants.slice(0, GRANTS_SHOWN).map((grant) => (
        <li key={grant.id}>
          <Status value={grant.effect} />
          <div>
            {grant.to.startsWith('group:') && <span className="muted">{grant.to} on </span>}
            <GrantScope grant={grant} />
          </div>
        </li>
      ))}
      {grants.length > GRANTS_SHOWN && <li className="muted">and {grants.length - GRANTS_SHOWN} more</li>}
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
              {
                { PROPOSAL: 'Changed by', RESTART: 'Put back by a restart of', TREE_CREATED: 'Created by' }[
                  change.kind
                ]
              }{' '}
              {clip(change.changedByName ?? change.changedBy)} on <Time value={change.time} />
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
