import { catalogue, Refusal, type LedgerEvent } from '@docket/events';
import {
  formatPointer,
  isJsonObject,
  parsePointer,
  setOwn,
  type Json,
  type JsonObject,
  type Path,
} from '@docket/json';
import { z } from 'zod';
import type { WorkspaceState } from '../model/state';
import { cutsIn } from './cuts';
import { joinOverlapping, textsOf, type Find } from './matching/finds';
import { PointerRewriter } from './pointer-rewriter';
import type { Occurrence, Spared } from './rewriter';
import type { Spellings } from './spellings';

const OPERATIONS: Json[] = ['add', 'remove', 'replace', 'move', 'copy', 'test'];
/** How far to either side of a match a longer word is followed. */
const WORD_REACH = 40;

/** Replaces texts in one event's content, and leaves its form as it is. */
export class ContentRewriter {
  readonly occurrences: Occurrence[] = [];
  readonly spared: Spared[] = [];

  /** `state` is the fold of the rewritten events before this one. */
  constructor(
    private readonly spellings: Spellings,
    private readonly state: WorkspaceState,
    private readonly event: LedgerEvent,
  ) {}

  /** Gives undefined if nothing changes. */
  rewrite(): Json | undefined {
    const { type, content, erased } = this.event;
    // A receipt is sealed, so whatever it seems to spell is chance.
    if (content === undefined || erased === 'dropped' || type === 'RequestAnswered') return undefined;
    const rewritten = this.shaped(catalogue[type].content, content, []);
    if (this.occurrences.every(({ kept }) => kept)) return undefined;
    // The sealed copy of a webhook's path holds the text too, and would go on being sent.
    if (type === 'WebhookRegistered' && isJsonObject(rewritten) && rewritten.path !== content.path)
      delete rewritten.sealedPath;
    return rewritten;
  }

  /** The names and choices that the event's type declares are Docket's words, and nobody's text. */
  private shaped(schema: z.core.$ZodType, value: Json, path: Path): Json {
    if (schema instanceof z.ZodOptional) return this.shaped(schema.unwrap(), value, path);
    if (schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral || schema instanceof z.ZodNumber)
      return value;
    if (schema instanceof z.ZodArray && Array.isArray(value)) {
      return value.map((item, index) => this.shaped(schema.element, item, [...path, String(index)]));
    }
    if (schema instanceof z.ZodObject && isJsonObject(value)) {
      const shape = schema.shape as Record<string, z.core.$ZodType>;
      return this.members(value, path, Object.keys(shape), (key, item, at) =>
        this.shaped(shape[key] ?? z.unknown(), item, at),
      );
    }
    const field = path.join('/');
    if (field === 'patch' && Array.isArray(value)) return this.patch(value, path);
    if (field === 'scope' && typeof value === 'string') return this.scope(value, path);
    return this.free(value, path);
  }

  private free(value: Json, path: Path): Json {
    if (typeof value === 'string') return this.text(value, path);
    if (Array.isArray(value)) return value.map((item, index) => this.free(item, [...path, String(index)]));
    if (isJsonObject(value)) return this.members(value, path);
    return typeof value === 'number' ? this.number(value, path) : value;
  }

  private number(value: number, path: Path): Json {
    const text = String(value);
    if (this.spellings.erasesNumber(value)) return this.text(text, path);
    this.note(path, text, this.spellings.search(text).finds, { kept: 'NUMBER' });
    return value;
  }

  private members(
    object: JsonObject,
    path: Path,
    declared: string[] = [],
    rewriteDeclared?: (key: string, value: Json, path: Path) => Json,
  ): JsonObject {
    const rewritten: JsonObject = {};
    for (const [key, value] of Object.entries(object)) {
      const at = [...path, key];
      const isDeclared = rewriteDeclared !== undefined && declared.includes(key);
      const newKey = isDeclared ? key : this.text(key, at);
      if (Object.hasOwn(rewritten, newKey)) {
        throw new Refusal(
          'CONFLICT',
          `Two keys of the event at position ${this.event.position} would become one.`,
        );
      }
      setOwn(rewritten, newKey, isDeclared ? rewriteDeclared(key, value, at) : this.free(value, at));
    }
    return rewritten;
  }

