// One tool takes `Force` for `force`, or a decomposed é for a composed one, and another does not. The gate cannot
// know which kind it guards. So where that could matter, a condition is read both ways, and the two must agree.
import { childOf, keysOf, type JsonNode } from '@docket/json';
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

/** One evaluation of a condition. An `exact` one takes texts and keys as they are, and a `loose` one as they look. */
export class Reading {
  /** Whether it has met anything that the other manner reads otherwise. */
  isAmbiguous = false;
  /** Why it has no answer. Unlike an error of CEL's own, no `||` or `&&` can absorb this. */
  problem: string | undefined;

  constructor(
    readonly meter: StepMeter,
    readonly manner: 'exact' | 'loose',
  ) {}

  /** Call where the two manners differ. */
  choose<T>(exact: T, loose: T): T {
    this.isAmbiguous = true;
    return this.manner === 'exact' ? exact : loose;
  }

  fail(problem: string): never {
    this.problem ??= problem;
    throw new Error(problem);
  }
}

/** Reads trees and patches. An object there may be huge, so its keys are searched only for an address or the like. */
export class DataReader implements JsonReader {
  readonly meter: StepMeter;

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
    return loose === text ? text : this.reading.choose(text, loose);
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

/** Reads a call's arguments, in which secrets have been redacted and keys may be in any letter case. */
export class ArgumentReader extends DataReader {
  /** Only for objects that are worth remembering. */
  private searched: Map<JsonNode, Respellings | undefined> | undefined;

  override text(text: string): string {
    if (isRedacted(text)) this.reading.fail('read a value that was redacted as a secret');
    return super.text(text);
  }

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
