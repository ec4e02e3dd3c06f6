import { Inject } from '@nestjs/common';
import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Checkpoint, Rebuild, Workspace } from '@docket/client';
import { exposedKeysOf } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { Receipts } from '../core/receipts';
import type { Registration } from '../principals/principals.resolver';
import { readsAll } from '../visibility/readers';
import { AcceptRestore } from './accept-restore';
import { CreateWorkspace } from './create-workspace';

@Resolver()
export class WorkspacesResolver extends FeatureResolver {
  @Inject(Receipts) private readonly receipts!: Receipts;

  @Query()
  workspace(@CurrentCaller() caller: Caller, @Args() { at }: AtArgs): Promise<Workspace> {
    const { name, ledger } = caller.workspace;
    return this.read<Workspace>(caller, at, ({ state }) => ({
      name,
      standing: state.halted ? 'HALTED' : 'ACTIVE',
      readOnlyReason: ledger.fault?.reason,
      exposedKeys: exposedKeysOf(state).filter(
        (id) => readsAll(caller.principal, 'principals') || id === caller.principal.id,
      ),
    }));
  }

  @Mutation()
  createWorkspace(@CurrentCaller() caller: Caller, @Args('name') name: string): Promise<Registration> {
    return this.commands.execute(new CreateWorkspace(caller, name));
  }

  @Mutation()
  acceptRestore(@CurrentCaller() caller: Caller, @Args('reason') reason: string): Promise<Checkpoint> {
    return this.commands.execute(new AcceptRestore(caller, reason));
  }

  @Mutation()
  rebuildViews(@CurrentCaller() caller: Caller): Promise<Rebuild> {
    return this.receipts.once(caller, { mutation: 'rebuildViews', args: {} }, () =>
      caller.workspace.projector.rebuild(),
    );
  }

  @Mutation()
  noop(): boolean {
    return true;
  }
}
