// YAML, refused wherever it would silently read something other than what was typed. The console uses this file too.
import {
  isScalar,
  LineCounter,
  parseAllDocuments,
  visit,
  type Document,
  type Node,
  type Pair,
  type Scalar,
  type YAMLError,
} from 'yaml';

export interface YamlProblem {
  message: string;
  /** From 1. */
  line?: number;
}

export interface Yaml {
  /** Absent if the text is blank. */
  document?: Document;
  /** Undefined if the text is blank or has problems. */
  value?: unknown;
  problems: YamlProblem[];
  lineAt: (offset?: number) => number;
}

/** The keys whose values are conditions or regular expressions. */
const EXPRESSION_KEYS = ['when', 'expr', 'condition'];
const PATTERN_KEYS = ['pattern', 'patterns', 'patternProperties'];
const QUOTED_TEXT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
/** Each of a manifest's tests may use the same few aliases. */
const MAX_ALIAS_USES = 10_000;
const MAX_EXPANSION = 4 * 1024 * 1024;
const USE_QUOTES = "put the whole value in 'single quotes'";

/** JSON is YAML too. With `isJson` the text has been parsed already, and only its expressions are checked. */
export function readYaml(written: string, isJson = false): Yaml {
  const text = written.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const options = { lineCounter, merge: true, resolveKnownTags: false, prettyErrors: false };
  const [document, second] = parseAllDocuments(text, options).filter((each) => !isBlank(each));
  const lineAt = (offset = 0): number => lineCounter.linePos(Math.min(offset, text.trimEnd().length)).line;
  if (!document) return { problems: [], lineAt };

  const problems: YamlProblem[] = [];
  const refuse = (offset: number | undefined, message: string | undefined): void => {
    if (message !== undefined) problems.push({ message, line: lineAt(offset) });
  };
  const reported = isJson ? [] : [...document.errors, ...document.warnings];
  const lines = reported.length > 0 ? text.split('\n') : [];
  for (const error of reported) refuse(error.pos[0], causeOf(error, lines[lineAt(error.pos[0]) - 1] ?? ''));
  if (second) refuse(second.range[0], 'a second document starts here; keep one in a file');
  if (document.directives.yaml.version !== '1.2')
    refuse(0, 'YAML 1.1 reads no as false and 1:30 as 90; remove the %YAML line');
  if (problems.length === 0 && document.errors.length === 0) findMisreadings(document, text, isJson, refuse);
  if (problems.length > 0 || isJson) return { document, problems, lineAt };
  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIAS_USES });
    checkExpansion(value, 8 * text.length + MAX_EXPANSION);
    return { document, value, problems, lineAt };
  } catch {
    const message = 'an alias in it refers to itself, or is used too often';
    return { document, problems: [{ message }], lineAt };
  }
}

/** Throws if aliases make a value endless, or far larger than its text. */
function checkExpansion(value: unknown, limit: number): void {
  let size = 0;
  JSON.stringify(value, (key, part: unknown) => {
    size += 1 + key.length + (typeof part === 'string' ? part.length : 0);
    if (size > limit) throw new RangeError('too large');
    return part;
  });
}

const TAG_PROBLEM = `YAML takes a leading ! for a tag, and drops it; ${USE_QUOTES}`;

/** The parser's own words name a rule of the grammar, which is seldom what the writer got wrong. */
function causeOf({ code, message }: YAMLError, line: string): string {
  if (code === 'RESOURCE_EXHAUSTION') return 'it is nested too deeply';
  if (code === 'TAG_RESOLVE_FAILED' || /^[\s-]*\w+:\s+!/.test(line)) return TAG_PROBLEM;
  if (line.startsWith('```')) return 'this is the fence of a Markdown block; remove it and the closing one';
  if (line.includes('\u00a0'))
    return 'it has a no-break space, which YAML takes for a letter; type a plain space';
  return message;
}

function isBlank({ contents, errors }: Document): boolean {
  return (
    errors.length === 0 &&
    (contents === null || (isScalar(contents) && contents.value === null && !contents.tag))
  );
}

