import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { count } from '../../ui';

const SHOWN = 10;

export function DecisionLinks({ ids }: { ids: readonly string[] }): ReactNode {
  return (
    <>
      {ids.length === 1 ? 'decision' : 'decisions'}
      {ids.slice(0, SHOWN).map((id, index) => (
        <Fragment key={id}>
          {index > 0 && ','} <Link to={`/decisions/${id}`}>{id}</Link>
        </Fragment>
      ))}
      {ids.length > SHOWN && ` and ${count(ids.length - SHOWN)} more`}
    </>
  );
}
