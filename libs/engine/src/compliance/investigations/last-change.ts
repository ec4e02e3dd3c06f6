import type { At, LastChange } from '@docket/contract';
import { decodeEvent, Refusal, TREE_ORDERS } from '@docket/events';
import { formatPointer, kindOfChange } from '@docket/json';
import { bearsOn, parseResource } from '@docket/kernel';
import { lastDecided, matchingEvents } from '@docket/views';
import { nameOf } from '../../core/reading/names';
import { toMoment } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { loadGrants } from '../../gate/grants/grant-view';
import { loadProposals, type ProposalView } from '../../gate/proposals/proposal-view';
import { staysOf, type Stay } from './former-places';
import { exposedPlace, ValueWatch, type SeenChange, type TreePlace } from './value-watch';

/** Reaching a past state folds about this much anyway, so after one miss a whole stretch is watched. */
export const STRETCH_EVENTS = 10_000;

export type LastChangeView = Omit<LastChange, 'proposal'> & { proposal?: ProposalView };

/** The views say which patches name the place. Whether one changed the value is seen by folding it again. */
export async function findLastChange(
  caller: Caller,
  place: TreePlace,
  at: At | null | undefined,
): Promise<LastChangeView | undefined> {
  const { ledger, projector, pastReads } = caller.workspace;
  const moment = toMoment(at);
  const present = await ledger.read((state) => {
    const version = state.trees.get(place.tree)?.version;
    if (version === undefined)
      throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(place.tree)}.`);
    const moves = state.moves.get(place.tree) ?? [];
    return { size: state.size, version, moves, exposed: exposedPlace(state, place) };
  });
  const size = moment ? await ledger.history.sizeAt(moment, caller.size) : present.size;
  // Loading a past state is most of the cost, and a tree that has not changed since needs none.
  const exposed = present.version < size ? present.exposed : undefined;
  await projector.reach(size);
  for (const stay of staysOf(present.moves, place, size)) {
    const change = await pastReads.run(caller.principal.id, () =>
      ledger.history.consistently(() => find(caller.workspace, stay, stay.to === size ? exposed : undefined)),
    );
    // The move that brought the value here did not change it.
    if (change && change.event.position > stay.from)
      return viewOf({ ...caller, size: present.size }, stay.place, change);
  }
  return undefined;
}

async function find(
  workspace: Workspace,
  { place, from, to: size }: Stay,
  known?: TreePlace,
): Promise<SeenChange | undefined> {
  const { history } = workspace.ledger;
  let exposed = known ?? exposedPlace(await history.stateAt(size, [place.tree]), place);
  const { replayEvents } = workspace.limits;
  const pace = workspace.pacer.begin();
  for (let [end, watched] = [size, 0]; ;) {
    const suspect = await lastWrite(workspace, exposed, end);
    if (suspect === undefined || suspect <= from) return undefined;
    end = watched === 0 ? suspect : Math.max(from, suspect - STRETCH_EVENTS);
    const state = await history.stateAt(end, [place.tree]);
    // What is an object later may have been an array then.
    exposed = exposedPlace(state, place);
    const watch = new ValueWatch(state, place);
    for await (const page of history.scan(end, suspect + 1)) {
      for (const stored of page) watch.feed(decodeEvent(stored));
      await pace();
    }
    if (watch.last || end === from) return watch.last;
    watched += suspect + 1 - end;
    if (watched > replayEvents) {
      throw new Refusal(
        'TOO_LARGE',
        `The value has not changed since position ${end}, where the search reached its limit of ${replayEvents} events. Ask again at that position.`,
      );
    }
  }
}

/** The last event before `size` that may have changed the place. */
export async function lastWrite(
  { name: workspace, ledger, views }: Workspace,
  place: TreePlace,
  size: number,
): Promise<number | undefined> {
  const patched =
    (await lastDecided(views, { workspace, size, place, status: 'APPROVED', drill: false }))?.decided ??
    undefined;
  const others = {
    workspace,
    from: patched ?? 0,
    to: size,
    newestFirst: true,
    limit: 1,
    types: ['TreeCreated', 'ScopeRestored', ...TREE_ORDERS],
  };
  for await (const positions of matchingEvents(views, others)) {
    for (const position of positions) {
      const { tree, name = tree } = (await ledger.history.leafAt(position)).data;
      if (name === place.tree) return position;
    }
  }
  return patched;
}

async function viewOf(
  caller: Caller,
  place: TreePlace,
  { event, kind, by, before, after }: SeenChange,
): Promise<LastChangeView> {
  const { type, position, time, data } = event;
  const isPatch = type === 'ProposalDecided' || type === 'ScopeRestored';
  const writers = (await loadGrants(caller.workspace, isPatch ? (data.allowedBy ?? []) : [])).filter(
    ({ access }) => access.some((each) => each !== 'READ'),
  );
  const bearing = writers.filter(({ resource }) => bearsOn(parseResource(resource), place));
  return {
    position,
    time,
    path: formatPointer(place.path),
    kind,
    changedBy: by,
    changedByName: nameOf(caller, by),
    proposal: type === 'ProposalDecided' ? (await loadProposals(caller, [data.proposal]))[0] : undefined,
    grants: bearing,
    access: kindOfChange(before, after),
    before,
    after,
  };
}
