import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { TreeMember, TreeView } from '@docket/client';
import { Refusal, requireEvent } from '@docket/events';
import { nodeAt, parsePointer, type Json, type Path } from '@docket/json';
import { readsEverything, readTree, refuseUnfitValue } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { pageSize, startPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import { currentPrincipal, type Caller } from '../core/caller';
import { positionBeforeUnjudged } from './monitor-view';
import { membersOf } from './tree-members';

/** Each step is a read of the past. */
const MAX_STEPS_BACK = 10;

type NodeArgs = { name: string; path: string | null } & AtArgs;

@Resolver()
export class TreesResolver extends FeatureResolver {
  @Query()
  async tree(
    @CurrentCaller() caller: Caller,
    @Args() { name, path: pointer, at }: NodeArgs,
  ): Promise<TreeView | null> {
    const path = readPath(pointer);
    let view = await this.treeAt(caller, name, path, at);
    for (let steps = 0; view && steps < MAX_STEPS_BACK; steps++) {
      const position = await positionBeforeUnjudged(caller, view.version);
      if (position === undefined) break;
      view = await this.treeAt(caller, name, path, { position });
    }
    return view;
  }

  private treeAt(caller: Caller, name: string, path: Path, at: AtArgs['at']): Promise<TreeView | null> {
    return this.read(caller, at, (then, now) => {
      // A DENY of READ may seem to have expired.
      const { problem } = caller.workspace.ledger.clock;
      if (problem !== undefined && !readsEverything(caller.principal))
        throw new Refusal('UNAVAILABLE', `Trees cannot be read for now: ${problem}.`);
      const reader = { ...now, principal: currentPrincipal(now.state, caller) };
      const seen = readTree(name, then.state.trees.get(name), path, reader);
      return seen
        ? { name, version: seen.version, exists: seen.value !== undefined, value: seen.value }
        : null;
    });
  }

  @Query()
  treeNames(@CurrentCaller() caller: Caller, @Args() { at }: AtArgs): Promise<string[]> {
    return this.read(caller, at, ({ state }) => [...state.trees.keys()].sort());
  }

  @Query()
  treeMembers(@CurrentCaller() caller: Caller, @Args() args: NodeArgs & PageArgs): Promise<Page<TreeMember>> {
    const [path, start, size] = [
      readPath(args.path),
      startPosition(args),
      pageSize(args, this.settings.limits),
    ];
    return this.read(caller, args.at, ({ state }) => {
      const { value, version = 0 } = state.trees.get(args.name) ?? {};
      return membersOf(nodeAt(value, path), version, start, size);
    });
  }

  @Mutation()
  async createTree(
    @CurrentCaller() caller: Caller,
    @Args() { name, value }: { name: string; value: Json },
  ): Promise<TreeView> {
    refuseUnfitValue('value', value, this.settings.limits.jsonDepth);
    const events = await this.record(caller, { type: 'TreeCreated', data: { name }, content: { value } });
    const { position, content } = requireEvent(events, 'TreeCreated');
    return { name, version: position, exists: true, value: content.value };
  }
}

function readPath(pointer: string | null): Path {
  const path = parsePointer(pointer ?? '');
  if (!path) throw new Refusal('BAD_INPUT', '"path" must be a JSON Pointer, such as /invoices/7.');
  return path;
}
