import type { ReactNode } from 'react';
import type { Schema } from '../api/graphql';
import { Status } from '../ui';

type Standings = Record<'standing' | 'ownStanding', Schema<'Standing'>>;

/** Whether a principal may act. A suspension outlasts a halt, so the halt must not hide it. */
export function Standing({ of: { standing, ownStanding } }: { of: Standings }): ReactNode {
  if (standing === ownStanding || ownStanding === 'ACTIVE') return <Status value={standing} />;
  return (
    <>
      <Status value={ownStanding} /> <Status value={standing} />
    </>
  );
}