/** Also turns each key into the text that was typed, such as 007 or True. */
function findMisreadings(
  document: Document,
  text: string,
  isJson: boolean,
  refuse: (offset: number | undefined, message: string | undefined) => void,
): void {
  const aliases = new Set<string>();
  const anchors = new Set<string | undefined>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      aliases.add(source);
      if (!anchors.has(source))
        refuse(
          range?.[0],
          `the alias *${source} has no &${source} before it. If a value starts with *, ${USE_QUOTES}`,
        );
    },
  });
  visit(document, {
    Map(role, map) {
      refuse(map.range?.[0], collectionProblem(role, map));
      const keys = new Set<unknown>();
      for (const { key, value } of map.items) {
        if (!isScalar(key) || isJson) continue;
        if (typeof key.value !== 'string' && typeof key.value !== 'symbol') key.value = key.source;
        if (keys.has(key.value)) refuse(key.range?.[0], 'Map keys must be unique');
        keys.add(key.value);
        if (map.flow && value === null)
          refuse(
            key.range?.[0],
            `${key.source} has no value. Inside { }, a comma ends a value, so ${USE_QUOTES}`,
          );
      }
    },
    Seq: (role, list) => refuse(list.range?.[0], collectionProblem(role, list)),
    Scalar(_, scalar, path) {
      const [start = 0, end = 0] = scalar.range ?? [];
      const keys = path.flatMap((step) => {
        const { key } = step as Partial<Pair>;
        return isScalar(key) && key !== scalar ? [String(key.value)] : [];
      });
      const key = keys.at(-1) ?? '';
      const isExpression = EXPRESSION_KEYS.includes(key);
      const typed = text.slice(start, end);
      if (scalar.type === 'QUOTE_DOUBLE' && (!isJson || isExpression || PATTERN_KEYS.includes(key)))
        refuse(start, escapeProblem(typed, isJson));
      if (isJson) return;
      if (scalar.tag !== undefined) refuse(start, TAG_PROBLEM);
      if (scalar.anchor !== undefined && !aliases.has(scalar.anchor))
        refuse(start, `YAML takes &${scalar.anchor} for an anchor, and drops it; ${USE_QUOTES}`);
      if (typeof scalar.value === 'number') refuse(start, numberProblem(typed));
      else if (scalar.type === 'PLAIN') refuse(start, commentProblem(scalar, text, isExpression));
      if (isExpression && scalar.type !== 'BLOCK_LITERAL') refuse(start, foldingProblem(typed));
    },
  });
}

function collectionProblem(role: unknown, { tag }: Node): string | undefined {
  if (role === 'key') return 'a key is a list or a map, as in a {{ placeholder }} that was never filled in';
  return tag === undefined ? undefined : TAG_PROBLEM;
}

/** In a regular expression, these escapes mean something else than they do in YAML or JSON. */
function escapeProblem(typed: string, isJson: boolean): string | undefined {
  const escape = typed.match(/\\./gs)?.find((each) => /[0abefvNLP_]/.test(each));
  if (escape === undefined) return undefined;
  const remedy = isJson ? `write \\${escape}` : `write \\${escape}, or ${USE_QUOTES}`;
  return `in double quotes, ${escape} becomes an invisible character; ${remedy}. For that character, use a \\u escape`;
}

/** YAML would read an account number such as 00123 as 123, and JSON has no hexadecimal or infinity. */
function numberProblem(typed: string): string | undefined {
  if (!/^[-+]?(0|[1-9]\d*)?(\.\d*)?([eE][-+]?\d+)?$/.test(typed))
    return `${typed} could be a number or text; write it plainly, or put it in quotes`;
  if (Math.abs(Number(typed)) <= Number.MAX_SAFE_INTEGER) return undefined;
  return `${typed} is beyond 2^53-1 and would be rounded; put it in quotes`;
}

/** A comment has a space after its #, or stands apart. `post #general` has neither, and `"a # b"` is an open quote. */
function commentProblem({ value, range }: Scalar, text: string, isExpression: boolean): string | undefined {
  if (typeof value === 'boolean') return undefined;
  const end = range?.[1] ?? 0;
  // A blank value stands just after the space that follows its colon.
  const from = end === range?.[0] && text[end] === '#' ? end - 1 : end;
  const lineEnd = text.indexOf('\n', from);
  const rest = text.slice(from, lineEnd === -1 ? undefined : lineEnd);
  const isInQuotes =
    isExpression && /^\s+#/.test(rest) && /["']/.test(String(value).replace(QUOTED_TEXT, ''));
  if (!isInQuotes && !/^ #[^\s#]/.test(rest)) return undefined;
  return `YAML takes ${JSON.stringify(rest.trim())} for a comment, and drops it; ${USE_QUOTES}, or start a comment with "# "`;
}

function foldingProblem(typed: string): string | undefined {
  const lines = typed
    .replace(/^(["'])(.*)\1$/s, '$2')
    .trim()
    .split('\n');
  const hasComment = lines.slice(0, -1).some((line) => line.replace(QUOTED_TEXT, '').includes('//'));
  return hasComment
    ? 'YAML joins these lines, so the // comment would swallow those after it; start the value with |'
    : undefined;
}
