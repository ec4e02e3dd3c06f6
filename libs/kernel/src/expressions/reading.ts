// One tool takes `Force` for `force`, or a decomposed é for a composed one, and another does not. The gate cannot
// know which kind it guards. So where that could matter, a condition is read both ways, and the two must agree.
import { childOf, keysOf, type JsonNode } from '@docket/json';
import { foldName } from '../grants/names';
import { isRedacted } from '../secrets/token';
import type { StepMeter } from './meter';
import { composed, decomposed, mayBeDecomposed } from './unicode';
import type { JsonReader } from './values';

const CHARACTERS_PER_STEP = { scanned: 512, normalised: 16, folded: 64 };
const NOT_ASCII = /[\u0080-\uffff]/;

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

/** Reads trees and patches. An object there may be huge, so its keys are never searched. */
export class DataReader implements JsonReader {
  readonly meter: StepMeter;

  constructor(protected readonly reading: Reading) {
    this.meter = reading.meter;
  }

  text(text: string): string {
    return this.key(text);
  }

  key(text: string): string {
    this.chargeFor(text, CHARACTERS_PER_STEP.scanned);
    if (!mayBeDecomposed(text)) return text;
    this.chargeFor(text, CHARACTERS_PER_STEP.normalised);
    const loose = composed(text);
    return loose === text ? text : this.reading.choose(text, loose);
  }

  member(object: JsonNode, key: string): JsonNode | undefined {
    const exact = childOf(object, key);
    if (exact !== undefined || !NOT_ASCII.test(key)) return exact;
    this.chargeFor(key, CHARACTERS_PER_STEP.normalised);
    const loose = childOf(object, decomposed(key));
    return loose === undefined ? undefined : this.reading.choose(undefined, loose);
  }

  protected chargeFor(text: string, charactersPerStep: number): void {
    this.meter.charge(Math.floor(text.length / charactersPerStep));
  }
}

/** Reads a call's arguments, in which secrets have been redacted and keys may be in any letter case. */
export class ArgumentReader extends DataReader {
  /** For each object, its keys that are not in folded form, by that form. */
  private readonly respellings = new Map<JsonNode, Map<string, string[]> | undefined>();

  override text(text: string): string {
    if (isRedacted(text)) this.reading.fail('read a value that was redacted as a secret');
    return super.text(text);
  }

  override member(object: JsonNode, key: string): JsonNode | undefined {
    if (!this.respellings.has(object)) this.respellings.set(object, this.respellingsIn(object));
    const [exact, folded] = [childOf(object, key), this.fold(key)];
    const others = this.respellings.get(object)?.get(folded);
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

  private respellingsIn(object: JsonNode): Map<string, string[]> | undefined {
    const keys = keysOf(object);
    this.meter.charge(Math.floor(keys.length / 2));
    let respellings: Map<string, string[]> | undefined;
    for (const key of keys) {
      const folded = this.fold(key);
      if (folded === key) continue;
      respellings ??= new Map();
      const alike = respellings.get(folded);
      if (alike) alike.push(key);
      else respellings.set(folded, [key]);
    }
    return respellings;
  }

  private fold(key: string): string {
    this.chargeFor(key, NOT_ASCII.test(key) ? 1 : CHARACTERS_PER_STEP.folded);
    return foldName(key);
  }
}
