import type { FailProneEstimate } from '@docket/contract';
import { Refusal } from '@docket/events';
import { monitorsOf, policyOf, requireTier } from '@docket/kernel';
import { problemWithTheta } from '@docket/stats';
import { labelledItems } from '@docket/views';
import { query } from '../../core/bus/declare';
import { readState } from '../../core/reading/read-state';
import { estimateApart } from '../statistics/compute';

export const FailProneQuery = query('failProne', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<FailProneEstimate | null> {
    const { workspace } = caller;
    const theta = args.theta ?? 0.5;
    const problem = problemWithTheta(theta);
    if (problem !== undefined) throw new Refusal('BAD_INPUT', problem);
    const then = await readState(caller, args.at, ({ state }, now) => {
      const tier = policyOf(state).tiers.get(args.tier);
      if (!tier) requireTier(now.state, args.tier);
      // A drill has its label from the start, but its monitors are not silent until they have had their turn.
      const pending = new Set(state.undecided.keys());
      return tier && { tier, pending, size: state.size, monitors: monitorsOf(state, tier.monitors) };
    });
    if (!then) return null;

    const { tier, pending, size, monitors } = then;
    await workspace.projector.reach(size);
    const estimate = await workspace.pastReads.run(caller.principal.id, async () => {
      const search = { workspace: workspace.name, size, tier: tier.name, monitors: tier.monitors };
      const items = (await labelledItems(workspace.views, search)).filter(
        ({ id }) => !pending.has(Number(id)),
      );
      return estimateApart(workspace.name, {
        monitors,
        theta,
        ruleInForce: tier.rule,
        policyBytes: workspace.limits.policyBytes,
        items,
      });
    });
    return estimate && { ...estimate, cover: estimate };
  },
});
