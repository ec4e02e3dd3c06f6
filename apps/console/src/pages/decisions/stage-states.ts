export type StageName = 'standing' | 'form' | 'grants' | 'rules' | 'monitors' | 'review' | 'commit';
export type StageState = 'passed' | 'failed' | 'waiting' | 'unneeded' | 'unreached' | 'unknown';

export interface Course {
  status: string;
  code: string | null;
  isPatch: boolean;
  /** What the denial names: a grant or a card, or a tree's schema or invariant. */
  names: 'grant' | 'rule' | undefined;
  /** Whether it passed the first checks and was sent on to its tiers. */
  wasRouted: boolean;
  needsMonitors: boolean;
  needsReview: boolean;
  wasPutToReview: boolean;
  wasReviewed: boolean;
}

const ORDER: StageName[] = ['standing', 'form', 'grants', 'rules', 'monitors', 'review', 'commit'];

/** What became of each stage, in the kernel's order. The check at commit is listed only where it failed. */
export function stageStates(course: Course): [StageName, StageState][] {
  const stop = course.status === 'APPROVED' ? undefined : stopOf(course);
  const isNeeded: Partial<Record<StageName, boolean>> = {
    rules: course.isPatch,
    monitors: course.needsMonitors,
    review: course.needsReview,
  };
  const stateOf = (name: StageName): StageState => {
    if (name === stop) return course.status === 'PENDING' ? 'waiting' : 'failed';
    const isLater = stop !== undefined && ORDER.indexOf(name) > ORDER.indexOf(stop);
    if (isNeeded[name] === false && (!isLater || course.wasRouted)) return 'unneeded';
    if (isLater) return 'unreached';
    // A halt or a suspension denies what is waiting, whatever its monitors and reviewer would have said.
    const isCutShort =
      name === 'review' ? !course.wasReviewed : name === 'monitors' && !course.wasPutToReview;
    return stop === 'commit' && isCutShort ? 'unknown' : 'passed';
  };
  return ORDER.filter((name) => name !== 'commit' || stop === name).map((name) => [name, stateOf(name)]);
}

function stopOf({ code, wasRouted, wasPutToReview, needsMonitors, names }: Course): StageName {
  // The only other expressions that can fail are those of the policy's own monitors.
  if (code === 'MONITORS' || (code === 'ERROR' && !names)) return 'monitors';
  if (code === 'REVIEW') return 'review';
  if (code === null || code === 'DEADLINE' || code === 'WITHDRAWN')
    return wasPutToReview || !needsMonitors ? 'review' : 'monitors';
  if (wasRouted) return 'commit';
  if (['REVOKED', 'HALTED', 'SUSPENDED'].includes(code)) return 'standing';
  if (code === 'MALFORMED') return 'form';
  return code === 'FORBIDDEN' || names === 'grant' ? 'grants' : 'rules';
}
