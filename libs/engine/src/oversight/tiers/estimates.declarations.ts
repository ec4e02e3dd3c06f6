import type { At, FailProneEstimate, MonitorAssessment } from '@docket/contract';
import { Refusal } from '@docket/events';
import { policyOf, requireTier } from '@docket/kernel';
import { problemWithTheta } from '@docket/stats';
import { kindsInUse, labelledItems } from '@docket/views';
import { query } from '../../core/bus/declare';
import { readState } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { assessApart } from '../statistics/compute';
import { monitorsAsTheyStand } from './tier-monitors';

export const FailProneQuery = query('failProne', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, args): Promise<FailProneEstimate | null> {
    return (await assess(caller, args))?.estimate ?? null;
  },
});

export const MonitorAssessmentQuery = query('monitorAssessment', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  run: assess,
});

export const CaseKindsQuery = query('caseKinds', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER'],
  reads: 'no content',
  async run({ workspace, size }): Promise<string[]> {
    await workspace.projector.reach(size);
    return kindsInUse(workspace.views, workspace.name);
  },
});

async function assess(
  caller: Caller,
  args: { tier: string; theta?: number | null; at?: At | null },
): Promise<MonitorAssessment | null> {
  const { workspace } = caller;
  const theta = args.theta ?? 0.5;
  const problem = problemWithTheta(theta);
  if (problem !== undefined) throw new Refusal('BAD_INPUT', problem);
  const then = await readState(caller, args.at, ({ state, time }, now) => {
    const tier = policyOf(state).tiers.get(args.tier);
    if (!tier) requireTier(now.state, args.tier);
    return tier?.rule && { tier, time, size: state.size, monitors: monitorsAsTheyStand(state, tier, time) };
  });
  if (!then) return null;

  const { tier, time, size, monitors } = then;
  await workspace.projector.reach(size);
  const { answer, verdict, estimate } = await workspace.pastReads.run(caller.principal.id, async () => {
    const search = { workspace: workspace.name, size, time, tier: tier.name, monitors: tier.monitors };
    const items = await labelledItems(workspace.views, search);
    return assessApart(workspace.name, {
      monitors,
      theta,
      ruleInForce: tier.rule,
      policyBytes: workspace.limits.policyBytes,
      items,
    });
  });
  return {
    answer,
    verdict: verdict ?? 'TOO_FEW_CASES',
    estimate: estimate && { ...estimate, cover: estimate },
  };
}
