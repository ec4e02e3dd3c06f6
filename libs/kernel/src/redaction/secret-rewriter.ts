import type { LedgerEvent } from '@docket/events';
import {
  formatSecretToken,
  isJsonObject,
  secretTokensIn,
  type Json,
  type JsonObject,
  type Path,
} from '@docket/json';
import type { Rewriter, Rewritten, Occurrence } from '../erasure/rewriter';
import type { Redactor } from '../rules/secrets/redactor';
import { DIGESTS, isStoredAsSent, redactContent } from './inputs';

/** Redacts what is stored already: by 0.1.0, or before the policy had a pattern. It shows no secret, in a dry run either. */
export class SecretRewriter implements Rewriter {
  private readonly inLeaves: Redactor;
  /** The tokens in each call that has any, by its position. Its outcome may repeat their secrets. */
  private readonly tokensOfCalls = new Map<number, string[]>();

  constructor(private readonly redactor: Redactor) {
    // The policy's patterns may well match their own text.
    this.inLeaves = redactor.withoutPatterns();
  }

  /** All that it has found, including what must stay. */
  get secrets(): string[] {
    return [...this.redactor.found.keys(), ...this.inLeaves.found.keys()];
  }

  rewrite(event: LedgerEvent): Rewritten {
    const occurrences: Occurrence[] = [];
    for (const [field, value] of Object.entries(event.data as JsonObject)) {
      if (!DIGESTS.has(field))
        noteChanges(value, this.inLeaves.value(value), ['data', field], 'DATA', occurrences);
    }
    const stored = event.content as Json | undefined;
    if (!isJsonObject(stored) || event.erased === 'dropped' || event.type === 'RequestAnswered')
      return { occurrences };
    const content = this.withoutRepeats(event, redactContent(event, this.redactor) as JsonObject);
    for (const [field, value] of Object.entries(stored)) {
      const path = ['content', field];
      if (isStoredAsSent(event, field))
        noteChanges(value, this.redactor.value(value), path, 'STATE', occurrences);
      else noteChanges(value, content[field], path, undefined, occurrences);
    }
    return content === stored ? { occurrences } : { content, occurrences };
  }

  clean(text: string): string {
    return this.redactor.text(text);
  }

  private withoutRepeats({ type, position, data }: LedgerEvent, content: JsonObject): JsonObject {
    if (type === 'ProposalSubmitted') {
      const args = JSON.stringify(content.args ?? null);
      const tokens = secretTokensIn(args).map(({ kind, digest }) => formatSecretToken(kind, digest));
      if (tokens.length > 0) this.tokensOfCalls.set(position, tokens);
    }
    if (type !== 'OutcomeReported' || content.detail === undefined) return content;
    const detail = this.redactor.about(this.tokensOfCalls.get(data.proposal), content.detail);
    return detail === content.detail ? content : { ...content, detail };
  }
}

/** Notes each string and key that redaction changed. It keeps the order of members, so they pair off. */
function noteChanges(
  before: Json | undefined,
  after: Json | undefined,
  path: Path,
  kept: Occurrence['kept'],
  occurrences: Occurrence[],
): void {
  if (before === after) return;
  if (typeof after === 'string') {
    occurrences.push({ path, text: after, at: secretTokensIn(after)[0]?.start, kept });
    return;
  }
  const [earlier, later] = [before, after].map((each) => each as JsonObject) as [JsonObject, JsonObject];
  const renamed = Object.keys(later)
    .filter((key) => !Object.hasOwn(earlier, key))
    .reverse();
  for (const [key, value] of Object.entries(earlier)) {
    const newKey = Object.hasOwn(later, key) ? key : (renamed.pop() ?? '');
    noteChanges(key, newKey, [...path, newKey], kept, occurrences);
    noteChanges(value, later[newKey], [...path, newKey], kept, occurrences);
  }
}
