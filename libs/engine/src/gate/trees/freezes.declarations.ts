import type { FreezeOrder, FrozenTree, MutationInputs } from '@docket/contract';
import {
  findEvent,
  normalizePayload,
  Refusal,
  requireEvent,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import { eventsFor, freezeOf, requireFreeze, type WorkspaceState } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { explainRefusal } from '../../core/sentences/conflicts';
import type { Caller } from '../../core/workspaces/caller';
import type { Planner } from '../../core/writing/plan';
import { record } from '../../core/writing/record-input';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { freezeView, thawPlanOf } from './freeze-view';

type ThawArgs = MutationInputs['thawTree'];

export const FrozenTreesQuery = query('frozenTrees', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller): Promise<FrozenTree[]> {
    const freezes = await look(caller, (state) =>
      [...state.freezes.keys()].sort().map((name) => [name, freezeOf(state, name)] as const),
    );
    const frozen: FrozenTree[] = [];
    for (const [name, order] of freezes) {
      const freeze = await freezeView(caller, order);
      if (freeze) frozen.push({ name, freeze });
    }
    return frozen;
  },
});

export const FreezeTreeCommand = command('freezeTree', {
  records: 'TreeFrozen',
  isUrgent: (_, { dryRun }) => !dryRun,
  async run(caller, { tree, reason, dryRun }): Promise<FreezeOrder> {
    const payload = { type: 'TreeFrozen', data: { tree }, content: { reason } } as const;
    const events: LedgerEvent[] = dryRun
      ? await look(caller, (state, time) => eventsFor(state, caller.principal.id, time, payload))
      : await record(caller, payload);
    return {
      tree,
      frozen: true,
      denied: events.flatMap(({ type, data }) => (type === 'ProposalDecided' ? String(data.proposal) : [])),
      position: dryRun ? undefined : requireEvent(events, 'TreeFrozen').position,
    };
  },
});

export const ThawTreeCommand = command('thawTree', {
  records: 'TreeThawed',
  plan: (_, args): Planner =>
    function* (state) {
      yield;
      return { steps: [thawOf(state, args)] };
    },
  async run(caller, args): Promise<FreezeOrder> {
    const { data, position } = args.dryRun
      ? { ...(await look(caller, (state) => thawOf(state, args))), position: undefined }
      : await recordThaw(caller, args);
    return { tree: data.tree, frozen: false, denied: [], plan: thawPlanOf(data.freeze), position };
  },
});

function look<T>(caller: Caller, see: (state: WorkspaceState, time: string) => T): Promise<T> {
  return caller.workspace.ledger
    .read(see, caller.principal.id)
    .catch((error: unknown) => explainRefusal(caller, error));
}

/** A thaw names the freeze that it ends, so that one which was agreed on never ends a later freeze. */
function thawOf(state: WorkspaceState, args: ThawArgs): Payload<'TreeThawed'> {
  const { position } = requireFreeze(state, args.tree);
  if ((args.expectedPlan ?? thawPlanOf(position)) !== thawPlanOf(position)) {
    const problem = `This is no longer the plan ${args.expectedPlan}: the tree has been frozen anew.`;
    throw new Refusal('CONFLICT', problem, { changes: [position] });
  }
  const payload = thawing(args, position);
  normalizePayload(payload);
  return payload;
}

function thawing({ tree, reason }: ThawArgs, freeze: number): Payload<'TreeThawed'> {
  return { type: 'TreeThawed', data: { tree, freeze }, content: { reason } };
}

function recordThaw(caller: Caller, args: ThawArgs): Promise<LedgerEvent<'TreeThawed'>> {
  const requestKey = headerKey(caller);
  return submitAs(caller, {
    requestKey,
    run(batch, earlier) {
      if (earlier)
        checkSameInput(batch, earlier, thawing(args, findEvent(earlier, 'TreeThawed')?.data.freeze ?? 0));
      const events =
        earlier ?? batch.record(caller.principal.id, withRequestKey(thawOf(batch.state, args), requestKey));
      return requireEvent(events, 'TreeThawed');
    },
  }).catch((error: unknown) => explainRefusal(caller, error));
}
