import type { Share } from '@docket/events';
import type { Json } from '@docket/json';
import { Chain, type Linked } from './chain';
import { decimalOf, differenceOf, sumOf, type Decimal } from './decimal';
import { CLAIM_WINDOW_MS } from './time';

/** A bucket keeps this many shares apart. Later ones that lie within this part of the window leave it together. */
const SLICES = 1000;
/** Takes the shares whose content retention has dropped. No digest is negative, and a sealed one is lower still. */
const UNKNOWN_BUCKET = -1;
const ZERO = decimalOf(0);
/** The amount of every share of a budget that counts calls, so they all have this one. */
const ONE = decimalOf(1);
const ONE_AS_TEXT = '1e0';

/** Gives the bucket under which an erased key goes on counting. It takes a secret, so no guess can be tested. */
export type BucketSealer = (bucket: number) => number | undefined;

export function isSealed(bucket: number): boolean {
  return bucket < UNKNOWN_BUCKET;
}

/** From a keyed digest of a bucket, in hex. */
export function sealedBucketFrom(digest: string): number {
  return UNKNOWN_BUCKET - 1 - parseInt(digest.slice(0, 13), 16);
}

export interface BudgetTerms {
  name: string;
  /** What a share means: its amount and its key. While this stays the same, so does what has been spent. */
  definition: string;
  windowMs: number;
  countsFailures: boolean;
}

/** `running` waits for an outcome that could give it back. Only the window ends a `spent` one. */
export type ShareStatus = 'pending' | 'approved' | 'running' | 'spent';

export interface Bucket {
  readonly id: number;
  per?: Json;
  total: Decimal;
  shares: number;
  lastSpent?: Held;
}

interface Held extends Linked<Held> {
  /** The earliest, if several shares have become this one. */
  proposal: number;
  readonly bucket: Bucket;
  amount: Decimal;
  /** The bucket's total once this was added, until it is claimed. */
  totalThen?: Decimal;
  status: ShareStatus;
  /** When it was approved or claimed, whichever came last. */
  sinceMs: number;
}

type FlatShare = [
  proposal: number,
  bucket: number,
  status: ShareStatus,
  sinceMs: number,
  amount: string,
  totalThen?: string,
];

export interface FlatAccount {
  terms: BudgetTerms;
  keys: [bucket: number, per: Json][];
  shares: FlatShare[];
  inexactUntilMs: number;
}

/** The shares of one budget that are still within its window, or still wait. */
export class BudgetAccount {
  private readonly buckets = new Map<number, Bucket>();
  private readonly sealed = new Set<number>();
  /** All but the spent. */
  private readonly unsettled = new Map<number, Held>();
  private readonly pending = new Chain<Held>();
  private readonly approved = new Chain<Held>();
  private readonly claimed = new Chain<Held>();

  /** Shares that retention has dropped bear on which later ones became one, and so on a further window. */
  inexactUntilMs = 0;

  constructor(public terms: BudgetTerms) {}

  static restore({ terms, keys, shares, inexactUntilMs }: FlatAccount): BudgetAccount {
    const account = Object.assign(new BudgetAccount(terms), { inexactUntilMs });
    // In the order that a fold gives them.
    for (const [id, per] of keys) account.buckets.set(id, emptyBucket(id, per));
    for (const [proposal, id, status, sinceMs, amount, totalThen] of shares) {
      const bucket = account.fill(id, undefined, fromText(amount));
      const held: Held = {
        proposal,
        bucket,
        status,
        sinceMs,
        amount: fromText(amount),
        totalThen: undefined,
      };
      if (totalThen !== undefined) held.totalThen = fromText(totalThen);
      account.chainOf(held).append(held);
      if (status === 'spent') bucket.lastSpent = held;
      else account.unsettled.set(proposal, held);
    }
    return account;
  }

  flatten(): FlatAccount {
    const keys: FlatAccount['keys'] = [];
    for (const { id, per } of this.buckets.values()) if (per !== undefined) keys.push([id, per]);
    const shares = [...this.pending, ...this.approved, ...this.claimed].map((held): FlatShare => {
      const { proposal, bucket, status, sinceMs, amount, totalThen } = held;
      const flat: FlatShare = [proposal, bucket.id, status, sinceMs, toText(amount)];
      if (totalThen) flat.push(toText(totalThen));
      return flat;
    });
    return { terms: this.terms, keys, shares, inexactUntilMs: this.inexactUntilMs };
  }

  get size(): number {
    return this.pending.size + this.approved.size + this.claimed.size;
  }

  /** Whether retention has dropped a share that is still within the window. That happens only in a replay. */
  get isIncomplete(): boolean {
    return this.buckets.has(UNKNOWN_BUCKET);
  }

  /** Whether an erased key still counts in it. */
  get hasSealedShares(): boolean {
    return this.sealed.size > 0;
  }

  /** Infinity if it holds no share. */
  earliestProposal(): number {
    let earliest = Infinity;
    for (const chain of [this.pending, this.approved, this.claimed])
      for (const { proposal } of chain) earliest = Math.min(earliest, proposal);
    return earliest;
  }

  /** How many shares it keeps at that time. */
  sizeAt(nowMs: number): number {
    return this.size - this.lapsedBy(nowMs).length;
  }

  totalAt(bucket: number, nowMs: number): Decimal {
    let total = this.buckets.get(bucket)?.total ?? ZERO;
    for (const held of this.lapsedBy(nowMs))
      if (held.bucket.id === bucket) total = differenceOf(total, held.amount);
    return total;
  }

