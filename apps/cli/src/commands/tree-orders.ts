import {
  DocketError,
  type FreezeOrder,
  type NodeMove,
  type Repair,
  type Revert,
  type TreeDifference,
} from '@docket/client';
import { MalformedPatchError, parsePatch, type Json } from '@docket/json';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { describeTreeChanges, oneLine, TREE_CHANGES, who } from '../histories/describe';
import { readDocumentFile } from '../histories/flags';
import { count, report } from '../output';
import { readPeriod } from '../times';
import { indented } from './tree';

export interface OrderFlags extends RequestFlags {
  reason: string;
  dryRun?: boolean;
  expect?: string;
}

export interface RepairFlags extends OrderFlags {
  waive?: string[];
}

export interface RevertFlags extends RepairFlags {
  proposals?: string;
  agent?: string;
  since?: string;
  until?: string;
}

interface Order<Result> {
  mutation: string;
  /** Each with its GraphQL type. */
  args: Record<string, [type: string, value: unknown]>;
  fields: string;
  /** What it does in detail, and in a few words that follow "would" or stand in the past. No words if it does nothing. */
  describe(result: Result): { lines: string[]; verbs?: [would: string, did: string]; object?: string };
}

const DIFFERENCE = `difference { ${TREE_CHANGES} }`;
const MAX_IDS = 20;

export async function revert(tree: string, flags: RevertFlags): Promise<void> {
  const { agent, waive } = flags;
  const { since, until } = readPeriod(flags);
  const proposals = flags.proposals?.split(',').map((id) => id.trim());
  if (proposals ? (agent ?? since ?? until) !== undefined : agent === undefined || since === undefined)
    throw new UsageError('Give either --proposals, or --agent and --since.');
  await give<Revert>(tree, flags, {
    mutation: 'revertPatches',
    args: {
      proposals: ['[ID!]', proposals],
      agent: ['ID', agent],
      since: ['DateTime', since],
      until: ['DateTime', until],
      waive: ['[String!]', waive],
    },
    fields: `reverted alreadyReverted conflictCount waived notes ${DIFFERENCE}
      conflicts { path proposal kind changedBy changedByName changedIn position }`,
    describe: (result) => ({
      lines: [
        ...describeDifference(result.difference),
        ...describeConflicts(result),
        ...listed('Already undone', result.alreadyReverted),
        ...listed('Waived', result.waived),
        ...result.notes.map(note),
      ],
      verbs: result.reverted.length > 0 ? ['undo', 'Undid'] : undefined,
      object: `${result.reverted.length.toLocaleString('en-US')} ${result.reverted.length === 1 ? 'patch' : 'patches'} (${some(result.reverted)})`,
    }),
  });
}

export async function repair(tree: string, file: string, flags: RepairFlags): Promise<void> {
  const { value: patch } = await readDocumentFile(file);
  try {
    parsePatch(patch as Json);
  } catch (error) {
    throw error instanceof MalformedPatchError ? new UsageError(`${file}: ${error.message}`) : error;
  }
  await give<Repair>(tree, flags, {
    mutation: 'repairTree',
    args: { patch: ['JSON!', patch], waive: ['[String!]', flags.waive] },
    fields: `waived ${DIFFERENCE}`,
    describe: ({ difference, waived }) => ({
      lines: [...describeDifference(difference), ...listed('Waived', waived)],
      verbs: difference.changeCount > 0 ? ['repair', 'Repaired'] : undefined,
      object: `${count(difference.changeCount, 'place')} in ${tree}`,
    }),
  });
}

export function move(tree: string, from: string, to: string, flags: OrderFlags): Promise<void> {
  return give<NodeMove>(tree, flags, {
    mutation: 'moveNode',
    args: { from: ['String!', from], to: ['String!', to] },
    fields: `from to notes staleProposals disturbedAttempts moved { kind name from to grant newGrant } ${DIFFERENCE}`,
    describe: ({ difference, moved, staleProposals, disturbedAttempts, notes }) => ({
      lines: [
        ...describeDifference(difference),
        moved.length === 0 ? 'No grant or rule moves along.' : 'These move along:',
        ...moved.map((rule) =>
          indented(`${rule.kind.toLowerCase()} ${rule.name}: ${rule.from} -> ${rule.to}`),
        ),
        ...listed('Waiting proposals that can no longer pass', staleProposals),
        ...listed('Attempts that can no longer restart cleanly', disturbedAttempts),
        ...notes.map(note),
      ],
      verbs: ['move', 'Moved'],
      object: oneLine(`${from} to ${to}`),
    }),
  });
}

