import type { BadLabel, MaturityChange } from '@docket/contract';
import { decodeEvent, Refusal } from '@docket/events';
import { policyOf, requirePrincipal, requireTier } from '@docket/kernel';
import { maturityAnswer } from '@docket/stats';
import { matchingEvents } from '@docket/views';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import { pageSize, toPage, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { readsAll } from '../../core/visibility/readers';
import type { Caller } from '../../core/workspaces/caller';
import { recordAndRead } from '../../core/writing/record-input';
import {
  allMaturityFigures,
  asSeenByItsAgent,
  factsWithHistory,
  maturityFigures,
  readBadLabels,
  type MaturityFigures,
} from './maturity-view';

type MaturityView = MaturityFigures & {
  changes: () => Promise<MaturityChange[]>;
  answer: () => Promise<string[]>;
  badLabels: () => Promise<BadLabel[]>;
};
type Change = MaturityChange & { agent: string; tier: string };

/** A space sorts before any character of an id. */
const cursorOf = ({ agent, tier }: MaturityFigures): string => `${agent} ${tier}`;

export const MaturityQuery = query('maturity', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'OBSERVER', 'AGENT'],
  reads: 'no content',
  run(caller, { agent, tier, at }): Promise<MaturityView> {
    const seesAll = readsAll(caller.principal, 'maturity');
    if (agent !== caller.principal.id && !seesAll) {
      throw new Refusal('FORBIDDEN', 'An agent may read only its own maturity.');
    }
    return readState(caller, at, ({ state, time }, now) => {
      requirePrincipal(now.state, agent);
      const figures = maturityFigures(
        state,
        time,
        agent,
        policyOf(state).tiers.get(tier) ?? requireTier(now.state, tier),
      );
      return withChanges(caller, state.size)(seesAll ? figures : asSeenByItsAgent(figures));
    });
  },
});

export const MaturitiesQuery = query('maturities', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'OBSERVER'],
  reads: 'no content',
  async run(caller, args): Promise<Page<MaturityView>> {
    const { agent, tier, at, after = '' } = withoutNulls(args);
    const size = pageSize(args, caller.workspace.limits);
    await checkNames(caller, { agent, tier });
    return readState(caller, at, ({ state, time }) => {
      const wanted = allMaturityFigures(state, time)
        .filter((each) => (agent ?? each.agent) === each.agent && (tier ?? each.tier) === each.tier)
        .filter((each) => cursorOf(each) > after)
        .sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1));
      return toPage(wanted.map(withChanges(caller, state.size)), size, cursorOf);
    });
  },
});

export const DemoteCommand = command('demote', {
  records: 'DemotionOrdered',
  isUrgent: true,
  run(caller, { agent, tier, reason, expectedVersion }): Promise<MaturityView> {
    return recordAndRead(
      caller,
      { type: 'DemotionOrdered', data: { agent, tier }, content: { reason } },
      (state) =>
        withChanges(caller, state.size)(maturityFigures(state, state.time, agent, requireTier(state, tier))),
      expectedVersion,
    );
  },
});

/** The changes are read once, and only if they are asked for. */
function withChanges(caller: Caller, size: number): (figures: MaturityFigures) => MaturityView {
  let all: Promise<Change[]> | undefined;
  return (figures) => {
    const changes = async (): Promise<Change[]> =>
      (await (all ??= readChanges(caller, size))).filter(
        ({ agent, tier }) => agent === figures.agent && tier === figures.tier,
      );
    return {
      ...figures,
      changes,
      answer: async () => maturityAnswer(factsWithHistory(figures, await changes())),
      badLabels: async () => readBadLabels(caller, size, figures, await changes()),
    };
  };
}

async function readChanges({ workspace }: Caller, size: number): Promise<Change[]> {
  await workspace.projector.reach(size);
  const search = { workspace: workspace.name, types: ['MaturityChanged'], from: 0, to: size, limit: size };
  const changes: Change[] = [];
  for await (const positions of matchingEvents(workspace.views, search)) {
    for (const { type, position, time, cause, data } of (
      await workspace.ledger.history.readAt(positions)
    ).map(decodeEvent)) {
      if (type === 'MaturityChanged') changes.push({ position, time, cause: cause ?? position, ...data });
    }
  }
  return changes;
}
