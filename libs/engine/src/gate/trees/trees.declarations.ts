import type { At, TreeMember, TreeValue, TreeView } from '@docket/contract';
import { Refusal, requireEvent } from '@docket/events';
import { cloneJson, JsonText, nodeAt, type Path } from '@docket/json';
import { readsEverything, readTree, refuseUnfitValue } from '@docket/kernel';
import { memoryOf } from '../../core/admission/memory-of';
import { command, query } from '../../core/bus/declare';
import { readPath } from '../../core/reading/inputs';
import { pageSize, startPosition, type Page } from '../../core/reading/paging';
import { readState, readTreeAt } from '../../core/reading/read-state';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { record } from '../../core/writing/record-input';
import { freezeView } from './freeze-view';
import { positionBeforeUnjudged } from './monitor-view';
import { copyWithin } from './tree-copies';
import { membersOf } from './tree-members';

/** Each step is a read of the past. */
const MAX_STEPS_BACK = 10;
const MAX_NODE_BYTES = 64 * 1024;

export const TreeQuery = query('tree', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  async run(caller, { name, path: pointer, at }): Promise<TreeView | null> {
    const path = readPath(pointer);
    let view = await treeAt(caller, name, path, at);
    for (let steps = 0; view && steps < MAX_STEPS_BACK; steps++) {
      const position = await positionBeforeUnjudged(caller, view.version);
      if (position === undefined) break;
      view = await treeAt(caller, name, path, { position });
    }
    return view;
  },
});

function treeAt(
  caller: Caller,
  name: string,
  path: Path,
  at: At | null | undefined,
): Promise<TreeView | null> {
  return copyWithin(caller, { name, path, isPast: !!at }, () => copyTree(caller, name, path, at));
}

async function copyTree(
  caller: Caller,
  name: string,
  path: Path,
  at: At | null | undefined,
): Promise<TreeView | null> {
  const view = await readTreeAt(caller, name, at, (tree, now, freeze) => {
    // A DENY of READ may seem to have expired.
    const { problem } = caller.workspace.ledger.clock;
    if (problem !== undefined && !readsEverything(caller.principal))
      throw new Refusal('UNAVAILABLE', `Trees cannot be read for now: ${problem}.`);
    const reader = { ...now, principal: currentPrincipal(now.state, caller) };
    const seen = readTree(name, tree, path, reader);
    if (!seen) return null;
    const value = seen.value === undefined ? undefined : new JsonText(seen.value);
    return { name, version: seen.version, exists: value !== undefined, value, freeze };
  });
  return (
    view && { ...view, frozen: view.freeze !== undefined, freeze: await freezeView(caller, view.freeze) }
  );
}

export const TreeNamesQuery = query('treeNames', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  run(caller, { at }): Promise<string[]> {
    return readState(caller, at, ({ state }) => [...state.trees.keys()].sort());
  },
});

export const TreeMembersQuery = query('treeMembers', {
  roles: ['OPERATOR', 'AUDITOR'],
  run(caller, args): Promise<Page<TreeMember>> {
    const [path, start, size] = [
      readPath(args.path),
      startPosition(args),
      pageSize(args, caller.workspace.limits),
    ];
    return readTreeAt(caller, args.name, args.at, (tree) => {
      const { value, version = 0 } = tree ?? {};
      return membersOf(nodeAt(value, path), version, start, size);
    });
  },
});

export const TreeNodeQuery = query('treeNode', {
  roles: ['OPERATOR', 'AUDITOR'],
  run(caller, { name, path: pointer }): Promise<TreeValue | null> {
    const path = readPath(pointer);
    return readTreeAt(caller, name, undefined, (tree) => {
      if (!tree) return null;
      const node = nodeAt(tree.value, path);
      const tooLarge = memoryOf(node, MAX_NODE_BYTES) > MAX_NODE_BYTES;
      const value = node === undefined || tooLarge ? null : cloneJson(node);
      return { exists: node !== undefined, value, tooLarge, version: tree.version };
    });
  },
});

export const CreateTreeCommand = command('createTree', {
  records: 'TreeCreated',
  async run(caller, { name, value }): Promise<TreeView> {
    refuseUnfitValue('value', value, caller.workspace.limits.jsonDepth);
    const events = await record(caller, { type: 'TreeCreated', data: { name }, content: { value } });
    const { position, content } = requireEvent(events, 'TreeCreated');
    return { name, version: position, exists: true, value: content.value, frozen: false };
  },
});
