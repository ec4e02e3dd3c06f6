import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { usePrincipals } from '../api/principals';
import { useSession } from '../session/session';
import { clip } from '../ui';
import { isPerson, nameAmong } from './names';

/**
 * Gives a function that names a principal, for where `Who` cannot stand: an option, a title, a sentence.
 * `name` is what the answer at hand calls them, which serves until everyone's names have arrived.
 */
export function useNames(isNeeded = true): (id: string, name?: string | null) => string {
  const { can, me } = useSession();
  const everyone = usePrincipals(isNeeded && can('investigate')).data;
  return (id, name) => clip(nameAmong(everyone, id, id === me.id ? me.name : name), 128);
}

/** A principal, by name if it is a person who signs in, with a link for those who may follow it. */
export function Who({ id, name }: { id: string; name?: string | null }): ReactNode {
  const { can } = useSession();
  const shown = useNames(isPerson(id))(id, name);
  if (id.startsWith('$')) return shown;
  return can('readPrincipals') ? (
    <Link to={`/agents/${encodeURIComponent(id)}`} title={id}>
      <bdi>{shown}</bdi>
    </Link>
  ) : (
    <bdi title={id}>{shown}</bdi>
  );
}
