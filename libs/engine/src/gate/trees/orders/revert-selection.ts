// Which proposals a revert is asked to undo.
import type { MutationInputs } from '@docket/contract';
import { badInputAt, Refusal, type RefusalCode } from '@docket/events';
import { decidedBetween, proposalsAt, type ProposalRow } from '@docket/views';
import { toPosition } from '../../../core/reading/paging';
import type { Workspace } from '../../../core/workspaces/workspaces';

export type RevertArgs = MutationInputs['revertPatches'];

/** A revert is one event, for which the workspace's other writes wait. */
const MAX_PROPOSALS = 20_000;
const ROWS_AT_ONCE = 500;

/** Each is an approved patch to the tree, before the ledger had this size. */
export async function selectProposals(
  workspace: Workspace,
  args: RevertArgs,
  size: number,
): Promise<Set<number>> {
  const { tree, proposals, agent, since, until } = args;
  await workspace.projector.reach(size);
  if (typeof agent === 'string' && !proposals) {
    if (!since) throw badInputAt(['since'], 'is needed with "agent"');
    if (until && until <= since) throw badInputAt(['until'], 'must be later than "since"');
    return patchesOf(workspace, { tree, agent, since, until }, size);
  }
  if (!proposals || typeof agent === 'string' || since || until)
    throw new Refusal('BAD_INPUT', 'Give either "proposals", or "agent" and "since".');
  if (proposals.length === 0) throw badInputAt(['proposals'], 'is empty');
  refuseTooMany(proposals.length);
  return namedPatches(workspace, tree, proposals, size);
}

async function patchesOf(
  { name: workspace, views, ledger: { history } }: Workspace,
  { tree, agent, since, until }: { tree: string; agent: string; since: string; until?: string | null },
  size: number,
): Promise<Set<number>> {
  const [from, to] = [
    await history.sizeBefore(since, size),
    until ? await history.sizeBefore(until, size) : size,
  ];
  const search = { workspace, size, from, to, newestFirst: false, limit: MAX_PROPOSALS };
  const criteria = { agent, place: { tree, path: [] }, status: 'APPROVED', drill: false } as const;
  const found = new Set<number>();
  for await (const rows of decidedBetween(views, { ...search, ...criteria })) {
    for (const { position } of rows) found.add(position);
    refuseTooMany(found.size);
  }
  return found;
}

async function namedPatches(
  { name, views }: Workspace,
  tree: string,
  ids: string[],
  size: number,
): Promise<Set<number>> {
  const found = new Set<number>();
  for (let start = 0; start < ids.length; start += ROWS_AT_ONCE) {
    const part = ids.slice(start, start + ROWS_AT_ONCE);
    const rows = await proposalsAt(
      views,
      { workspace: name, size },
      part.flatMap((id) => toPosition(id) ?? []),
    );
    const rowsById = new Map(rows.map((row) => [String(row.position), row]));
    for (const [index, id] of part.entries()) {
      const [code, message] = problemWith(id, rowsById.get(id), tree) ?? [];
      if (code && message)
        throw new Refusal(code, message, { issues: [{ path: ['proposals', start + index], message }] });
      found.add(Number(id));
    }
  }
  return found;
}

function problemWith(
  id: string,
  row: ProposalRow | undefined,
  tree: string,
): [RefusalCode, string] | undefined {
  if (!row) return ['NOT_FOUND', `There is no proposal ${JSON.stringify(id.slice(0, 100))}.`];
  const { target, drill, status } = row;
  if (target?.startsWith('tool:'))
    return ['BAD_INPUT', `Proposal ${id} is a tool call, and only a patch can be undone.`];
  if (target !== null && target !== `tree:${tree}`)
    return [
      'BAD_INPUT',
      `Proposal ${id} is a patch to the tree ${target.slice('tree:'.length)}, not to ${tree}.`,
    ];
  if (drill) return ['BAD_INPUT', `Proposal ${id} is a drill, which changed nothing.`];
  if (status === 'DENIED') return ['BAD_INPUT', `Proposal ${id} was denied, so it changed nothing.`];
  if (status === 'PENDING')
    return ['CONFLICT', `Proposal ${id} is still waiting, and has changed nothing yet.`];
  return undefined;
}

function refuseTooMany(count: number): void {
  if (count <= MAX_PROPOSALS) return;
  throw new Refusal(
    'TOO_LARGE',
    `One revert undoes at most ${MAX_PROPOSALS} patches. Undo them in parts, the latest first, with "since" and "until".`,
  );
}