export function freeze(tree: string, flags: OrderFlags): Promise<void> {
  return give<FreezeOrder>(tree, flags, {
    mutation: 'freezeTree',
    args: {},
    fields: 'frozen denied',
    describe: ({ denied }) => ({
      lines: listed('Waiting patches that it denies', denied),
      verbs: ['freeze', 'Froze'],
      object: tree,
    }),
  });
}

export function thaw(tree: string, flags: OrderFlags): Promise<void> {
  return give<FreezeOrder>(tree, flags, {
    mutation: 'thawTree',
    args: {},
    fields: 'frozen',
    describe: () => ({ lines: [], verbs: ['thaw', 'Thawed'], object: tree }),
  });
}

async function give<Result extends { plan?: string | null; position?: number | null }>(
  tree: string,
  flags: OrderFlags,
  order: Order<Result>,
): Promise<void> {
  const { reason, dryRun = false, expect } = flags;
  const given = Object.entries<[string, unknown]>({
    tree: ['ID!', tree],
    ...order.args,
    expectedPlan: ['String', expect],
  });
  const args = given.filter(([, [, value]]) => value !== undefined);
  const values = Object.fromEntries(args.map(([name, [, value]]) => [name, value]));
  if (flags.request) return requestCommand(order.mutation, values, flags).catch(withWaivers);

  const declared = args.map(([name, [type]]) => `$${name}: ${type}`).join(', ');
  const passed = args.map(([name]) => `${name}: $${name}`).join(', ');
  const mutation = `mutation (${declared}, $reason: String!, $dryRun: Boolean) {
    result: ${order.mutation}(${passed}, reason: $reason, dryRun: $dryRun) { tree plan position ${order.fields} }
  }`;
  const { result } = await connect()
    .request<{ result: Result }>(mutation, { ...values, reason, dryRun }, { timeoutMs: 0 })
    .catch(withWaivers);
  report(flags, { dryRun, ...result }, () => {
    const { lines, verbs, object } = order.describe(result);
    const exactly = result.plan
      ? ` To do exactly this, add --expect ${result.plan} in place of --dry-run.`
      : '';
    const outcome = !verbs
      ? 'Nothing to change.'
      : dryRun
        ? `Dry run: this would ${verbs[0]} ${object}.${exactly}`
        : `${verbs[1]} ${object} at position ${result.position}.`;
    return [...lines, ...(lines.length > 0 ? [''] : []), outcome];
  });
}

/** Names the flags that would let an order pass the invariants that it breaks. */
function withWaivers(error: unknown): never {
  if (!(error instanceof DocketError) || error.code !== 'CONFLICT') throw error;
  const names = new Set(
    error.issues.flatMap(({ path: [field, name] }) => (field === 'waive' ? (name ?? []) : [])),
  );
  if (names.size === 0) throw error;
  const flags = [...names].map(
    (name) => `--waive ${/^[\w.-]+$/.test(`${name}`) ? name : JSON.stringify(name)}`,
  );
  // The server's own message ends by naming the API's argument.
  const problems = error.issues.map(({ message }) => message).join(' ');
  throw new DocketError(
    error.code,
    `Nothing was changed. ${problems} To go ahead all the same, add ${flags.join(' ')}`,
    error.issues,
  );
}

function describeDifference(difference: TreeDifference): string[] {
  if (difference.changeCount === 0) return [];
  return [`${count(difference.changeCount, 'change')}:`, ...describeTreeChanges(difference).map(indented)];
}

function describeConflicts({ conflicts, conflictCount }: Revert): string[] {
  if (conflictCount === 0) return [];
  return [
    `${count(conflictCount, 'conflict')}, where a later write stays:`,
    ...conflicts.map(({ path, proposal, changedBy, changedByName, position }) =>
      indented(
        `${path || '(the whole tree)'}: written in proposal ${proposal}, then by ${who(changedBy, changedByName)} at position ${position}`,
      ),
    ),
    ...(conflictCount > conflicts.length ? [indented(`and ${conflictCount - conflicts.length} more`)] : []),
  ];
}

function listed(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : [oneLine(`${heading}: ${some(items)}`)];
}

function some(items: string[]): string {
  return (
    items.slice(0, MAX_IDS).join(', ') + (items.length > MAX_IDS ? ` and ${items.length - MAX_IDS} more` : '')
  );
}

function note(text: string): string {
  return `! ${oneLine(text)}`;
}
