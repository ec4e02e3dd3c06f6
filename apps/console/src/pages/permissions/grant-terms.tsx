import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { Who } from '../../domain/who';
import { clip, Prose, Time, words } from '../../ui';

export const GRANT = graphql(`
  fragment GrantInFull on Grant { id version to effect access resource when message expiresAt grantedBy grantedByName grantedAt }
`);

export type Grant = ResultOf<typeof GRANT>;

export function accessInWords(access: readonly string[]): string {
  return words(access.join(', '));
}

export function pageOf({ id }: Grant): string {
  return `/permissions/grants/${id}`;
}

export function Holder({ to }: { to: string }): ReactNode {
  return to.startsWith('group:') ? `The group ${to.slice('group:'.length)}` : <Who id={to} />;
}

/** What a grant covers, and what narrows it. */
export function GrantScope({ grant: { resource, when, message, expiresAt } }: { grant: Grant }): ReactNode {
  return (
    <>
      <code>{clip(resource, 300)}</code>
      {when && (
        <div className="muted small">
          only when{' '}
          <code>
            <Prose text={when} limit={120} />
          </code>
        </div>
      )}
      {message && (
        <div className="muted small">
          tells the agent “<Prose text={message} limit={120} />”
        </div>
      )}
      {expiresAt && (
        <div className="muted small">
          until <Time value={expiresAt} />
        </div>
      )}
    </>
  );
}
