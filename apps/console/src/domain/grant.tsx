import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../api/graphql';
import { useSession } from '../session/session';
import { clip, Status, Time } from '../ui';
import { isPerson } from './names';
import { useNames, Who } from './who';

export const GRANT = graphql(`
  fragment GrantInWords on Grant { id to effect access resource when expiresAt grantedBy grantedByName grantedAt }
`);

export type Grant = ResultOf<typeof GRANT>;

export function grantSentence({ to, effect, access, resource }: Grant): string {
  return `${to} ${effect === 'ALLOW' ? 'may' : 'may not'} ${access.join(', ').toLowerCase()} ${clip(resource, 300)}`;
}

export function GrantLine({ grant, brief }: { grant: Grant; brief?: boolean }): ReactNode {
  const { id, to, effect, access, resource, when, expiresAt } = grant;
  const nameOf = useNames(isPerson(to));
  const mayOpen = useSession().can('investigate');
  return (
    <div className="grant">
      <Status value={effect} />
      <div>
        {nameOf(to)} to {access.join(', ').toLowerCase()} <code>{clip(resource, 300)}</code>
        {when && (
          <>
            {' '}
            when <code>{clip(when, 500)}</code>
          </>
        )}
        {!brief && (
          <div className="muted small">
            {mayOpen ? <Link to={`/permissions/grants/${id}`}>Grant {id}</Link> : `Grant ${id}`}, given by{' '}
            <Who id={grant.grantedBy} name={grant.grantedByName} /> on <Time value={grant.grantedAt} />
            {expiresAt && (
              <>
                , until <Time value={expiresAt} />
              </>
            )}
          </div>
        )}
      </div>
    </div>
  );
}
