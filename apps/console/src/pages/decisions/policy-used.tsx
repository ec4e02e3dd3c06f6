import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Loaded, Time } from '../../ui';

const SAVED = graphql(`
  query PolicySaved($version: Position!, $mayKnow: Boolean!) {
    policy(at: { position: $version }) { savedAt savedBy @include(if: $mayKnow) savedByName }
  }
`);

/** The policy of that time, by who saved it and when. A reviewer is not told who. */
export function PolicyUsed({ version }: { version: number }): ReactNode {
  const mayKnow = useSession().can('investigate');
  const address = `/permissions/policy?${new URLSearchParams({ position: String(version) })}`;
  return (
    <Loaded query={useApi(SAVED, { version, mayKnow }, { live: false })} rows={1}>
      {({ policy }) =>
        policy && (
          <>
            {mayKnow ? <Link to={address}>The policy</Link> : 'The policy'} that{' '}
            {policy.savedBy ? <Who id={policy.savedBy} name={policy.savedByName} /> : 'was'} saved on{' '}
            <Time value={policy.savedAt} />
          </>
        )
      }
    </Loaded>
  );
}
