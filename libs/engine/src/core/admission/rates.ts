import { TokenBucket } from 'limiter';

/** A token bucket for each holder, which starts full and holds one interval's worth. */
export class Rates {
  private readonly buckets = new Map<string, TokenBucket>();

  constructor(
    private readonly tokens: number,
    private readonly interval: 'second' | 'hour',
  ) {}

  /** More than a bucket holds is taken from a full one and then owed, or it could never pass. */
  take(holder: string, count: number): boolean {
    const bucket = this.buckets.get(holder) ?? this.open(holder);
    const atOnce = Math.min(count, this.tokens);
    if (!bucket.tryRemoveTokens(atOnce)) return false;
    bucket.content -= count - atOnce;
    return true;
  }

  private open(holder: string): TokenBucket {
    const { tokens, interval } = this;
    const bucket = new TokenBucket({ bucketSize: tokens, tokensPerInterval: tokens, interval });
    bucket.content = tokens;
    this.buckets.set(holder, bucket);
    return bucket;
  }
}
