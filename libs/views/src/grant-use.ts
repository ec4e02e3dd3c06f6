import { everFiledUnder } from './late-terms';
import { proposals, type ProposalRow } from './proposal-rows';
import type { Queries } from './queries';
import { positionsIn } from './stride';
import { termOf } from './term-facts';
import { candidatePositions, rowsAt } from './walk';

/** The position of the decision on the latest patch or call that a grant was named for. */
export async function lastUseOfGrant(
  database: Queries,
  { workspace, size, grant }: { workspace: string; size: number; grant: number },
): Promise<number | undefined> {
  const search = { workspace, from: 0, to: size, newestFirst: true, limit: 1 };
  for await (const positions of candidatePositions(
    database,
    [everFiledUnder(termOf('grant', grant))],
    search,
  )) {
    const rows = await rowsAt<ProposalRow>(database, proposals, positions, search);
    // A restart's patch has no row, and is its own decision.
    const decisions = positions.map(
      (each) => rows.find(({ position }) => position === each)?.decided ?? each,
    );
    const used = decisions.find((position) => position < size);
    if (used !== undefined) return used;
  }
  return undefined;
}

/** `lastUseOfGrant` for up to some hundreds of grants, mostly in two queries. One that was never used is left out. */
export async function lastUsesOfGrants(
  database: Queries,
  { workspace, size, grants }: { workspace: string; size: number; grants: number[] },
): Promise<Map<number, number>> {
  const latest = await latestFiled(database, workspace, size, grants);
  const range = { workspace, from: 0, to: size, newestFirst: true };
  const rows = await rowsAt<ProposalRow>(database, proposals, [...latest.values()], range);
  const decisions = new Map(rows.map(({ position, decided }) => [position, decided]));
  const uses = new Map<number, number>();
  for (const [grant, position] of latest) {
    const decided = decisions.get(position) ?? position;
    const used = decided < size ? decided : await lastUseOfGrant(database, { workspace, size, grant });
    if (used !== undefined) uses.set(grant, used);
  }
  return uses;
}

/** The last proposal under each grant's term. It may lie a little past `size`, since terms are kept in blocks. */
async function latestFiled(
  database: Queries,
  workspace: string,
  size: number,
  grants: number[],
): Promise<Map<number, number>> {
  if (grants.length === 0) return new Map();
  const grantByTerm = new Map(grants.map((grant) => [termOf('grant', grant), grant]));
  const last = (column: string, table: string): string =>
    `(SELECT ${column} FROM ${table} WHERE workspace = ? AND term = wanted.term AND sought < ? ORDER BY sought DESC LIMIT 1)`;
  const rows = await database.query<{ term: string } & Record<'block' | 'bits' | 'late', number | null>>(
    `WITH wanted (term) AS (VALUES ${[...grantByTerm].map(() => '(?)').join(', ')})
     SELECT term, ${last('sought', 'view_terms')} AS block, ${last('bits', 'view_terms')} AS bits,
       ${last('sought', 'view_late_terms')} AS late FROM wanted`,
    [...grantByTerm.keys(), workspace, size, workspace, size, workspace, size],
  );
  return new Map(
    rows.flatMap(({ term, block, bits, late }) => {
      const positions = [
        ...positionsIn({ position: block ?? 0, bits: bits ?? 0 }),
        ...(late === null ? [] : [late]),
      ];
      return positions.length === 0 ? [] : [[grantByTerm.get(term) as number, Math.max(...positions)]];
    }),
  );
}