  /** Every bucket that holds a share at that time. */
  bucketsAt(nowMs: number): Pick<Bucket, 'id' | 'per' | 'total'>[] {
    const found = new Map(
      Array.from(this.buckets, ([id, { per, total, shares }]) => [id, { id, per, total, shares }]),
    );
    for (const { bucket, amount } of this.lapsedBy(nowMs)) {
      const left = found.get(bucket.id) as Bucket;
      left.total = differenceOf(left.total, amount);
      if (--left.shares === 0) found.delete(bucket.id);
    }
    return [...found.values()];
  }

  /** The share that a proposal holds and has not yet claimed. */
  heldBy(proposal: number, nowMs: number): Pick<Held, 'bucket' | 'amount' | 'totalThen'> | undefined {
    const held = this.unsettled.get(proposal);
    return held && !this.hasLapsed(held, nowMs) ? held : undefined;
  }

  /** It starts as pending. Without a share, all that is known is that there was one. */
  add(proposal: number, share: Share | undefined, nowMs: number): void {
    const amount = share?.amount === 1 ? ONE : decimalOf(share?.amount ?? 0);
    const bucket = this.fill(share?.bucket ?? UNKNOWN_BUCKET, share?.per, amount);
    const held: Held = {
      proposal,
      bucket,
      status: 'pending',
      sinceMs: nowMs,
      amount,
      totalThen: bucket.total,
    };
    this.pending.append(held);
    this.unsettled.set(proposal, held);
  }

  /** Its window starts again, since that counts from when the work is done. */
  move(proposal: number, to: 'approved' | 'running' | 'spent', nowMs: number): void {
    const held = this.unsettled.get(proposal);
    if (!held) return;
    this.chainOf(held).remove(held);
    [held.status, held.sinceMs] = [to, nowMs];
    this.chainOf(held).append(held);
    if (to === 'approved') return;
    held.totalThen = undefined;
    if (to === 'spent' || this.terms.countsFailures) this.settle(held);
  }

  finish(proposal: number, hasFailed: boolean): void {
    const held = this.unsettled.get(proposal);
    if (!held) return;
    if (hasFailed && !this.terms.countsFailures) this.drop(held);
    else this.settle(held);
  }

  giveBack(proposal: number): void {
    const held = this.unsettled.get(proposal);
    if (held) this.drop(held);
  }

  dropLapsed(nowMs: number): void {
    for (const held of this.lapsedBy(nowMs)) this.drop(held);
  }

  private lapsedBy(nowMs: number): Held[] {
    const lapsed: Held[] = [];
    for (let held = this.approved.oldest; held && this.hasLapsed(held, nowMs); held = held.newer)
      lapsed.push(held);
    for (let held = this.claimed.oldest; held && this.hasLapsed(held, nowMs); held = held.newer)
      lapsed.push(held);
    return lapsed;
  }

  private hasLapsed({ status, sinceMs }: Held, nowMs: number): boolean {
    if (status === 'pending') return false;
    return (
      nowMs - sinceMs >= this.terms.windowMs || (status === 'approved' && nowMs - sinceMs > CLAIM_WINDOW_MS)
    );
  }

  /** Two shares that become one leave the window at the later time, so the budget is never refilled early. */
  private settle(held: Held): void {
    const { bucket } = held;
    const last = bucket.lastSpent;
    held.status = 'spent';
    this.unsettled.delete(held.proposal);
    const [earlier, later] = last && last.sinceMs > held.sinceMs ? [held, last] : [last, held];
    bucket.lastSpent = later;
    if (!earlier || bucket.shares <= SLICES || this.sliceOf(earlier) !== this.sliceOf(later)) return;
    later.amount = sumOf(later.amount, earlier.amount);
    later.proposal = Math.min(later.proposal, earlier.proposal);
    this.claimed.remove(earlier);
    bucket.shares--;
  }

  private sliceOf({ sinceMs }: Held): number {
    return Math.floor(sinceMs / (this.terms.windowMs / SLICES));
  }

  private fill(id: number, per: Json | undefined, amount: Decimal): Bucket {
    let bucket = this.buckets.get(id);
    if (!bucket) this.buckets.set(id, (bucket = emptyBucket(id, per)));
    if (isSealed(id)) this.sealed.add(id);
    bucket.total = sumOf(bucket.total, amount);
    bucket.shares++;
    return bucket;
  }

  private drop(held: Held): void {
    const { bucket } = held;
    this.chainOf(held).remove(held);
    if (held.status !== 'spent') this.unsettled.delete(held.proposal);
    if (bucket.lastSpent === held) bucket.lastSpent = undefined;
    bucket.total = differenceOf(bucket.total, held.amount);
    if (--bucket.shares === 0) for (const each of [this.buckets, this.sealed]) each.delete(bucket.id);
    if (bucket.id === UNKNOWN_BUCKET) this.inexactUntilMs = held.sinceMs + 3 * this.terms.windowMs;
  }

  private chainOf({ status }: Held): Chain<Held> {
    if (status === 'pending') return this.pending;
    return status === 'approved' ? this.approved : this.claimed;
  }
}

function emptyBucket(id: number, per: Json | undefined): Bucket {
  return { id, per, total: ZERO, shares: 0, lastSpent: undefined };
}

/** Without trailing zeros, so that equal amounts are written alike however they came about. */
function toText(amount: Decimal): string {
  if (amount === ONE) return ONE_AS_TEXT;
  const { digits, exponent } = amount;
  const [whole, short] = [String(digits), String(digits).replace(/0+$/, '')];
  return short === '' ? '0e0' : `${short}e${exponent + whole.length - short.length}`;
}

function fromText(text: string): Decimal {
  if (text === ONE_AS_TEXT) return ONE;
  const [digits = '', exponent] = text.split('e');
  return { digits: BigInt(digits), exponent: Number(exponent) };
}
