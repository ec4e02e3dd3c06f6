// `path` and `url`, and the tests on what they give.
import {
  celFunc,
  celMethod,
  CelScalar,
  isCelList,
  mapType,
  type CelFunc,
  type CelValue,
} from '@bufbuild/cel';
import { isJsonObject } from '@docket/json';
import type { FileUse } from '../commands/shell/line';
import { LINE_LIMITS } from '../commands/words/budget';
import {
  areComparable,
  cannotFit,
  compileGlob,
  Glob,
  mayFit,
  mayHold,
  surelyFits,
} from '../commands/words/globs';
import { baseName, hasWildcard, isOpaque, lowerAscii, ONE, shown, STAR } from '../commands/words/marks';
import { foldersOf, plainPath, resolve, type Folders } from '../commands/words/paths';
import { hostOf, parseUrl, type Url } from '../commands/words/urls';
import { charge } from './metering';
import { activeReading, type Reading } from './reading';
import { OPAQUE, recordOf, viewOf, type RecordType } from './records';

const { BOOL, DYN, STRING } = CelScalar;
const MAP = mapType(DYN, DYN);
const MAX_CACHED = { projects: 64, globs: 512 };
const COMPARISONS_PER_STEP = 32;
const UNPLACED = 'compares paths that it cannot place without context.cwd and context.home';

/** The folders of one harness, with the patterns that have been resolved against them. */
export class Project {
  private static readonly known = new Map<string, Project>();
  private readonly globs = new Map<string, Glob>();

  private constructor(readonly folders: Folders) {}

  static of(reading: Reading): Project {
    const context = reading.facts?.context;
    const [cwd, root, home] = ['cwd', 'root', 'home'].map((name) => {
      const folder = (isJsonObject(context) ? context[name] : undefined) ?? '';
      if (typeof folder !== 'string' || folder.length > LINE_LIMITS.pathLength)
        reading.fail(`needs context.${name} to be a path`);
      return reading.reports.text(folder);
    });
    const key = JSON.stringify([cwd, root, home]);
    charge(key.length / 64);
    return cached(Project.known, key, MAX_CACHED.projects, () => new Project(foldersOf({ cwd, root, home })));
  }

  glob(pattern: string): Glob {
    return (
      this.globs.get(pattern) ??
      cached(this.globs, pattern, MAX_CACHED.globs, () => compileGlob(checkedLength(pattern), this.folders))
    );
  }
}

function cached<T>(cache: Map<string, T>, key: string, limit: number, make: () => T): T {
  const value = cache.get(key) ?? make();
  if (cache.size >= limit) cache.clear();
  cache.set(key, value);
  return value;
}

function checkedLength(path: string): string {
  if (path.length > LINE_LIMITS.pathLength) activeReading().fail('read a path that is too long');
  return path;
}

export class PathValue {
  private parts: Glob | undefined;

  constructor(
    readonly file: FileUse,
    readonly project: Project,
  ) {}

  get glob(): Glob {
    return (this.parts ??= new Glob(this.file.path));
  }
}

const hasOpaquePart = ({ file }: PathValue): boolean => isOpaque(file.path);

export const PATH: RecordType<PathValue> = {
  name: 'path',
  fields: {
    text: { kind: 'string', read: ({ file }) => shown(file.path), isOpaque: hasOpaquePart },
    name: { kind: 'string', read: ({ file }) => shown(baseName(file.path)), isOpaque: hasOpaquePart },
    opaque: { kind: 'bool', read: hasOpaquePart },
    wildcard: { kind: 'bool', read: ({ file }) => hasWildcard(file.path) },
    recursive: { kind: 'bool', read: ({ file }) => file.isRecursive },
    asWritten: { kind: 'path', read: (path) => recordOf(PATH, path, true) },
  },
};

