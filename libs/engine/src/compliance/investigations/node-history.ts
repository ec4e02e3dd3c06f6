import type { TreeChange, TreeRevision } from '@docket/contract';
import { decodeEvent, type LedgerEvent } from '@docket/events';
import {
  differences,
  formatPointer,
  materialize,
  nodeAt,
  parsePatch,
  Patcher,
  type Json,
  type JsonNode,
} from '@docket/json';
import { evolve, requireTree, type WorkspaceState } from '@docket/kernel';
import { nameOf } from '../../core/reading/names';
import { pageSize, startPosition, type Page, type PageArgs } from '../../core/reading/paging';
import { shownChange } from '../../core/reading/tree-values';
import { wordsOf } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from '../../gate/proposals/proposal-view';
import { stayBefore, staysOf, type Stay } from './former-places';
import { lastWrite, STRETCH_EVENTS } from './last-change';
import { exposedPlace, writeBy, type TreePlace } from './value-watch';

const MAX_CHANGES = 100;
/** Each loads a past state, so a page ends after this many. */
const MAX_STRETCHES = 5;
/** A page of large changes ends early, once it holds this much. */
const MAX_PAGE_BYTES = 8 * 1024 * 1024;

export type Revision = Omit<TreeRevision, 'proposal'> & {
  proposal?: () => Promise<ProposalView | undefined>;
};

/** As for `lastChange`, the views say where to look, and folding a stretch again says what changed. */
export async function readNodeHistory(
  caller: Caller,
  place: TreePlace,
  args: PageArgs,
): Promise<Page<Revision>> {
  const { ledger, projector, pastReads, limits } = caller.workspace;
  const [count, cursor] = [pageSize(args, limits), startPosition(args) - 1];
  const present = await ledger.read((state) => {
    const { version } = requireTree(state, place.tree);
    const stays = staysOf(state.moves.get(place.tree) ?? [], place, state.size);
    return { size: state.size, version, stays, exposed: exposedPlace(state, place) };
  });
  const size = cursor < 0 ? present.size : Math.min(cursor, present.size);
  await projector.reach(size);
  return pastReads.run(caller.principal.id, () =>
    ledger.history.consistently(() => {
      const exposed = present.version < size ? present.exposed : undefined;
      return pageBefore({ ...caller, size: present.size }, present.stays, exposed, size, count);
    }),
  );
}

async function pageBefore(
  caller: Caller,
  stays: Stay[],
  firstExposed: TreePlace | undefined,
  size: number,
  count: number,
): Promise<Page<Revision>> {
  const { workspace } = caller;
  const { history } = workspace.ledger;
  const pace = workspace.pacer.begin();
  const nodes: Revision[] = [];
  let [exposed, end, bytesLeft] = [firstExposed, size, MAX_PAGE_BYTES];
  for (let stretches = 0; ; stretches++) {
    const { place, from } = stayBefore(stays, end);
    exposed ??= exposedPlace(await history.stateAt(end, [place.tree]), place);
    const suspect = await lastWrite(workspace, exposed, end);
    if (suspect === undefined || stretches === MAX_STRETCHES || nodes.length === count) {
      const hasNextPage = suspect !== undefined;
      return { nodes, pageInfo: { hasNextPage, endCursor: String(hasNextPage ? suspect + 1 : end) } };
    }
    // The move that brought the node here is a write, so no suspect is earlier than that.
    end = Math.max(from, suspect - STRETCH_EVENTS);
    const state = await history.stateAt(end, [place.tree]);
    exposed = exposedPlace(state, stayBefore(stays, end).place);
    const latest = new LatestRevisions(count - nodes.length, bytesLeft);
    for await (const page of history.scan(end, suspect + 1)) {
      for (const event of page.map(decodeEvent)) {
        latest.add(revisionBy(caller, state, place, event));
        evolve(state, event);
      }
      await pace();
    }
    nodes.push(...latest.kept.map(({ revision }) => revision).reverse());
    bytesLeft -= latest.bytes;
    if (latest.hasDropped)
      return { nodes, pageInfo: { hasNextPage: true, endCursor: String(nodes.at(-1)?.position) } };
  }
}

/** A stretch is folded oldest first, and a page wants its newest. */
class LatestRevisions {
  readonly kept: { revision: Revision; bytes: number }[] = [];
  bytes = 0;
  hasDropped = false;

  constructor(
    private readonly maxCount: number,
    private readonly maxBytes: number,
  ) {}

  add(revision: Revision | undefined): void {
    if (!revision) return;
    const { kept } = this;
    const bytes = JSON.stringify(revision).length;
    kept.push({ revision, bytes });
    this.bytes += bytes;
    while (kept.length > this.maxCount || (this.bytes > this.maxBytes && kept.length > 1)) {
      this.bytes -= kept.shift()?.bytes ?? 0;
      this.hasDropped = true;
    }
  }
}

/** Call before the event is folded. Undefined if it does not change the node. */
function revisionBy(
  caller: Caller,
  state: WorkspaceState,
  { tree, path }: TreePlace,
  event: LedgerEvent,
): Revision | undefined {
  const write = writeBy(state, event);
  if (write?.tree !== tree) return undefined;
  const old = state.trees.get(tree);
  const root = event.type === 'TreeCreated' ? event.content.value : patched(old?.value ?? null, write.patch);
  const [before, after] = [nodeAt(old?.value, path), nodeAt(root, path)];
  const changed = differences(before, after);
  if (changed.length === 0) return undefined;

  const { position, time } = event;
  const changes = changed.slice(0, MAX_CHANGES).map(({ path: inner }): TreeChange => {
    const node = nodeAt(after, inner);
    const edit = {
      path: [...path, ...inner],
      before: nodeAt(before, inner),
      after: node && materialize(node),
    };
    const shown = shownChange(edit);
    return {
      ...shown,
      before: { ...shown.before, version: old?.version },
      after: { ...shown.after, version: position },
    };
  });
  const submitted = event.type === 'ProposalDecided' ? state.undecided.get(event.data.proposal) : undefined;
  const id = submitted?.position;
  return {
    position,
    time,
    kind: write.kind,
    changedBy: write.by,
    changedByName: nameOf(caller, write.by),
    proposal: id === undefined ? undefined : async () => (await loadProposals(caller, [id]))[0],
    reason: submitted ? submitted.content.justification : wordsOf(event, 'reason'),
    path: formatPointer(path),
    changes,
    changeCount: changed.length,
  };
}

function patched(value: Json, patch: Json | undefined): JsonNode {
  const patcher = new Patcher(value, 'trial');
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  return patcher.root;
}
