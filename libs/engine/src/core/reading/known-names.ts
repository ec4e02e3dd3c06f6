// A mistyped name would match nothing, and so get the reassuring answer "none".
import {
  catalogue,
  decodeLeaf,
  GROUP_PREFIX,
  KERNEL_ACTOR,
  Refusal,
  refusingAt,
  SERVER_ACTOR,
  WORKSPACE_SUBJECT,
} from '@docket/events';
import { parseResource, policyOf, suggestion, TRIGGERS } from '@docket/kernel';
import { knownTools, searchProposals, type ProposalCriteria } from '@docket/views';
import { readsAll } from '../visibility/readers';
import { seesAllContent, seesAllProposals, type Caller } from '../workspaces/caller';
import { toPosition } from './paging';

/** No name is longer. */
const MAX_NAME_LENGTH = 256;

type Field =
  'agent' | 'reviewer' | 'actor' | 'subject' | 'tier' | 'resource' | 'grant' | 'attempt' | 'trigger';
export type NamingFilter = Partial<Record<Field, string | null>> & { types?: string[] | null };

/** Says what was probably meant, if anything is near. */
export function unknownName(kind: string, name: string, known: Iterable<string>): Refusal {
  const given = name.slice(0, MAX_NAME_LENGTH);
  return new Refusal('NOT_FOUND', `There is no ${kind} ${JSON.stringify(given)}.${suggestion(given, known)}`);
}

/** Checks only the kinds of name that the caller may list, so that a refusal gives nothing away. */
export async function checkNames(caller: Caller, filter: NamingFilter): Promise<void> {
  const { agent, reviewer, actor, subject, tier, resource, grant, attempt, trigger, types } = filter;
  // The caller has just caught up with the ledger, and no principal or tree ever goes away.
  const state = caller.workspace.ledger.unsettledState;
  for (const type of types ?? []) requireAmong('event type', type, Object.keys(catalogue), 'BAD_INPUT');
  requireAmong('trigger', trigger, TRIGGERS, 'BAD_INPUT');

  if (readsAll(caller.principal, 'principals')) {
    const requirePrincipal = (id: string | null | undefined, ...others: string[]): void => {
      if (typeof id === 'string' && !state.principals.has(id))
        requireAmong('principal', id, [...state.principals.keys(), ...others]);
    };
    requirePrincipal(agent);
    requirePrincipal(reviewer);
    requirePrincipal(actor, KERNEL_ACTOR, SERVER_ACTOR);
    requirePrincipal(subject, WORKSPACE_SUBJECT);
  }
  if (!seesAllProposals(caller)) return;

  await requireEventAt(caller, 'grant', grant, ['GrantIssued']);
  await requireEventAt(caller, 'attempt', attempt, ['AttemptStarted', 'AttemptRestarted', 'AttemptImported']);
  // A tier may have left the policy, and a denied patch may name a tree that never was.
  if (typeof tier === 'string' && !policyOf(state).tiers.has(tier) && !(await hasProposal(caller, { tier })))
    throw unknownName('tier', tier, policyOf(state).tiers.keys());
  const place =
    typeof resource === 'string' ? refusingAt('resource', () => parseResource(resource)) : undefined;
  if (place?.kind !== 'tree' || place.tree === '*' || state.trees.has(place.tree) || !seesAllContent(caller))
    return;
  if (!(await hasProposal(caller, { resource: { ...place, pattern: [] } })))
    throw unknownName('tree', place.tree, state.trees.keys());
}

/** A filter on who holds a grant. A group exists by being named, so only a principal can be unknown. */
export function holderFilter(to: string | undefined): NamingFilter {
  return to?.startsWith(GROUP_PREFIX) ? {} : { agent: to };
}

/** The tools that have been proposed. Undefined if there are too many to list. */
export async function proposedTools({ workspace }: Caller): Promise<string[] | undefined> {
  await workspace.projector.reach(workspace.ledger.size);
  return knownTools(workspace.views, workspace.name);
}

function requireAmong(
  kind: string,
  name: string | null | undefined,
  known: readonly string[],
  code: 'NOT_FOUND' | 'BAD_INPUT' = 'NOT_FOUND',
): void {
  if (typeof name === 'string' && !known.includes(name))
    throw new Refusal(code, unknownName(kind, name, known).message);
}

async function requireEventAt(
  { workspace }: Caller,
  kind: string,
  id: string | null | undefined,
  types: string[],
): Promise<void> {
  if (typeof id !== 'string') return;
  const position = toPosition(id);
  const [stored] = position === undefined ? [] : await workspace.ledger.history.readAt([position]);
  if (!stored || !types.includes(decodeLeaf(stored).type)) throw unknownName(kind, id, []);
}

async function hasProposal({ workspace, size }: Caller, criteria: ProposalCriteria): Promise<boolean> {
  await workspace.projector.reach(size);
  const range = { workspace: workspace.name, size, from: 0, to: size, newestFirst: false, limit: 1 };
  return (await searchProposals(workspace.views, { ...criteria, ...range })).length > 0;
}
