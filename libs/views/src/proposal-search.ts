import type { Path } from '@docket/json';
import { bearsOn, type Resource } from '@docket/kernel';
import { everFiledUnder } from './late-terms';
import { digestOf, liesAlong, placeOf, termsAlong, type Place } from './places';
import { proposalAsOf, proposals, type ProposalRow } from './proposal-rows';
import type { Queries } from './queries';
import { termOf } from './term-facts';
import { filedUnder, terms } from './terms';
import { candidateRows, equal, firstOf, type Clause, type Search } from './walk';

/** Past these, a `*` in the name of a tool or a tree is matched row by row. */
const MAX_LISTED_TARGETS = 2000;
const MAX_MATCHED_TARGETS = 64;

export interface ProposalCriteria {
  agent?: string;
  status?: string;
  code?: string;
  reference?: string;
  /** What `reference` would be stored as today. It may also have been stored as it is. */
  redactedReference?: string;
  attempt?: number;
  resource?: Resource;
  /** As `resource`, but a `*` is just a character. */
  place?: { tree: string; path: Path };
  tier?: string;
  /** A monitor that it was put to. */
  monitor?: string;
  /** A grant that its decision names. */
  grant?: number;
  reviewer?: string;
  drill?: boolean;
}

export interface ProposalSearch extends Search, ProposalCriteria {
  /** Proposals match as they stood when the ledger had this size. */
  size: number;
}

/** Something asked of a proposal: where to find those that may meet it, and whether one does. */
interface Condition {
  clauses: Clause[];
  holds: (row: ProposalRow) => boolean;
}

export async function* matchingProposals(
  database: Queries,
  search: ProposalSearch,
): AsyncGenerator<ProposalRow[]> {
  const conditions = await conditionsOf(database, search);
  const clauses = conditions.flatMap((each) => each.clauses);
  for await (const rows of candidateRows(database, proposals, clauses, search)) {
    yield rows
      .map((row) => proposalAsOf(row, search.size))
      .filter((row) => conditions.every(({ holds }) => holds(row)));
  }
}

export function searchProposals(database: Queries, search: ProposalSearch): Promise<ProposalRow[]> {
  return firstOf(matchingProposals(database, search), search.limit);
}

/** The last of the matching proposals to be decided, which need not be the last submitted. */
export async function lastDecided(
  database: Queries,
  criteria: ProposalCriteria & { workspace: string; size: number; status: 'APPROVED' | 'DENIED' },
): Promise<ProposalRow | undefined> {
  const { size } = criteria;
  const search = { ...criteria, from: 0, to: size, newestFirst: true, limit: 1 };
  const [last] = await searchProposals(database, search);
  if (!last?.decided) return undefined;
  const overtaken = { ...search, to: last.position, limit: Infinity };
  const conditions = await conditionsOf(database, overtaken);
  let latest = last;
  const clauses = [[decidedLateFrom(last.decided)], ...conditions.flatMap((each) => each.clauses)];
  for await (const rows of candidateRows(database, proposals, clauses, overtaken)) {
    for (const row of rows.map((each) => proposalAsOf(each, size))) {
      if ((row.decided ?? 0) > (latest.decided ?? 0) && conditions.every(({ holds }) => holds(row)))
        latest = row;
    }
  }
  return latest;
}

/** In the order of how rare a match usually is, since a search stops looking at the first clause that runs out. */
async function conditionsOf(database: Queries, search: ProposalSearch): Promise<Condition[]> {
  const { reference, attempt, resource, place, reviewer, code, tier, monitor, grant, agent, status, drill } =
    search;
  const conditions = [
    reference !== undefined &&
      having(
        'reference_digest',
        ...[...new Set([reference, search.redactedReference ?? reference])].map(digestOf),
      ),
    attempt !== undefined && having('attempt', attempt),
    drill !== undefined &&
      (drill ? having('drill', 1) : { clauses: [], holds: (row: ProposalRow) => row.drill === null }),
    resource?.kind === 'tree' && resource.pattern.length > 0 && along(placeOf(resource.pattern, '*')),
    resource !== undefined && (await aimedAt(database, search.workspace, resource)),
    place !== undefined && along(placeOf(place.path)),
    place !== undefined && filed('target', `tree:${place.tree}`),
    reviewer !== undefined && having('reviewer', reviewer),
    code !== undefined && having('code', code),
    tier !== undefined && tagged('routing_tags', termOf('tier', tier)),
    monitor !== undefined && tagged('routing_tags', termOf('monitor', monitor)),
    grant !== undefined && tagged('decision_tags', termOf('grant', grant)),
    agent !== undefined && filed('agent', agent),
    status !== undefined && inStatus(status, search.size),
  ];
  return conditions.filter((condition) => condition !== false);
}

