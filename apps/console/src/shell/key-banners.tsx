import { KeyRound } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useSession } from '../session/session';
import { Banner } from '../domain/banner';

const MAX_NAMED = 5;

export function ExposedKeysBanner(): ReactNode {
  const ids = useSession().workspace.exposedKeys;
  if (ids.length === 0) return null;
  const isOne = ids.length === 1;
  return (
    <Banner
      tone="warn"
      icon={KeyRound}
      title={isOne ? 'A key was exposed.' : `${ids.length} keys were exposed.`}
    >
      {isOne ? 'It' : 'Each'} was seen in something sent to Docket, and works until an admin replaces it:{' '}
      <Holders ids={ids} />.
    </Banner>
  );
}

/** Others' keys concern only those who run the workspace. */
export function ExpiringKeysBanner(): ReactNode {
  const { workspace, me, can } = useSession();
  const ids = workspace.expiringKeys.filter((id) => id === me.id || can('operate'));
  if (ids.length === 0) return null;
  const isOne = ids.length === 1;
  return (
    <Banner
      tone="warn"
      icon={KeyRound}
      title={isOne ? 'A key expires soon.' : `${ids.length} keys expire soon.`}
    >
      {isOne ? 'It' : 'Each'} will be refused, unless an admin replaces it first: <Holders ids={ids} />.
    </Banner>
  );
}

function Holders({ ids }: { ids: string[] }): ReactNode {
  return (
    <>
      {ids.slice(0, MAX_NAMED).map((id, index) => (
        <Fragment key={id}>
          {index > 0 && ', '}
          <Link to={`/agents/${encodeURIComponent(id)}`}>{id}</Link>
        </Fragment>
      ))}
      {ids.length > MAX_NAMED && ' and more'}
    </>
  );
}
