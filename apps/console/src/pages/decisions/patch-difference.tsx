import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { request } from '../../api/request';
import { fieldOf, textIn } from '../../domain/event-fields';
import { useSession } from '../../session/session';
import { changesBetween, Difference, JsonView, Loaded, plural, type Change } from '../../ui';
import { MAX_PLACES, placesOf } from './patch-places';
import { eventOf, type ProposalDetails } from './details-query';

const VALUE_AT = graphql(`
  query ValueAt($tree: ID!, $path: String!, $position: Position!) {
    tree(name: $tree, path: $path, at: { position: $position }) { exists value }
  }
`);

export function PatchDifference({ proposal, tree }: { proposal: ProposalDetails; tree: string }): ReactNode {
  const { can } = useSession();
  const [isAsked, setAsked] = useState(false);
  const { id, status, position } = proposal;
  const patch = Array.isArray(proposal.patch) ? (proposal.patch as unknown[]) : [];
  const decidedBy =
    status === 'APPROVED' && !proposal.drill
      ? (eventOf(proposal, 'ProposalDecided')?.cause ?? undefined)
      : undefined;
  // Others see a tree only through their own grants, and a part could pass for the whole.
  const canCompare =
    can('investigate') &&
    proposal.code !== 'MALFORMED' &&
    patch.length > 0 &&
    (decidedBy !== undefined || isPlain(patch));
  const query = useQuery({
    queryKey: ['difference', id, status],
    enabled: canCompare,
    queryFn: () => (decidedBy === undefined ? asked(tree, patch, position) : made(tree, patch, decidedBy)),
  });
  return (
    <>
      {canCompare && (
        <Loaded query={query} rows={3}>
          {(changes) => <Difference changes={changes} />}
        </Loaded>
      )}
      {(isAsked || !canCompare) && <JsonView label="The patch" value={proposal.patch} />}
      <div className="row small">
        {canCompare && (
          <button
            type="button"
            className="link-button"
            aria-expanded={isAsked}
            onClick={() => setAsked(!isAsked)}
          >
            The patch as sent ({plural(patch.length, 'operation')})
          </button>
        )}
        {can('investigate') && (
          <Link
            to={`/permissions?${new URLSearchParams({ tree, path: placesOf(patch)[0] ?? '', position: String(position) })}`}
          >
            Who had access then
          </Link>
        )}
      </div>
    </>
  );
}

/** From the ledger's own tree, just before and just after the input that brought the approval. */
async function made(tree: string, patch: unknown[], position: number): Promise<Change[]> {
  const changes: Change[][] = [];
  for (const path of placesOf(patch)) {
    const [before, after] = await Promise.all([
      valueAt(tree, path, position - 1),
      valueAt(tree, path, position),
    ]);
    changes.push(changesBetween(before, after, path));
  }
  return changes.flat();
}

/** Whether each operation simply sets or removes a place of its own, so that its effect needs no kernel. */
function isPlain(patch: unknown[]): boolean {
  const places = patch.length <= MAX_PLACES ? placesOf(patch) : [];
  return (
    places.length === patch.length &&
    patch.every(
      (operation, index) =>
        ['add', 'replace', 'remove'].includes(textIn(operation, 'op') ?? '') &&
        textIn(operation, 'path') === places[index],
    )
  );
}

/** What the patch asked for, against what was there when it was proposed. */
async function asked(tree: string, patch: unknown[], position: number): Promise<Change[]> {
  const changes: Change[][] = [];
  for (const operation of patch) {
    const path = textIn(operation, 'path') ?? '';
    const after = fieldOf(operation, 'op') === 'remove' ? undefined : fieldOf(operation, 'value');
    changes.push(changesBetween(await valueAt(tree, path, position - 1), after, path));
  }
  return changes.flat();
}

async function valueAt(tree: string, path: string, position: number): Promise<unknown> {
  const found = (await request(VALUE_AT, { tree, path, position })).tree;
  return found?.exists ? found.value : undefined;
}
