import { Args, Query, Resolver } from '@nestjs/graphql';
import type { Access, AccessHolder, Forecast, Principal, ProposalInput, UnusedGrant } from '@docket/client';
import { Refusal, refusingAt } from '@docket/events';
import { parsePointer } from '@docket/json';
import { parseResource, submission, type Resource } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, toPage, toPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import { noSuchAttempt } from '../attempts/attempt-view';
import type { Caller } from '../core/caller';
import { grantView } from '../grants/grant-view';
import { principalView } from '../principals/principal-view';
import { accessHolders } from './access-holders';
import { forecast } from './forecast';
import { FindLastChange, type LastChangeView } from './last-change';
import { FindUnusedGrants } from './unused-grants';

@Resolver()
export class QuestionsResolver extends FeatureResolver {
  @Query()
  lastChange(
    @CurrentCaller() caller: Caller,
    @Args() { tree, path: pointer, at }: { tree: string; path: string | null } & AtArgs,
  ): Promise<LastChangeView | undefined> {
    const path = parsePointer(pointer ?? '');
    if (!path) throw new Refusal('BAD_INPUT', '"path" must be a JSON Pointer, such as /invoices/7.');
    return this.queries.execute(new FindLastChange(caller, { tree, path }, at));
  }

  @Query()
  whoCould(
    @CurrentCaller() caller: Caller,
    @Args() args: { resource: string; access?: Access[] | null } & AtArgs & PageArgs,
  ): Promise<Page<AccessHolder>> {
    const size = pageSize(args, this.settings.limits);
    const resource = refusingAt('resource', () => parseResource(args.resource));
    const accesses = accessesAsked(resource, args.access);
    return this.read(caller, args.at, (then, now) => {
      // A mistyped name would otherwise get the reassuring answer "nobody".
      if (resource.kind === 'tree' && resource.tree !== '*' && !now.state.trees.has(resource.tree))
        throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(resource.tree)}.`);
      const holders = accessHolders(then, resource, accesses).filter(({ id }) => id > (args.after ?? ''));
      const views = holders.slice(0, size + 1).map(({ id, allowedBy, deniedBy, ...rest }) => ({
        ...rest,
        principal: principalView(then.state, id) as Principal,
        allowedBy: allowedBy.map(grantView),
        deniedBy: deniedBy.map(grantView),
      }));
      return toPage(views, size, ({ principal }) => principal.id);
    });
  }

  @Query()
  wouldPass(
    @CurrentCaller() caller: Caller,
    @Args() { input, agent }: { input: ProposalInput; agent?: string | null },
  ): Promise<Forecast> {
    const { attempt: id, ...request } = withoutNulls(input);
    const attempt = id === undefined ? undefined : toPosition(id);
    if (id !== undefined && attempt === undefined) throw noSuchAttempt(id);
    const submitted = submission(agent ?? caller.principal.id, request, attempt, this.settings.limits);
    return this.read(caller, undefined, (now) =>
      forecast(now, submitted, caller.workspace.ledger.redactor()),
    );
  }

  @Query()
  unusedGrants(
    @CurrentCaller() caller: Caller,
    @Args() args: { since?: string | null } & PageArgs,
  ): Promise<Page<UnusedGrant>> {
    return this.queries.execute(new FindUnusedGrants(caller, args.since ?? undefined, args));
  }
}

function accessesAsked({ kind }: Resource, given: Access[] | null | undefined): Access[] {
  const accesses = given ?? (kind === 'tool' ? ['CALL'] : ['ADD', 'REPLACE', 'REMOVE']);
  if (accesses.length === 0 || accesses.some((access) => (access === 'CALL') !== (kind === 'tool')))
    throw new Refusal('BAD_INPUT', '"access" must be CALL for a tool, and any of the others for a tree.');
  return [...new Set(accesses)];
}