  private patch(operations: Json[], path: Path): Json {
    const { data } = this.event;
    const pointers = this.pointersIn('tree' in data ? data.tree : undefined);
    return operations.map((operation, index) => {
      const place = [...path, String(index)];
      if (!isJsonObject(operation)) return this.free(operation, place);
      const rewritten = this.members(operation, place, ['op', 'path', 'from', 'value'], (key, value, at) => {
        if (key === 'op' && OPERATIONS.includes(value)) return value;
        const isPointer = (key === 'path' || key === 'from') && typeof value === 'string';
        return isPointer ? this.patchPointer(value, at, pointers) : this.free(value, at);
      });
      pointers.follow(rewritten);
      return rewritten;
    });
  }

  /** A tree's name stands in `data` too, and stays as it is there. */
  private scope(resource: string, path: Path): string {
    const [, tree, pointer = ''] = /^tree:([^/]*)(.*)$/s.exec(resource) ?? [];
    if (tree === undefined) return this.text(resource, path);
    return `tree:${tree}${this.pointer(pointer, path, this.pointersIn(tree))}`;
  }

  /** A path that leads nowhere was never applied, so a text can go from it whole, slashes and all. */
  private patchPointer(pointer: string, path: Path, pointers: PointerRewriter): string {
    const segments = parsePointer(pointer);
    const rewritten = segments && pointers.rewrite(segments);
    const isAstray =
      rewritten && this.spellings.occurIn(formatPointer(rewritten)) && !pointers.leadsTo(rewritten);
    return isAstray ? this.text(pointer, path) : this.pointer(pointer, path, pointers);
  }

  private pointer(pointer: string, path: Path, pointers: PointerRewriter): string {
    const segments = parsePointer(pointer);
    if (!segments) return this.text(pointer, path);
    const rewritten = formatPointer(pointers.rewrite(segments));
    if (rewritten !== pointer) {
      const texts = textsOf(segments.flatMap((segment) => this.spellings.search(segment).finds));
      const at = this.spellings.search(pointer).finds[0]?.start;
      this.occurrences.push({ path: ['content', ...path], text: pointer, rewritten, at, texts });
    }
    this.note(path, rewritten, this.spellings.search(rewritten).finds, { kept: 'SYNTAX' });
    return rewritten;
  }

  private pointersIn(tree: string | undefined): PointerRewriter {
    return new PointerRewriter(this.spellings, this.state.trees.get(tree ?? '')?.value);
  }

  private text(text: string, path: Path): string {
    const { finds: whole, spared } = this.spellings.search(text);
    for (const find of spared)
      for (const index of find.texts) this.spared.push({ text: index, word: wordAround(text, find) });
    const beforeCuts = cutsIn(this.event.type, path, text).flatMap((cut, index, cuts) => {
      const from = cuts[index - 1] ?? 0;
      const { finds } = this.spellings.search(text.slice(from, cut), true);
      return finds.map((find) => ({ ...find, start: from + find.start, end: from + find.end }));
    });
    if (whole.length + beforeCuts.length === 0) return text;
    const finds = joinOverlapping(whole.concat(beforeCuts));
    const rewritten = this.spellings.replace(text, finds);
    this.note(path, text, finds, { rewritten });
    return rewritten;
  }

  private note(path: Path, text: string, finds: Find[], fate: Pick<Occurrence, 'rewritten' | 'kept'>): void {
    if (!finds[0]) return;
    this.occurrences.push({
      path: ['content', ...path],
      text,
      at: finds[0].start,
      texts: textsOf(finds),
      ...fate,
    });
  }
}

function wordAround(text: string, { start, end }: Find): string {
  const before = /[\p{L}\p{M}\p{N}._+-]*$/u.exec(text.slice(Math.max(0, start - WORD_REACH), start));
  const after = /^(?:[.-]?[\p{L}\p{M}\p{N}])*/u.exec(text.slice(end, end + WORD_REACH));
  return `${before?.[0] ?? ''}${text.slice(start, end)}${after?.[0] ?? ''}`;
}
