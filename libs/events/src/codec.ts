// Between events and their stored form: a leaf, and optional salted content.
import { roundTrip, type JsonObject } from '@docket/json';
import { hashContent } from '@docket/proof';
import { z } from 'zod';
import {
  catalogue,
  isEventType,
  type Envelope,
  type EventType,
  type LedgerEvent,
  type Payload,
} from './catalogue';
import type { EventDefinition } from './definition';
import { position, sha256Hex, time } from './fields';
import { fits } from './fits';
import { describeIssues, parseOrRefuse } from './issues';
import { standInFor } from './stand-in';

const ENVELOPE_VERSION = 1;

export interface StoredEvent {
  position: number;
  leaf: string;
  salt?: Buffer;
  content?: string;
  /** The latest `ContentErased` event that names this one, and the hash that it gives. */
  erasure?: { position: number; contentHash: string | null };
}

type Erased = Envelope['erased'];

export function erasedOf({ erasure }: StoredEvent): Erased {
  return erasure && (erasure.contentHash === null ? 'dropped' : 'replaced');
}

const droppable = new Map<EventType, boolean>();

/** Whether an event of this type can still be read once its content is gone. */
export function canBeDropped(type: EventType): boolean {
  const { content }: EventDefinition = catalogue[type];
  if (!droppable.has(type)) droppable.set(type, content.safeParse(standInFor(content)).success);
  return droppable.get(type) === true;
}

/** About how many bytes an event takes, for bounding batches and pages. */
export function storedSize({ leaf, content }: StoredEvent): number {
  return leaf.length + (content?.length ?? 0);
}

/** The stored form cannot be trusted, or comes from a later release. */
export class UnreadableEventError extends Error {
  constructor(position: number, problem: string) {
    super(`the event at position ${position} ${problem}`);
  }
}

const leafSchema = z.strictObject({
  v: z.literal(ENVELOPE_VERSION),
  workspace: z.string(),
  position,
  time,
  type: z.string(),
  actor: z.string(),
  cause: position.optional(),
  data: z.custom<JsonObject>((data) => typeof data === 'object' && data !== null),
  contentHash: sha256Hex.optional(),
});
export type Leaf = z.infer<typeof leafSchema>;

type EncodedContent = Pick<StoredEvent, 'content' | 'salt'> & { contentHash?: string };

const encodedAhead = new WeakMap<object, EncodedContent>();

/** For large content, so that recording it is brief. It must be as JSON would read it back, and never change. */
export function encodeAhead(content: JsonObject, newSalt: () => Buffer): void {
  encodedAhead.set(content, encodeContent(content, newSalt));
}

function encodeContent(value: object | undefined, newSalt: () => Buffer): EncodedContent {
  if (value === undefined) return {};
  const ready = encodedAhead.get(value);
  // No two events share a salt.
  if (ready && encodedAhead.delete(value)) return ready;
  // JSON.stringify escapes NUL and lone surrogates, so any store can hold the text.
  const [content, salt] = [JSON.stringify(value), newSalt()];
  return { content, salt, contentHash: hashContent(salt, content) };
}

/**
 * Checks a payload, and gives it exactly as it will be read back. Deciding on that copy is what
 * makes a live decision and its replay see the same thing.
 */
export function normalizePayload<P extends Payload>({ type, data, content }: P): P {
  const copy =
    content === undefined
      ? { type, data: roundTrip(data) }
      : { type, data: roundTrip(data), content: encodedAhead.has(content) ? content : roundTrip(content) };
  return checkPayload(copy as P);
}

/** Nothing may be stored that could not be read back. */
export function checkPayload<P extends Payload>(payload: P): P {
  const definition: EventDefinition = catalogue[payload.type];
  if (!fits(definition.data, payload.data)) parseOrRefuse(definition.data, payload.data);
  if (!fits(definition.content, payload.content)) parseOrRefuse(definition.content, payload.content);
  return payload;
}

export function encodeEvent(workspace: string, event: LedgerEvent, newSalt: () => Buffer): StoredEvent {
  const { position, time, type, actor, cause, data } = event;
  const { content, salt, contentHash } = encodeContent(event.content, newSalt);
  const leaf = JSON.stringify({
    v: ENVELOPE_VERSION,
    workspace,
    position,
    time,
    type,
    actor,
    cause,
    data,
    contentHash,
  });
  return { position, leaf, salt, content };
}

/** The envelope alone; the type may be one that this release does not know. */
export function decodeLeaf({ position, leaf }: StoredEvent): Leaf {
  const value = parseJson(leaf, position, 'leaf') as { v?: unknown } | null;
  if (value?.v !== ENVELOPE_VERSION) {
    throw new UnreadableEventError(position, 'has an envelope version that this release does not know');
  }
  if (!fits(leafSchema, value)) {
    const { error } = leafSchema.safeParse(value);
    throw new UnreadableEventError(position, `is malformed (${error && describeIssues(error)})`);
  }
  if (value.position !== position)
    throw new UnreadableEventError(position, `says that it belongs at ${value.position}`);
  return value;
}

/** The content, once it is known to be what the leaf, or the latest erasure, commits to. */
export function decodeContent({ position, salt, content, erasure }: StoredEvent, leaf: Leaf): unknown {
  const hash = salt && content !== undefined ? hashContent(salt, content) : undefined;
  if (hash !== ((erasure ?? leaf).contentHash ?? undefined))
    throw new UnreadableEventError(position, 'has content that does not match its hash');
  return content === undefined ? undefined : parseJson(content, position, 'content');
}

export function decodeEvent(stored: StoredEvent): LedgerEvent {
  const leaf = decodeLeaf(stored);
  const { position, time, type, actor, cause, data } = leaf;
  if (!isEventType(type)) {
    throw new UnreadableEventError(
      position,
      `has the type ${JSON.stringify(type)}, which this release does not know`,
    );
  }
  const definition: EventDefinition = catalogue[type];
  const erased = erasedOf(stored);
  const kept = decodeContent(stored, leaf);
  const content = erased === 'dropped' ? standInFor(definition.content) : kept;
  const isCaused = definition.kind === 'conclusion';
  if (
    isCaused !== (cause !== undefined) ||
    !fits(definition.data, data) ||
    !(fits(definition.content, content) || (erased && isOnlyTooLong(definition.content, content)))
  ) {
    throw new UnreadableEventError(position, `is not a valid ${type}`);
  }
  const event = { position, time, type, actor, cause, data, content };
  return (erased ? { erased, ...event } : event) as LedgerEvent;
}

/** A token can be longer than the text that it replaces, and a limit on what is sent must not keep a name. */
function isOnlyTooLong(schema: z.ZodType, content: unknown): boolean {
  const issues = schema.safeParse(content).error?.issues ?? [];
  return issues.every((issue) => issue.code === 'too_big' && issue.origin === 'string');
}

/** Checks neither hash nor shape: for an index, whose finds are read again in full before anyone sees them. */
export function skimEvent(stored: StoredEvent): LedgerEvent {
  const { position, leaf, content } = stored;
  const event = parseJson(leaf, position, 'leaf') as { type: string; content?: unknown; erased?: Erased };
  event.content = content === undefined ? undefined : parseJson(content, position, 'content');
  event.erased = erasedOf(stored);
  if (event.erased === 'dropped' && isEventType(event.type))
    event.content = standInFor(catalogue[event.type].content);
  return event as LedgerEvent;
}

function parseJson(text: string, position: number, part: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UnreadableEventError(position, `has a ${part} that is not JSON`);
  }
}
