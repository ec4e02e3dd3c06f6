// One tool takes `Force` for `force`, or a decomposed é for a composed one, and another does not. The gate cannot
// know which kind it guards. So where that could matter, a condition is read both ways, and the two must agree.
import { childOf, keysOf, type JsonNode } from '@docket/json';
import type { Facts } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { isRedacted } from '../secrets/token';
import { isOfAnyCase } from './letter-case';
import { foldKey, hasRespelledKey } from './respelled-keys';
import { caseless, composed, decomposed, isAscii, mayBeDecomposed } from './unicode';
import type { JsonReader } from './values';

const CHARACTERS_PER_STEP = { scanned: 512, normalised: 8, folded: 4 };
const FOLDED = /^[a-z\d_-]{0,63}$/;
const FEW_KEYS = 8;

/** An object's keys that are not in folded form, by that form. */
type Respellings = Map<string, string[]>;

/** A `formula` hands on a secret's token inside a list or an object, and a `reason` shows any. */
export type Purpose = 'condition' | 'formula' | 'reason';

// The library gives functions no context. Evaluation is synchronous, so one slot is enough.
let active: Reading | undefined;

export function withReading<T>(reading: Reading, evaluate: () => T): T {
  active = reading;
  try {
    return evaluate();
  } finally {
    active = undefined;
  }
}

export function activeReading(): Reading {
  if (!active) throw new Error('no expression is being evaluated');
  return active;
}

/** One evaluation of an expression. An `exact` one takes texts and keys as they are, and a `loose` one as they look. */
export class Reading {
  /** Whether it has met anything that the other manner reads otherwise. */
  isAmbiguous = false;
  /** Whether any of that was not just the encoding of a text that a tool or the harness gave. */
  isAmbiguousBeyondReports = false;
  /** Why it has no answer. Unlike an error of CEL's own, no `||` or `&&` can absorb this. */
  problem: string | undefined;
  /** What the proposer can do about that problem, if it lies in the proposal. */
  advice: string | undefined;
  /** What is safe to show to anyone of ordinary errors, by their messages. */
  misses: Map<string, string> | undefined;
  private dataReader: DataReader | undefined;
  private reportReader: ReportReader | undefined;
  private argumentReader: ArgumentReader | undefined;

  constructor(
    readonly meter: StepMeter,
    readonly manner: 'exact' | 'loose',
    readonly purpose: Purpose = 'condition',
    readonly facts?: Facts,
  ) {}

  get data(): DataReader {
    return (this.dataReader ??= new DataReader(this));
  }

  get reports(): ReportReader {
    return (this.reportReader ??= new ReportReader(this));
  }

  get arguments(): ArgumentReader {
    return (this.argumentReader ??= new ArgumentReader(this));
  }

  /** Call where the two manners differ. */
  choose<T>(exact: T, loose: T, isReported = false): T {
    this.isAmbiguous = true;
    this.isAmbiguousBeyondReports ||= !isReported;
    return this.manner === 'exact' ? exact : loose;
  }

  fail(problem: string): never {
    this.problem ??= problem;
    throw new Error(problem);
  }

  failAtSecret(): never {
    this.fail('read a value that was redacted as a secret');
  }

  /** An ordinary error, which the rest of the expression may make up for. */
  miss(problem: string): never {
    this.explain(problem, problem);
    throw new Error(problem);
  }

  explain(message: string, problem: string): void {
    (this.misses ??= new Map()).set(message, problem);
  }
}

/** Reads trees and patches. An object there may be huge, so its keys are searched only for an address or the like. */
export class DataReader implements JsonReader {
  readonly meter: StepMeter;
  protected readonly isReported: boolean = false;

  constructor(protected readonly reading: Reading) {
    this.meter = reading.meter;
  }

  text(text: string): string {
    return this.key(text);
  }

  key(text: string): string {
    if (text.length >= CHARACTERS_PER_STEP.scanned) this.chargeFor(text, CHARACTERS_PER_STEP.scanned);
    if (!mayBeDecomposed(text)) return text;
    this.chargeFor(text, CHARACTERS_PER_STEP.normalised);
    const loose = composed(text);
    return loose === text ? text : this.reading.choose(text, loose, this.isReported);
  }

  member(object: JsonNode, key: string): JsonNode | undefined {
    const exact = childOf(object, key);
    if (exact !== undefined || isAscii(key)) return exact;
    this.chargeFor(key, CHARACTERS_PER_STEP.normalised);
    const loose = childOf(object, decomposed(key));
    return loose === undefined ? undefined : this.reading.choose(undefined, loose);
  }

  hasKeyInOtherCase(object: JsonNode, key: string): boolean {
    if (!isOfAnyCase(key)) return false;
    const folded = foldKey(key);
    return (
      this.member(object, folded) !== undefined ||
      hasRespelledKey(object, folded, (steps) => this.meter.charge(steps))
    );
  }

  protected chargeFor(text: string, charactersPerStep: number): void {
    this.meter.charge(Math.floor(text.length / charactersPerStep));
  }
}

/** Reads what was redacted before it was stored. */
export class RedactedReader extends DataReader {
  override text(text: string): string {
    if (isRedacted(text) && this.reading.purpose !== 'reason') this.reading.failAtSecret();
    return super.text(text);
  }
}

/** Reads what a tool or the harness gave. No tool is about to interpret its keys, so `id` and `ID` are two keys. */
export class ReportReader extends RedactedReader {
  protected override readonly isReported = true;
}

/** Reads a call's arguments, whose keys the tool may take in any letter case. */
export class ArgumentReader extends RedactedReader {
  /** Only for objects that are worth remembering. */
  private searched: Map<JsonNode, Respellings | undefined> | undefined;

  override member(object: JsonNode, key: string): JsonNode | undefined {
    const exact = childOf(object, key);
    const folded = this.fold(key);
    const others = this.respellingsIn(object)?.get(folded);
    if (!others && folded === key) return exact;
    this.meter.charge(others?.length ?? 0);
    const [loose, ...rivals] = [folded, ...(others ?? [])]
      .map((each) => childOf(object, each))
      .filter((value) => value !== undefined);
    if (rivals.some((value) => value !== loose)) {
      this.reading.fail('read an argument that is given twice, under keys that differ only in case or form');
    }
    return exact === loose ? exact : this.reading.choose(exact, loose);
  }

  private respellingsIn(object: JsonNode): Respellings | undefined {
    if (this.searched?.has(object)) return this.searched.get(object);
    const keys = keysOf(object);
    this.meter.charge(Math.floor(keys.length / 2));
    let respellings: Respellings | undefined;
    for (const key of keys) {
      const folded = this.fold(key);
      if (folded === key) continue;
      respellings ??= new Map();
      const alike = respellings.get(folded);
      if (alike) alike.push(key);
      else respellings.set(folded, [key]);
    }
    if (respellings || keys.length > FEW_KEYS) (this.searched ??= new Map()).set(object, respellings);
    return respellings;
  }

  private fold(key: string): string {
    if (FOLDED.test(key)) return key;
    this.chargeFor(key, CHARACTERS_PER_STEP.folded);
    return caseless(key);
  }
}