export const URL_RECORD: RecordType<Url> = {
  name: 'url',
  fields: {
    text: { kind: 'string', read: ({ text }) => text },
    scheme: { kind: 'string', read: ({ scheme }) => scheme },
    host: { kind: 'string', read: ({ host }) => host },
    port: { kind: 'int', read: ({ port }) => BigInt(port) },
    path: { kind: 'string', read: ({ path }) => path },
    query: { kind: 'string', read: ({ query }) => query },
  },
};

export function textsIn(value: CelValue): string[] {
  if (typeof value === 'string') return [value];
  if (!isCelList(value)) throw new Error('a text or a list of texts is needed');
  charge(value.size / 4);
  const texts: string[] = [];
  for (let index = 0; index < value.size; index++) {
    const text = value.get(index);
    if (typeof text !== 'string') throw new Error('a text or a list of texts is needed');
    texts.push(text);
  }
  return texts;
}

type Test = (path: Glob, pattern: Glob) => boolean;

function holdsForAny(test: Test, { glob, project }: PathValue, patterns: string[]): boolean {
  return patterns.some((source) => {
    const pattern = project.glob(source);
    if (test !== mayHold && cannotFit(glob, pattern)) return false;
    charge((glob.text.length * pattern.text.length) / COMPARISONS_PER_STEP / (glob.isWild ? 1 : 8));
    return test(glob, pattern);
  });
}

function isUnplaced({ glob, project }: PathValue, patterns: string[]): boolean {
  return patterns.some((source) => !areComparable(glob, project.glob(source)));
}

/** An error where the text allows both answers. */
function surely(target: CelValue, patterns: string[]): boolean {
  const { value: path, isAsWritten } = viewOf(PATH, target);
  if (!isAsWritten && hasOpaquePart(path)) activeReading().miss(OPAQUE);
  const fits = holdsForAny(surelyFits, path, patterns);
  if (fits || isAsWritten) return fits;
  if (isUnplaced(path, patterns)) activeReading().miss(UNPLACED);
  if (holdsForAny(mayFit, path, patterns))
    activeReading().miss(
      'tests a path that fits only for some of the files it could name, or in another letter case',
    );
  return false;
}

function possibly(test: Test, target: CelValue, patterns: string[]): boolean {
  const { value: path, isAsWritten } = viewOf(PATH, target);
  return (
    (!isAsWritten && (hasOpaquePart(path) || isUnplaced(path, patterns))) || holdsForAny(test, path, patterns)
  );
}

function path(text: string): CelValue {
  const project = Project.of(activeReading());
  const { cwd, home } = project.folders;
  charge(checkedLength(text).length / 16);
  const word = plainPath(text, home, (each) => each.replaceAll('*', STAR).replaceAll('?', ONE));
  return recordOf(PATH, new PathValue({ path: resolve(word, cwd), isRecursive: false }, project));
}

function url(text: string): CelValue {
  charge(text.length / 16);
  const parsed =
    parseUrl(text) ??
    activeReading().miss('read a text that is not a plain URL with a scheme and an ASCII host');
  return recordOf(URL_RECORD, parsed);
}

export function domainIn(text: string): string {
  const domain = hostOf(lowerAscii(text));
  if (domain === undefined)
    throw new Error('inDomain() takes a host such as "example.com", with no scheme, port or *');
  return domain;
}

function method(name: string, test: (target: CelValue, texts: string[]) => boolean): CelFunc {
  return celMethod(name, MAP, [DYN], BOOL, function (given) {
    return test(this, textsIn(given));
  });
}

export const PATH_FUNCTIONS: CelFunc[] = [
  celFunc('path', [STRING], DYN, path),
  celFunc('url', [STRING], DYN, url),
  method('is', surely),
  method('under', (target, folders) =>
    surely(
      target,
      folders.map((folder) => `${folder || '.'}/**`),
    ),
  ),
  method('mayBe', (target, patterns) => possibly(mayFit, target, patterns)),
  method('mayHold', (target, patterns) => possibly(mayHold, target, patterns)),
  method('inDomain', (target, domains) => {
    const { host } = viewOf(URL_RECORD, target).value;
    return domains.map(domainIn).some((domain) => host === domain || host.endsWith(`.${domain}`));
  }),
];
