import { NO_KEY, type Holding, type Limits } from '@docket/engine';
import { Refusal } from '@docket/events';
import { parse, validate, type DocumentNode, type GraphQLSchema, type Token } from 'graphql';
import { InvalidDocument } from '../errors';
import type { HeavyWork } from '../heavy-work';
import { checkQuerySize, checkQueryText } from './query-limits';

const MAX_TOKENS = 20_000;
/** Any stop is within these, and waits for nothing. Validating takes time by the square of the number of fields. */
const LIGHT = { characters: 16 * 1024, tokens: 300, fields: 50 };
/** No stop comes without a key. This leaves room for a probe or for sign-in, and to hear that a key is needed. */
const LIGHT_WITH_NO_KEY = { ...LIGHT, tokens: 50 };
/** A token, with its node and its location. */
const BYTES_PER_TOKEN = 250;
const CACHE_BYTES = 8 * 1024 * 1024;
const MAX_CACHED_BYTES = CACHE_BYTES / 16;

export interface ValidDocument {
  document: DocumentNode;
  /** About how much memory it takes. */
  bytes: number;
}

/** Parses and validates queries, and keeps the latest of those that came with a key. */
export class Documents {
  private readonly cache = new Map<string, ValidDocument>();
  private cachedBytes = 0;

  constructor(
    private readonly schema: GraphQLSchema,
    private readonly heavyWork: HeavyWork,
    private readonly limits: Limits,
  ) {}

  cached(text: string): ValidDocument | undefined {
    return this.cache.get(text);
  }

  async read(text: string, { owner, overShare }: Holding): Promise<ValidDocument> {
    checkQueryText(text, this.limits);
    let valid = this.readIfLight(text, owner === NO_KEY ? LIGHT_WITH_NO_KEY : LIGHT);
    if (!valid && overShare) throw overShare;
    valid ??= await this.heavyWork.run(owner, () => this.readHeavy(text));
    if (owner !== NO_KEY) this.keep(text, valid);
    return valid;
  }

  private readIfLight(text: string, light: typeof LIGHT): ValidDocument | undefined {
    if (text.length > light.characters) return undefined;
    let document: DocumentNode;
    try {
      document = parse(text, { maxTokens: light.tokens });
    } catch (error) {
      if ((error as Error).message.includes(`${light.tokens} tokens`)) return undefined;
      throw error;
    }
    return checkQuerySize(document, this.limits) > light.fields ? undefined : this.validated(document);
  }

  private readHeavy(text: string): ValidDocument {
    try {
      const document = parse(text, { maxTokens: MAX_TOKENS });
      checkQuerySize(document, this.limits);
      return this.validated(document);
    } catch (error) {
      // The parser recurses, and has run out of stack.
      if (!(error instanceof RangeError)) throw error;
      throw new Refusal(
        'TOO_LARGE',
        `The query is nested past the depth limit of ${this.limits.queryDepth}.`,
      );
    }
  }

  private validated(document: DocumentNode): ValidDocument {
    const errors = validate(this.schema, document);
    if (errors.length > 0) throw new InvalidDocument(errors);
    let bytes = document.loc?.source.body.length ?? 0;
    // Comments are kept as tokens too, though the parser's limit does not count them.
    for (let token: Token | null | undefined = document.loc?.startToken; token; token = token.next)
      bytes += BYTES_PER_TOKEN;
    return { document, bytes };
  }

  private keep(text: string, valid: ValidDocument): void {
    if (valid.bytes > MAX_CACHED_BYTES || this.cache.has(text)) return;
    this.cache.set(text, valid);
    this.cachedBytes += valid.bytes;
    for (const [oldest, { bytes }] of this.cache) {
      if (this.cachedBytes <= CACHE_BYTES) return;
      this.cache.delete(oldest);
      this.cachedBytes -= bytes;
    }
  }
}
