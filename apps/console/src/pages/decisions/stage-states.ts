import type { Reason } from './details-query';

export type StageName = 'standing' | 'form' | 'grants' | 'rules' | 'monitors' | 'review' | 'commit';
export type StageState = 'passed' | 'failed' | 'waiting' | 'unneeded' | 'unreached' | 'unknown' | 'skipped';

export interface Progress {
  status: string;
  deniedAt?: Reason['stage'];
  isPatch: boolean;
  /** Whether it passed the first checks and was sent on to its tiers. */
  wasRouted: boolean;
  needsMonitors: boolean;
  needsReview: boolean;
  wasPutToReview: boolean;
  wasReviewed: boolean;
  /** A shadow call is approved without the monitors and the reviewer that its tiers ask for. */
  wouldWait?: boolean;
}

const ORDER: StageName[] = ['standing', 'form', 'grants', 'rules', 'monitors', 'review', 'commit'];

const SHOWN_UNDER: Record<Exclude<Reason['stage'], 'WITHDRAWAL'>, StageName> = {
  STANDING: 'standing',
  SHAPE: 'form',
  CARD: 'grants',
  GRANTS: 'grants',
  PATCH: 'rules',
  FRESHNESS: 'rules',
  SCHEMAS: 'rules',
  INVARIANTS: 'rules',
  TIERS: 'monitors',
  MONITORS: 'monitors',
  REVIEW: 'review',
};

/** What became of each stage, in the kernel's order. The check at commit is listed only where it failed. */
export function stageStates(progress: Progress): [StageName, StageState][] {
  const stop = progress.status === 'APPROVED' ? undefined : stopOf(progress);
  const isNeeded: Partial<Record<StageName, boolean>> = {
    rules: progress.isPatch,
    monitors: progress.needsMonitors,
    review: progress.needsReview,
  };
  const stateOf = (name: StageName): StageState => {
    if (name === stop) return progress.status === 'PENDING' ? 'waiting' : 'failed';
    const isLater = stop !== undefined && ORDER.indexOf(name) > ORDER.indexOf(stop);
    if (isNeeded[name] === false && (!isLater || progress.wasRouted)) return 'unneeded';
    if (isLater) return 'unreached';
    if (progress.wouldWait && (name === 'monitors' || name === 'review')) return 'skipped';
    // A halt or a suspension denies what is waiting, whatever its monitors and reviewer would have said.
    const isCutShort =
      name === 'review' ? !progress.wasReviewed : name === 'monitors' && !progress.wasPutToReview;
    return stop === 'commit' && isCutShort ? 'unknown' : 'passed';
  };
  return ORDER.filter((name) => name !== 'commit' || stop === name).map((name) => [name, stateOf(name)]);
}

function stopOf({ deniedAt, wasRouted, wasPutToReview, needsMonitors }: Progress): StageName {
  if (deniedAt === undefined || deniedAt === 'WITHDRAWAL')
    return wasPutToReview || !needsMonitors ? 'review' : 'monitors';
  // What was routed had passed the gate once, so the gate denied it when it was checked again.
  return wasRouted && deniedAt !== 'MONITORS' && deniedAt !== 'REVIEW' ? 'commit' : SHOWN_UNDER[deniedAt];
}
