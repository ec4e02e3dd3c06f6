import { proposalAsOf, type ProposalRow } from './proposal-rows';
import type { Clause } from './walk';

export interface Sql {
  text: string;
  values: (string | number)[];
}

/** Something asked of a proposal: where to find those that may meet it, and whether one does. */
export interface Condition {
  clauses: Clause[];
  holds?: (row: ProposalRow) => boolean;
  /** In place of `holds`, where the row does not tell. */
  keep?: (rows: ProposalRow[]) => Promise<ProposalRow[]>;
  /** `holds` for the database, where it can tell. */
  sql?: Sql;
  /** Where `sql` finds only those that surely meet it: all that may. */
  perhaps?: Sql;
}

export function joined(operator: 'AND' | 'OR', parts: Sql[]): Sql {
  const none = operator === 'AND' ? '1 = 1' : '1 = 0';
  return {
    text: `(${parts.map(({ text }) => `(${text})`).join(` ${operator} `) || none})`,
    values: parts.flatMap(({ values }) => values),
  };
}

/** Those that met all the conditions when the ledger had this size, as they stood then. */
export async function keepMeeting(
  conditions: Condition[],
  candidates: ProposalRow[],
  size: number,
): Promise<ProposalRow[]> {
  let rows = candidates
    .map((row) => proposalAsOf(row, size))
    .filter((row) => conditions.every(({ holds }) => holds?.(row) ?? true));
  for (const { keep } of conditions) if (keep && rows.length > 0) rows = await keep(rows);
  return rows;
}
