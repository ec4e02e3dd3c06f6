import type { MaturityStatus, Truth } from '@docket/events';
import { GroupIndex } from './group-index';

/** One agent's record in one tier. */
export interface MaturityTrack {
  readonly agent: string;
  readonly tier: string;
  readonly status: MaturityStatus;
  readonly labels: number;
  readonly bad: number;
  /** S, while it is MATURE. */
  readonly suspicion?: number;
  /** Its tier was widened under rules that kept the count. It starts again once later rules are adopted. */
  readonly isOutgrown?: true;
}

/** A proposal that was picked before anyone knew its truth, and is not yet counted in `tiers`. */
export interface Sample {
  readonly proposal: number;
  readonly agent: string;
  readonly tiers: readonly string[];
  /** Absent if it was put to review instead. */
  readonly drawnAt?: string;
  readonly truth?: Truth;
}

export class MaturityBook {
  private readonly tracks = new Map<string, Map<string, MaturityTrack>>();
  private readonly picks = new Map<number, Sample>();
  private readonly queues = new GroupIndex<string>();

  constructor(entries: Iterable<MaturityTrack | Sample> = []) {
    for (const entry of entries) {
      if ('proposal' in entry) this.pick(entry);
      else this.put(entry);
    }
  }

  get isEmpty(): boolean {
    return this.tracks.size === 0;
  }

  all(): (MaturityTrack | Sample)[] {
    return [...this.allTracks(), ...this.picks.values()];
  }

  allTracks(): MaturityTrack[] {
    return [...this.tracks.keys()].flatMap((agent) => this.tracksOf(agent));
  }

  tracksOf(agent: string): MaturityTrack[] {
    return [...(this.tracks.get(agent)?.values() ?? [])];
  }

  track(agent: string, tier: string): MaturityTrack {
    return this.tracks.get(agent)?.get(tier) ?? { agent, tier, status: 'IMMATURE', labels: 0, bad: 0 };
  }

  put(track: MaturityTrack): void {
    const tracks = this.tracks.get(track.agent) ?? new Map<string, MaturityTrack>();
    this.tracks.set(track.agent, tracks.set(track.tier, track));
  }

  /** In the order picked. */
  allPicks(): Iterable<Sample> {
    return this.picks.values();
  }

  picked(proposal: number): Sample | undefined {
    return this.picks.get(proposal);
  }

  /** In the order picked. */
  *queueOf({ agent, tier }: MaturityTrack): Generator<Sample> {
    for (const proposal of this.queues.get(keyOf(agent, tier))) yield this.picks.get(proposal) as Sample;
  }

  pick(picked: Sample): void {
    const { proposal, agent, tiers } = picked;
    if (tiers.length > 0) this.picks.set(proposal, picked);
    for (const tier of tiers) {
      this.put(this.track(agent, tier));
      this.queues.add(keyOf(agent, tier), proposal);
    }
  }

  label(proposal: number, truth: Truth): void {
    const picked = this.picks.get(proposal);
    if (picked) this.picks.set(proposal, { ...picked, truth });
  }

  unpick(proposal: number, tier: string): void {
    const picked = this.picks.get(proposal);
    if (!picked) return;
    this.queues.remove(keyOf(picked.agent, tier), proposal);
    const tiers = picked.tiers.filter((name) => name !== tier);
    if (tiers.length > 0) this.picks.set(proposal, { ...picked, tiers });
    else this.picks.delete(proposal);
  }
}

function keyOf(agent: string, tier: string): string {
  return `${agent}/${tier}`;
}
