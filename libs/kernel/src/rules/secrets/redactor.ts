import { Refusal } from '@docket/events';
import {
  formatSecretToken,
  isJsonObject,
  roundTrip,
  secretTokensIn,
  setOwn,
  type Json,
  type JsonObject,
} from '@docket/json';
import { scanJson } from './json-text';
import { findKnownTokens } from './known-tokens';
import { findLabelled, TAKES_PASSWORD } from './labelled';
import { couldBeSecret, memberName, secretName, type SecretName } from './names';
import { lowBytesOf } from './openings';
import { findByPattern, type SecretPattern } from './patterns';
import { findPrivateKeys } from './private-keys';
import { Repeats } from './repeats';
import {
  holdsCommand,
  isOperand,
  isProgram,
  isUnlikeCommand,
  looksGenerated,
  SHELL_WORD,
} from './shell-words';
import type { Span } from './span';
import { isRedacted } from './token';

/** What only the server knows. Replay needs none of it, since it reads inputs as they were stored. */
export interface RedactionKeys {
  /** A keyed digest, in hex. */
  readonly digest: (secret: string) => string;
  /** Docket's own keys that have no prefix to be known by. */
  readonly literals: readonly string[];
}

const AUTH_SCHEME = /^(?:bearer|basic|token|bot|apikey) /i;
/** A password with a command joined to it. */
const BEFORE_COMMAND = /^[^\s;&|]{1,256} ?[;&|]/;
const STARTS_AS_JSON = /^\s{0,64}(?:\{\s{0,64}"|\[\s{0,64}[[{"\dtfn-]|")/;
/** What follows a name in the description of a form's control. */
const CONTROL = /(?: (?:input|field|text ?box|box)){1,2}$/i;
/** Each level of JSON in a string reads the text again. */
const MAX_JSON_LEVELS = 4;
/** Nothing shorter holds both a secret and a sign of it. */
const MIN_TEXT = 9;
const NO_DIGEST = '0'.repeat(64);

/** Replaces secrets by tokens. What holds none is given back as it is, and not as a copy. */
export class Redactor {
  /** Each secret that it has met, with its kind. */
  readonly found = new Map<string, string>();
  private digests: Map<string, string> | undefined;
  private limit = Infinity;
  private redactionsLeft = Infinity;
  private isOnlySearching = false;

  constructor(
    readonly keys: RedactionKeys,
    private readonly patterns: readonly SecretPattern[] = [],
  ) {}

  /** From now on, refuses what would take more redactions than this in all. */
  limitTo(count: number): void {
    this.limit = this.redactionsLeft = count;
  }

  /** Whether a value holds a secret. It notes what it finds, and makes no digest, so it needs no limit. */
  finds(value: Json): boolean {
    const { redactionsLeft } = this;
    [this.isOnlySearching, this.redactionsLeft] = [true, Infinity];
    try {
      return this.value(value) !== value;
    } finally {
      [this.isOnlySearching, this.redactionsLeft] = [false, redactionsLeft];
    }
  }

  /** `name` is what the value is called, if that is a secret's name. */
  value(value: Json, name?: SecretName, level: number = 0): Json {
    if (typeof value === 'string') return name ? this.field(value, name, level) : this.text(value, level);
    if (typeof value === 'number') return this.number(value, name);
    if (Array.isArray(value)) return this.items(value, name, level);
    if (isJsonObject(value)) return this.members(value, name, level);
    // A number too large to be safe is still an object here, and is stored as its digits.
    const stored = name && roundTrip(value);
    return typeof stored === 'string' ? this.value(stored, name, level) : value;
  }

  text(text: string, level: number = 0): string {
    if (text.length < MIN_TEXT && this.patterns.length === 0) return text;
    if (level < MAX_JSON_LEVELS && !startsWithLetter(text) && STARTS_AS_JSON.test(text)) {
      const redacted = this.jsonText(text, level + 1);
      // A pattern may match across the strings of a document.
      if (redacted !== undefined) return this.patterns.length > 0 ? this.plainText(redacted) : redacted;
    }
    return this.plainText(text);
  }

  /** Redacts words about a call, such as its error, which may repeat a secret whose token is in `redactedArgs`. */
  about(redactedArgs: Json | undefined, words: Json, maxDigests?: number): Json {
    const repeats = new Repeats(redactedArgs, this.keys.digest, maxDigests);
    return repeats.isEmpty ? words : this.withoutRepeats(words, repeats);
  }

  /** The token for a text that was found to be a secret elsewhere, or else the text. */
  ifFound(text: string): string {
    const kind = this.found.get(text);
    return kind === undefined ? text : this.tokenFor(text, kind);
  }

  /** With the same keys, and nothing found yet. */
  withoutPatterns(): Redactor {
    return new Redactor(this.keys);
  }

  private withoutRepeats(value: Json, repeats: Repeats): Json {
    if (typeof value === 'string') return this.replace(value, repeats.findIn(value));
    if (!Array.isArray(value) && !isJsonObject(value)) return value;
    const items = Object.values(value);
    const redacted = items.map((item) => this.withoutRepeats(item, repeats));
    if (redacted.every((item, index) => item === items[index])) return value;
    if (Array.isArray(value)) return redacted;
    return Object.fromEntries(Object.keys(value).map((key, index) => [key, redacted[index] as Json]));
  }

  private plainText(text: string): string {
    const spans: Span[] = [];
    for (const literal of this.keys.literals) {
      for (let end = 0, start; (start = text.indexOf(literal, end)) !== -1;)
        spans.push({ start, end: (end = start + literal.length), kind: 'docket' });
    }
    findPrivateKeys(text, spans);
    const codes = lowBytesOf(text);
    findKnownTokens(text, codes, spans);
    for (const pattern of this.patterns) findByPattern(pattern, text, spans);
    if (!findLabelled(text, codes, spans, this.redactionsLeft)) throw this.overLimit();
    return spans.length === 0 ? text : this.replace(text, spans);
  }

  /** Of two spans that are the same, the one found first names the kind. A token that is there already stays. */
  private replace(text: string, spans: Span[]): string {
    const tokens = text.includes('secret-') ? secretTokensIn(text).reverse() : [];
    let [redacted, done] = ['', 0];
    let last: Span | undefined;
    for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
      const { start, end, kind } = span;
      while ((tokens.at(-1)?.end ?? Infinity) <= start) tokens.pop();
      if ((tokens.at(-1)?.start ?? Infinity) < end || (last?.start === start && last.end === end)) continue;
      last = span;
      if (start < done) this.note(text.slice(start, end), kind);
      if (end <= done) continue;
      redacted += text.slice(done, start) + this.tokenFor(text.slice(Math.max(start, done), end), kind);
      done = end;
    }
    return redacted + text.slice(done);
  }

  /** The whole value goes, whatever characters it has, and a rule that reads it fails. A command stays in sight. */
  private field(value: string, name: SecretName, level: number): string {
    if (isRedacted(value)) return value;
    if (AUTH_SCHEME.test(value)) {
      const redacted = this.labelled('Authorization: ', value);
      if (redacted !== value) return redacted;
    }
    const inText = this.text(value, level);
    if (isRedacted(inText) || !couldBeSecret(value, name)) return inText;
    if (holdsCommand(value)) {
      const command = BEFORE_COMMAND.test(value) ? this.labelled('password=', value) : inText;
      // It may only look like one, as a passphrase or a random password can.
      return command.replace(SHELL_WORD, (word) =>
        isUnlikeCommand(word) && !word.includes('secret-') ? this.tokenFor(word, name.kind) : word,
      );
    }
    const isPath = /^[.~]{0,2}\/[\w./-]{1,200}$/.test(value) && name.kind !== 'password';
    return isPath && !looksGenerated(value) ? inText : this.tokenFor(value, name.kind);
  }

  /** Redacts a text as it would be after a label. */
  private labelled(label: string, text: string): string {
    const redacted = this.plainText(label + text);
    return redacted.startsWith(label) ? redacted.slice(label.length) : this.plainText(text);
  }

  private number(value: number, name: SecretName | undefined): Json {
    if (name?.takes === 'anything') return this.tokenFor(String(value), name.kind);
    const isMatched = this.patterns.some((pattern) => pattern.testExact(String(value)));
    return isMatched ? this.tokenFor(String(value), 'custom') : value;
  }

  /** Also reads a command's arguments, as in `["--password", "x"]`, and a pair, as in `["api_key", "x"]`. */
  private items(items: Json[], name: SecretName | undefined, level: number): Json[] {
    let copy: Json[] | undefined;
    const program = typeof items[0] === 'string' && TAKES_PASSWORD.test(items[0]) ? items[0] : undefined;
    items.forEach((item, index) => {
      const previous = items[index - 1];
      const label = typeof previous === 'string' ? labelBefore(previous, item, items.length) : undefined;
      let redacted = this.value(item, name ?? label, level);
      if (program !== undefined && index > 0 && typeof redacted === 'string') {
        const flag = typeof previous === 'string' && /^-[\w-]{1,16}$/.test(previous) ? `${previous} ` : '';
        redacted = this.labelled(`${program} ${flag}`, redacted);
      }
      if (redacted !== item) (copy ??= [...items])[index] = redacted;
    });
    return copy ?? items;
  }

  private members(object: JsonObject, name: SecretName | undefined, level: number): JsonObject {
    const keys = Object.keys(object);
    let copy: JsonObject | undefined;
    const label = (): SecretName | undefined => labelIn(object);
    keys.forEach((key, index) => {
      const item = object[key] as Json;
      const newKey = this.text(key, level);
      const redacted = this.value(item, memberName(key, name, label), level);
      if (!copy && (newKey !== key || redacted !== item)) {
        copy = {};
        for (const earlier of keys.slice(0, index)) setOwn(copy, earlier, object[earlier] as Json);
      }
      // Two members must not become one, which an agent could arrange by sending a secret beside its token.
      const isTaken = newKey !== key && Object.hasOwn(object, newKey);
      if (copy) setOwn(copy, isTaken ? this.tokenFor(`${index}:${key}`, 'credential') : newKey, redacted);
    });
    return copy ?? object;
  }

  /** Redacts the strings of a JSON text, and leaves its layout, numbers and repeated keys. Nothing if it is not JSON. */
  private jsonText(text: string, level: number): string | undefined {
    if (!scanJson(text)) return undefined;
    let [redacted, done] = ['', 0];
    /** For each open object or array: what it is called, and what the value to come is called. */
    const open: { own?: SecretName; next?: SecretName; pair?: SecretName; isArray?: boolean }[] = [{}];
    scanJson(text, (start, end, isKey) => {
      const first = text.charAt(start);
      const place = open.at(-1) ?? {};
      if (first === '}' || first === ']') open.pop();
      else if (first === '{') open.push({ own: place.next });
      else if (first === '[') open.push({ own: place.next, next: place.next, isArray: true });
      else if (first === '"' || place.next || this.patterns.length > 0) {
        const value = JSON.parse(text.slice(start, end)) as Json;
        const after = this.value(value, isKey ? undefined : place.next, level);
        if (after !== value)
          [redacted, done] = [redacted + text.slice(done, start) + JSON.stringify(after), end];
        if (typeof value !== 'string') return;
        if (isKey) place.next = memberName(value, place.own, () => place.pair);
        else if (place.isArray)
          place.next = place.own ?? (value.startsWith('--') ? secretName(value) : undefined);
        else if (!/\s/.test(value)) place.pair ??= secretName(value);
      }
    });
    return done === 0 ? text : redacted + text.slice(done);
  }

  private tokenFor(secret: string, kind: string): string {
    this.note(secret, kind);
    if (this.isOnlySearching) return formatSecretToken(kind, NO_DIGEST);
    if (--this.redactionsLeft < 0) throw this.overLimit();
    let digest = this.digests?.get(secret);
    if (digest === undefined) (this.digests ??= new Map()).set(secret, (digest = this.keys.digest(secret)));
    return formatSecretToken(kind, digest);
  }

  private overLimit(): Refusal {
    return new Refusal(
      'TOO_LARGE',
      `It holds more secrets than the limit of ${this.limit} in one input. Split it.`,
    );
  }

  private note(secret: string, kind: string): void {
    if (!this.found.has(secret)) this.found.set(secret, kind);
  }
}

function startsWithLetter(text: string): boolean {
  const code = text.charCodeAt(0) | 0x20;
  return code >= 0x61 && code <= 0x7a;
}

/** As in `{name: "API_KEY", value}`, `{op, path: "/password", value}` or `{element: "Password box", text}`. */
function labelIn(object: JsonObject): SecretName | undefined {
  const { op, path, field, selector, element, label: caption } = object;
  const label = op
    ? path
    : (object.name ?? object.Name ?? object.key ?? object.Key ?? field ?? selector ?? element ?? caption);
  return typeof label === 'string' ? secretName(label.replace(CONTROL, '')) : undefined;
}

function labelBefore(previous: string, item: Json, length: number): SecretName | undefined {
  const name = /^[\w-]{1,64}$/.test(previous) ? secretName(previous) : undefined;
  if (!name || typeof item !== 'string' || isOperand(item) || isProgram(item)) return undefined;
  if (previous.startsWith('-')) return name;
  // A list of two names, such as `["password", "email"]`, is no pair.
  return length === 2 ? { ...name, takes: name.takes === 'anything' ? 'no-word' : name.takes } : undefined;
}
