import type { ReactNode } from 'react';

/** A reviewer must know that the real secret goes with a call. */
export function SecretsNote({ secrets, tree }: { secrets: string[]; tree: string | null }): ReactNode {
  if (secrets.length === 0) return null;
  return (
    <p className="muted">
      It holds {secrets.length === 1 ? 'a secret' : 'secrets'} ({secrets.join(', ')}).{' '}
      {tree === null
        ? 'Words that start with “secret-” stand in for the original, which is what the tool gets.'
        : 'A change to a tree is stored as it was sent.'}
    </p>
  );
}
