import type { BadLabel, Maturity, MaturityChange } from '@docket/contract';
import { needsReview, policyOf, versionOf, type Tier, type WorkspaceState } from '@docket/kernel';
import {
  cleanLabelsNeeded,
  goodLabelsNeeded,
  labelsShowTolerance,
  logMaturityEvidence,
  suspicionLimit,
  type LabelCounts,
  type MaturityFacts,
} from '@docket/stats';
import { countedBadLabels } from '@docket/views';
import type { Caller } from '../../core/workspaces/caller';

const BAD_LABELS_NAMED = 50;

export type MaturityFigures = Omit<Maturity, 'changes' | 'answer' | 'badLabels'> & {
  facts: MaturityFacts;
  /** The proposals whose BAD label is held back, in the order picked. */
  heldBackAsBad: number[];
};

type Change = Pick<MaturityChange, 'position' | 'from' | 'to' | 'labels' | 'bad'>;

export function maturityFigures(
  state: WorkspaceState,
  time: string,
  agent: string,
  tier: Tier,
): MaturityFigures {
  const track = state.maturity.track(agent, tier.name);
  const { tolerance, alpha } = tier.maturity;
  const queue = [...state.maturity.queueOf(track)];
  const awaitingLabels = queue.filter(({ truth }) => !truth).length;
  const heldBackAsBad = queue.flatMap(({ truth, proposal }) => (truth === 'BAD' ? proposal : []));
  const facts = {
    labels: track.labels,
    bad: track.bad,
    tolerance,
    alpha,
    isMature: track.status === 'MATURE',
    heldBack: { labels: queue.length - awaitingLabels, bad: heldBackAsBad.length },
    awaitingLabels,
    alwaysReviewed: tier.review === 'always',
    reviewed: needsReview(state, agent, tier, time),
  };
  return {
    ...track,
    ...facts,
    version: versionOf(state, `maturity:${agent}/${tier.name}`),
    facts,
    heldBackAsBad,
    heldBackLabels: facts.heldBack.labels,
    heldBackBad: facts.heldBack.bad,
    supported: facts.isMature && labelsShowTolerance(facts),
    evidence: Math.min(Math.exp(logMaturityEvidence(track, tolerance)), Number.MAX_VALUE),
    evidenceNeeded: 1 / alpha,
    cleanLabelsNeeded: facts.isMature ? 0 : goodLabelsNeeded(facts),
    suspicionLimit: suspicionLimit(tier.maturity),
  };
}

/** Of each agent that has had a proposal picked in a tier that is still in the policy. */
export function allMaturityFigures(state: WorkspaceState, time: string): MaturityFigures[] {
  return state.maturity.allTracks().flatMap(({ agent, tier: name }) => {
    const tier = policyOf(state).tiers.get(name);
    return tier ? maturityFigures(state, time, agent, tier) : [];
  });
}

/**
 * While it is immature an agent is told each verdict anyway, though not a later label on one that is held back. Once
 * it is mature, its counts follow hidden samples.
 */
export function asSeenByItsAgent(figures: MaturityFigures): MaturityFigures {
  const { status, facts } = figures;
  if (status !== 'MATURE') return { ...figures, cleanLabelsNeeded: cleanLabelsNeeded(facts, facts) };
  return { ...figures, labels: null, bad: null, awaitingLabels: null, evidence: null };
}

/** The facts, with what the agent's changes of status add to them. */
export function factsWithHistory({ status, facts }: MaturityFigures, changes: Change[]): MaturityFacts {
  const matured = changes.findLast(({ to }) => to === 'MATURE');
  const sinceMaturing = ({ labels, bad }: LabelCounts): LabelCounts | undefined =>
    matured && { labels: labels - matured.labels, bad: bad - matured.bad };
  const fall = status === 'DEGRADED' ? changes.findLast(({ from }) => from === 'MATURE') : undefined;
  return {
    ...facts,
    sinceMaturing: facts.isMature ? sinceMaturing(facts) : undefined,
    degradedBy: fall && sinceMaturing(fall),
  };
}

/** Newest first: those that are held back, those of the present count, and those that degraded the agent. */
export async function readBadLabels(
  { workspace }: Caller,
  size: number,
  { agent, tier, status, heldBackAsBad }: MaturityFigures,
  changes: Change[],
): Promise<BadLabel[]> {
  const between = async (from: number, to: number, part: BadLabel['part']): Promise<BadLabel[]> => {
    const search = { workspace: workspace.name, agent, tier, from, to, limit: BAD_LABELS_NAMED };
    const rows = await countedBadLabels(workspace.views, search);
    return rows.map(({ proposal }) => ({ proposal: String(proposal), part }));
  };
  const last = (test: (change: Change) => boolean): number => changes.findLast(test)?.position ?? 0;
  const [started, matured, fell] = [
    last(({ to }) => to !== 'MATURE'),
    last(({ to }) => to === 'MATURE'),
    last(({ from }) => from === 'MATURE'),
  ];
  return [
    ...heldBackAsBad
      .slice(-BAD_LABELS_NAMED)
      .reverse()
      .map((id): BadLabel => ({ proposal: String(id), part: 'HELD_BACK' })),
    ...(await between(started, size, 'COUNTED')),
    ...(status === 'DEGRADED' ? await between(matured, fell, 'DEGRADED_IT') : []),
  ];
}
