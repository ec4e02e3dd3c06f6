import type { ReactNode } from 'react';
import { usePrincipals } from '../../api/principals';
import { Who } from '../../domain/who';
import { Card, count, Status } from '../../ui';

const SHOWN = 8;

/** Those whom someone or some rule has stopped, the suspended first, since they wait for a person. */
export function Stopped(): ReactNode {
  const all = usePrincipals().data ?? [];
  const stopped = ['SUSPENDED', 'REVOKED'].flatMap((standing) =>
    all.filter(({ ownStanding }) => ownStanding === standing),
  );
  if (stopped.length === 0) return null;
  return (
    <Card title="Suspended or revoked">
      <ul className="lines">
        {stopped.slice(0, SHOWN).map(({ id, name, ownStanding }) => (
          <li key={id} className="row">
            <Status value={ownStanding} />
            <Who id={id} name={name} />
          </li>
        ))}
        {stopped.length > SHOWN && <li className="muted">And {count(stopped.length - SHOWN)} more.</li>}
      </ul>
    </Card>
  );
}