function having(column: keyof ProposalRow, ...values: (string | number)[]): Condition {
  return {
    clauses: [equal(proposals, column, values)],
    holds: (row) => values.some((value) => row[column] === value),
  };
}

function filed(column: 'agent' | 'target', value: string): Condition {
  return { clauses: [filedUnder([termOf(column, value)])], holds: (row) => row[column] === value };
}

function tagged(column: 'routing_tags' | 'decision_tags', tag: string): Condition {
  return {
    clauses: [everFiledUnder(tag)],
    holds: (row) => row[column]?.split(' ').includes(tag) ?? false,
  };
}

function inStatus(status: string, size: number): Condition {
  const pending = [...equal(proposals, 'pending', [1]), decidedLateFrom(size)];
  return {
    clauses: [status === 'PENDING' ? pending : everFiledUnder(termOf('status', status))],
    holds: (row) => row.status === status,
  };
}

function decidedLateFrom(position: number): Clause[number] {
  // Selected apart, or a planner might walk the whole table in order to save sorting these few.
  const table = `(SELECT workspace, position + 0 AS position, decided_late FROM ${proposals.options.name}) AS late`;
  return { table, condition: 'decided_late >= ?', values: [position] };
}

function along(pattern: Place): Condition {
  return {
    clauses: termsAlong(pattern).map(filedUnder),
    holds: ({ places }) => (JSON.parse(places ?? '[]') as Place[]).some((each) => liesAlong(pattern, each)),
  };
}

async function aimedAt(database: Queries, workspace: string, resource: Resource): Promise<Condition> {
  const wanted = `${resource.kind}:${resource.kind === 'tree' ? resource.tree : resource.glob}`;
  if (!wanted.includes('*')) return filed('target', wanted);
  const isWanted = (target: string | null): boolean => {
    const name = target?.slice(target.indexOf(':') + 1) ?? '';
    return (
      target !== null &&
      bearsOn(resource, target.startsWith('tool:') ? { tool: name } : { tree: name, path: [] })
    );
  };
  const known = await knownTargets(database, workspace);
  const matched = known.filter(isWanted);
  const isListed = known.length < MAX_LISTED_TARGETS && matched.length <= MAX_MATCHED_TARGETS;
  return {
    clauses: isListed ? [filedUnder(matched.map((target) => termOf('target', target)))] : [],
    holds: (row) => isWanted(row.target),
  };
}

/** The tools that have been proposed; undefined if there are too many to list. */
export async function knownTools(database: Queries, workspace: string): Promise<string[] | undefined> {
  const targets = await knownTargets(database, workspace);
  if (targets.length >= MAX_LISTED_TARGETS) return undefined;
  return targets.flatMap((target) => (target.startsWith('tool:') ? [target.slice('tool:'.length)] : []));
}

/** One step through the index for each target, however many proposals it has. */
async function knownTargets(database: Queries, workspace: string): Promise<string[]> {
  const prefix = termOf('target', '');
  const next = `SELECT MIN(term) FROM ${terms.options.name} WHERE workspace = ? AND term < '${prefix}~' AND term >`;
  const rows = await database.query<{ name: string }>(
    `WITH RECURSIVE found (name) AS (
       ${next} '${prefix}' UNION ALL SELECT (${next} found.name) FROM found WHERE found.name IS NOT NULL)
     SELECT name FROM found WHERE name IS NOT NULL LIMIT ${MAX_LISTED_TARGETS}`,
    [workspace, workspace],
  );
  return rows.map(({ name }) => name.slice(prefix.length));
}
