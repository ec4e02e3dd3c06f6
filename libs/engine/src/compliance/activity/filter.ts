// Reads what an Activity filter names. A mistyped name is refused, since it would get the reassuring answer "none".
import type { ActivityFilter } from '@docket/contract';
import {
  badInputAt,
  id as validId,
  KERNEL_ACTOR,
  Refusal,
  SERVER_ACTOR,
  WORKSPACE_SUBJECT,
} from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import { searchActs, type ActFilter } from '@docket/views';
import { withoutNulls } from '../../core/reading/inputs';
import { unknownName } from '../../core/reading/known-names';
import { positionRange } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

/** The names that exist now. One that has gone is known by the acts on it. */
const NAMES: Record<string, (state: WorkspaceState) => Iterable<string>> = {
  group: ({ principals }) => [...principals.values()].flatMap(({ groups }) => groups),
  tree: ({ trees }) => trees.keys(),
  study: ({ studies }) => studies.keys(),
  webhook: ({ webhooks }) => webhooks.keys(),
  incident: () => [],
  grant: () => [],
  'access-review': () => [],
  change: () => [],
};

/** For callers who see all content. It waits until the views hold all that the caller can have seen. */
export async function readFilter(caller: Caller, where: ActivityFilter): Promise<ActFilter> {
  const { person, subject, kinds, since, until, batch } = withoutNulls(where);
  if (since !== undefined && until !== undefined && since >= until)
    throw badInputAt(['until'], 'must lie after the start of the period');
  const { name: workspace, projector } = caller.workspace;
  await projector.reach(caller.size);
  const { from, to } = await positionRange(caller, {}, { since, until });
  const filter = {
    workspace,
    from,
    to,
    kinds,
    actor: person === undefined ? undefined : actorNamed(caller, person),
    subject: subject === undefined ? undefined : await subjectNamed(caller, subject),
  };
  return batch === undefined ? filter : { ...filter, ...(await batchAt(caller, filter, batch)) };
}

function actorNamed(caller: Caller, name: string): string {
  const isDocket = name.toLowerCase() === 'docket' && !stateOf(caller).principals.has(name);
  return isDocket || name === SERVER_ACTOR || name === KERNEL_ACTOR
    ? SERVER_ACTOR
    : principalNamed(caller, name);
}

function principalNamed(caller: Caller, name: string): string {
  const { principals, people } = stateOf(caller);
  if (principals.has(name)) return name;
  const known = [...people].flatMap(([id, person]) =>
    [person.name, person.email].flatMap((text) => (text ? [{ id, text }] : [])),
  );
  const [found, ...namesakes] = new Set(
    known.filter(({ text }) => text.toLowerCase() === name.toLowerCase()).map(({ id }) => id),
  );
  if (found === undefined)
    throw unknownName('person or agent', name, [...principals.keys(), ...known.map(({ text }) => text)]);
  if (namesakes.length > 0)
    throw new Refusal(
      'BAD_INPUT',
      `${namesakes.length + 1} people have that name. Give an address or an id.`,
    );
  return found;
}

async function subjectNamed(caller: Caller, subject: string): Promise<string> {
  if (subject === WORKSPACE_SUBJECT) return subject;
  const [, kind, name = ''] = /^([a-z-]+):(.*)$/s.exec(subject) ?? [];
  if (kind === undefined) return principalNamed(caller, subject);
  if (!Object.hasOwn(NAMES, kind))
    throw badInputAt(
      ['subject'],
      `must be a person, an agent, or begin with one of ${Object.keys(NAMES)
        .map((each) => `${each}:`)
        .join(' ')}`,
    );
  const { name: workspace, views } = caller.workspace;
  const anyAct = { workspace, subject, from: 0, to: caller.size, newestFirst: false, limit: 1 };
  if (validId.safeParse(name).success && (await searchActs(views, anyAct)).length > 0) return subject;
  const known = [...(NAMES[kind]?.(stateOf(caller)) ?? [])];
  if (!known.includes(name)) throw unknownName(kind, name, known);
  return subject;
}

async function batchAt(
  caller: Caller,
  filter: ActFilter,
  position: number,
): Promise<Pick<ActFilter, 'batch'>> {
  const only = { from: position, to: Math.min(position + 1, caller.size), newestFirst: false, limit: 1 };
  const [act] = await searchActs(caller.workspace.views, {
    workspace: filter.workspace,
    subject: filter.subject,
    ...only,
  });
  if (!act?.batch) throw new Refusal('NOT_FOUND', `No batch of acts stands at position ${position}.`);
  return { batch: act.batch };
}

/** The caller has just caught up with the ledger, and no principal ever goes away. */
function stateOf({ workspace }: Caller): WorkspaceState {
  return workspace.ledger.unsettledState;
}
