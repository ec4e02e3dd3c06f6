import { Inject } from '@nestjs/common';
import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Mode, Principal, RegisterInput, Role } from '@docket/client';
import { id as validId, parseOrRefuse, Refusal, refusingAt, type Payload } from '@docket/events';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, toPage, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { hashKey } from '../core/keys';
import { Retries } from '../core/retries';
import { readsAll } from '../visibility/readers';
import { principalView } from './principal-view';

export interface Registration {
  principal: Principal | null;
  key: string;
}

interface UpdateArgs {
  principal: string;
  roles?: Role[] | null;
  groups?: string[] | null;
  reason: string;
  expectedRoles?: Role[] | null;
  expectedGroups?: string[] | null;
}

type PrincipalChange = Payload<
  'PrincipalRegistered' | 'PrincipalUpdated' | 'KeyRotated' | 'ModeSet' | 'RuntimeSet'
>;

@Resolver()
export class PrincipalsResolver extends FeatureResolver {
  @Inject(Retries) private readonly retries!: Retries;

  @Query()
  me(@CurrentCaller() caller: Caller): Promise<Principal | null> {
    return this.view(caller, caller.principal.id);
  }

  @Query()
  principal(
    @CurrentCaller() caller: Caller,
    @Args() { id, at }: { id: string } & AtArgs,
  ): Promise<Principal | null> {
    if (id !== caller.principal.id && !readsAll(caller.principal, 'principals')) {
      throw new Refusal('FORBIDDEN', 'An agent or a monitor may ask only for itself.');
    }
    return this.view(caller, id, at);
  }

  @Query()
  principals(@CurrentCaller() caller: Caller, @Args() args: AtArgs & PageArgs): Promise<Page<Principal>> {
    const size = pageSize(args, this.settings.limits);
    return this.read(caller, args.at, ({ state }) => {
      const ids = [...state.principals.keys()].filter((id) => id > (args.after ?? '')).sort();
      const views = ids.slice(0, size + 1).flatMap((id) => principalView(state, id) ?? []);
      return toPage(views, size, ({ id }) => id);
    });
  }

  @Mutation()
  async register(
    @CurrentCaller() caller: Caller,
    @Args('input') input: RegisterInput,
  ): Promise<Registration> {
    const { key, keyHash } = this.newKey(caller, input.id);
    const { id, groups = [], ...profile } = withoutNulls(input);
    // Checked here, so that a refusal names the field as the caller wrote it.
    const principal = refusingAt('id', () => parseOrRefuse(validId, id));
    const data = { principal, ...profile, groups, keyHash };
    return { principal: await this.change(caller, { type: 'PrincipalRegistered', data }), key };
  }

  @Mutation()
  updatePrincipal(@CurrentCaller() caller: Caller, @Args() args: UpdateArgs): Promise<Principal | null> {
    const { reason, ...data } = withoutNulls(args);
    return this.change(caller, {
      type: 'PrincipalUpdated',
      data,
      content: { reason },
    });
  }

  @Mutation()
  async rotateKey(
    @CurrentCaller() caller: Caller,
    @Args('principal') principal: string,
  ): Promise<Registration> {
    const { key, keyHash } = this.newKey(caller, principal);
    return {
      principal: await this.change(caller, { type: 'KeyRotated', data: { principal, keyHash } }),
      key,
    };
  }

  @Mutation()
  setMode(
    @CurrentCaller() caller: Caller,
    @Args() args: { principal: string; mode: Mode; reason: string; expectedMode?: Mode | null },
  ): Promise<Principal | null> {
    const { reason, ...data } = withoutNulls(args);
    return this.change(caller, { type: 'ModeSet', data, content: { reason } });
  }

  @Mutation()
  setRuntime(
    @CurrentCaller() caller: Caller,
    @Args() { principal, runtime }: { principal: string; runtime: string },
  ): Promise<Principal | null> {
    return this.change(caller, { type: 'RuntimeSet', data: { principal, runtime } });
  }

  private change(caller: Caller, payload: PrincipalChange): Promise<Principal | null> {
    return this.recordAndRead(caller, payload, (state) => principalView(state, payload.data.principal));
  }

  private view(caller: Caller, id: string, at?: AtArgs['at']): Promise<Principal | null> {
    return this.read(caller, at, ({ state }) => principalView(state, id));
  }

  private newKey(caller: Caller, principal: string): { key: string; keyHash: string } {
    const key = this.retries.issueKey(caller, caller.workspace.name, principal);
    return { key, keyHash: hashKey(caller.workspace.ledger.unsettledState.keySalt, key) };
  }
}
