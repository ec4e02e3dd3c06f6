// Finds Docket's hooks among a host's others, and puts them in or takes them out.
import { parse } from 'jsonc-parser';
import { isJsonObject, jsonEqual, nodeAt, type Json, type JsonObject } from '@docket/json';
import { FileError } from '@docket/formats';
import { append, put, remove } from './json-edits';

/** A handler for one event, with the group's `matcher` if the host has groups. */
export interface Wanted {
  event: string;
  matcher?: string;
  handler: JsonObject;
}

export interface Installed extends Wanted {
  path: (string | number)[];
  command: string;
}

/** As the manual ever spelled it, or as `connect` does, under any path. */
const DOCKET_HOOK =
  /(?:docket(?:@\S+)?|cli\/src\/main\.js)['"]?\s+hook\s+(?:claude-code|codex|gemini|copilot)\b/;

export function findHooks(settings: Json): Installed[] {
  const events = nodeAt(settings, ['hooks']);
  return Object.entries(isJsonObject(events) ? events : {}).flatMap(([event, entries]) =>
    objectsIn(entries).flatMap(([index, entry]) => {
      const matcher = typeof entry.matcher === 'string' ? entry.matcher : undefined;
      const handlers: [(string | number)[], JsonObject][] = Array.isArray(entry.hooks)
        ? objectsIn(entry.hooks).map(([inner, handler]) => [[index, 'hooks', inner], handler])
        : [[[index], entry]];
      return handlers.flatMap(([place, handler]) => {
        const command = handler.bash ?? handler.command;
        if (typeof command !== 'string' || !DOCKET_HOOK.test(command)) return [];
        return { event, matcher, handler, command, path: ['hooks', event, ...place] };
      });
    }),
  );
}

export function matchesAll({ matcher = '' }: Wanted): boolean {
  return ['', '*', '.*'].includes(matcher);
}

/** The text with just these of Docket's hooks. One that is there keeps its place, which Codex's trust goes by. */
export function withHooks(original: string, wanted: Wanted[], isGrouped: boolean): string {
  let text = original;
  const hooks = (): Installed[] => findHooks(parse(text) as Json);
  const keeperOf = (event: string): Installed | undefined =>
    hooks().find((hook) => hook.event === event && matchesAll(hook));
  const isSpare = ({ event, path }: Installed): boolean =>
    !wanted.some((each) => each.event === event) || !jsonEqual(keeperOf(event)?.path, path);

  hooks().forEach(refuseIfMixed);
  for (const { event, matcher, handler } of wanted) {
    refuseOtherShapes(parse(text) as Json, event);
    const keeper = keeperOf(event);
    if (!keeper) text = append(text, ['hooks', event], isGrouped ? { matcher, hooks: [handler] } : handler);
    else if (!jsonEqual({ ...keeper.handler }, handler)) text = put(text, keeper.path, handler);
  }
  for (let spare = hooks().find(isSpare); spare; spare = hooks().find(isSpare))
    text = remove(text, outermostOnly(parse(text) as Json, spare.path));
  return text;
}

/** The handler, or the group, event or section that holds nothing else. */
function outermostOnly(settings: Json, path: Installed['path']): Installed['path'] {
  if (path.length === 1) return path;
  const above = path.slice(0, -1);
  if (Object.keys(nodeAt(settings, above.map(String)) ?? {}).length > 1) return path;
  const isInGroup = above.length > 2;
  return outermostOnly(settings, isInGroup ? above.slice(0, -1) : above);
}

function refuseOtherShapes(settings: Json, event: string): void {
  const [events, entries] = [nodeAt(settings, ['hooks']), nodeAt(settings, ['hooks', event])];
  if (events !== undefined && !isJsonObject(events)) throw new FileError('its "hooks" is not an object');
  if (entries !== undefined && !Array.isArray(entries))
    throw new FileError(`its "hooks.${event}" is not a list`);
}

/** Replacing such a line would drop what else it does. */
function refuseIfMixed({ command, event }: Installed): void {
  const unquoted = command
    .replace(/\\.|'[^']*'|"[^"]*"/g, '')
    .replace(/\|\|\s*(exit \d|true|(\/bin\/)?sh -c)\s*$/, '');
  if (/[;|\n]|&&/.test(unquoted))
    throw new FileError(`a ${event} hook runs Docket together with another command; give each its own entry`);
}

function objectsIn(list: Json | undefined): [number, JsonObject][] {
  const entries = Array.isArray(list) ? [...list.entries()] : [];
  return entries.filter((entry): entry is [number, JsonObject] => isJsonObject(entry[1]));
}
