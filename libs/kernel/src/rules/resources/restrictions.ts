// A restriction is a DENY, a tier, a schema or an invariant. A mistyped ALLOW shows at the first denial, and a
// mistyped restriction never would. So a restriction binds every spelling of its names, and one that is written
// in another tool's syntax is refused.
import type { Path } from '@docket/json';
import type { FormerRules } from '../../model/former-rules';
import { foldName } from './names';
import { WILDCARD } from './pattern';
import { inAnySpelling, type Resource } from './resource';

export interface Restriction<Place = Resource> {
  /** Where it applies. With a `problem`, also wherever its author may have meant it to. */
  places: Place[];
  /** Why it cannot be saved. If it is already stored, it is an ERROR where it applies. */
  problem?: string;
}

const ESCAPE_HATCH = 'If a tool really has such a name, write * for those characters';
const TOOL_MISTAKES: [RegExp, string][] = [
  [/^tool:/, 'has "tool:" twice'],
  [
    /[()]/,
    `has brackets. A resource names only the tool: test its arguments in a condition. ${ESCAPE_HATCH}`,
  ],
  [/[,;|]/, `looks like a list. Give each tool an entry of its own. ${ESCAPE_HATCH}`],
  [/["'`‘’“”]/, `has quotation marks. ${ESCAPE_HATCH}`],
  [/[?[\]{}^$\\]|(?:^|_)\.[*+]/, `looks like a regular expression, but only * is special. ${ESCAPE_HATCH}`],
  [/^%|%$/, `has %, but only * stands for any characters. ${ESCAPE_HATCH}`],
  [/^mcp__(?:[^_*]|_(?!_))+$/, 'names an MCP server, and none of its tools. End it with __*'],
];
/** As routes and templates write "any key", and as JSON Patch writes "the end of an array". */
const PLACEHOLDER = /^(?:\$?\{[a-z_]\w*\}|<[a-z_]\w*>|:[a-z_]\w*|-)$/;
const SUBSCRIPT = /^(.*)\[(\d*)\]$/;

export function restrictionOf(written: Resource, former?: FormerRules): Restriction {
  if (former?.matchesNamesExactly) return { places: [written] };
  const resource = inAnySpelling(written);
  if (resource.kind === 'tree') {
    const { places, problem } = restrictionOfPattern(resource.pattern);
    return { places: places.map((pattern) => ({ ...resource, pattern })), problem };
  }
  const problem = TOOL_MISTAKES.find(([mistake]) => mistake.test(resource.glob))?.[1];
  const globs = new Set([resource.glob, ...(problem === undefined ? [] : toolsMeantBy(resource.glob))]);
  return { places: [...globs].map((glob) => ({ ...resource, glob })), problem };
}

/** Gives one place, with its names folded. */
export function restrictionOfPattern(written: Path): Restriction<Path> {
  const pattern = written.map(foldName);
  const mistake = written.find((_, index) => isMistaken(pattern[index] ?? ''));
  if (mistake === undefined) return { places: [pattern] };
  return {
    places: [pattern.flatMap(segmentsMeantBy)],
    problem: `has the segment ${JSON.stringify(mistake)}, which is taken as a key. Write /* for any key or element, and /0 for the first`,
  };
}

function isMistaken(segment: string): boolean {
  return PLACEHOLDER.test(segment) || SUBSCRIPT.test(segment);
}

function segmentsMeantBy(segment: string): string[] {
  const [, array, index] = SUBSCRIPT.exec(segment) ?? [];
  if (array !== undefined) return [array, index || WILDCARD].filter((each) => each !== '');
  return [PLACEHOLDER.test(segment) ? WILDCARD : segment];
}

function toolsMeantBy(glob: string): string[] {
  return glob
    .replace(/tool:|["'`‘’“”^$\\]/g, '')
    .replace(/\([^|()]*\)/g, '')
    .replace(/\.[*+]|\?|^%|%$|\[[^\]]*\]|\{[^}]*\}|\([^)]*\)/g, WILDCARD)
    .split(/[,;|]/)
    .map((name) => name.trim().replace(/^mcp__(?:[^_*]|_(?!_))+$/, '$&__*'))
    .filter((name) => name !== '');
}
