// The policy as YAML, and the lines of that text which a refusal is about.
import { Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { readYaml, type YamlProblem } from '../../../../../libs/formats/src/yaml';
import type { Issue } from '../../api/request';
import { RULE_EXAMPLES, SECTIONS_OF, type RuleKind } from './examples';

export type Problem = YamlProblem;

export interface PolicyText {
  /** Undefined if the text has problems. */
  document?: unknown;
  problems: Problem[];
  /** Finds the line of each issue in the server's refusal of a manifest that holds this policy. */
  locate: (refusal: { message: string; issues: Issue[] }) => Problem[];
}

export function toText(document: unknown): string {
  const yaml = new Document(document, { aliasDuplicateObjects: false });
  visit(yaml, {
    Scalar(_, scalar) {
      // As a plain key, it would merge its value into the map.
      if (scalar.value === '<<') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return yaml.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/** Adds an example under a name that is free, and keeps the comments. Gives the line where it starts. */
export function withExample(text: string, kind: RuleKind, tree: string): { text: string; line: number } {
  const { meaning, name: wanted, rule } = RULE_EXAMPLES[kind];
  const yaml: Document = parseDocument(text);
  const section = SECTIONS_OF[kind];
  const place = section ? [section] : ['trees', tree, `${kind}s`];
  if (!isMap(yaml.contents)) yaml.contents = yaml.createNode({});
  place.forEach((_, depth) => {
    const path = place.slice(0, depth + 1);
    const isList = depth === place.length - 1 && kind !== 'schema';
    if (!isCollection(yaml.getIn(path))) yaml.setIn(path, yaml.createNode(isList ? [] : {}));
  });
  // A comment cannot stand in `{}` or `[]`.
  for (let depth = 0; depth <= place.length; depth++)
    (yaml.getIn(place.slice(0, depth)) as { flow?: boolean }).flow = false;

  const taken = String(yaml.getIn(place));
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`;
  const first = yaml.createNode(kind === 'schema' ? `/${name}/*` : { name, ...rule });
  first.commentBefore = ` ${meaning}`;
  yaml.addIn(place, kind === 'schema' ? yaml.createPair(first, rule) : first);
  const next = yaml.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return { text: next, line: next.slice(0, next.lastIndexOf(meaning)).split('\n').length };
}

export function readPolicyText(text: string): PolicyText {
  const { document: yaml, value, problems, lineAt } = readYaml(text);
  const locateIssue = ({ path: [, ...path], message }: Issue): Problem => {
    const { offset, missing } = nearestTo(yaml, path);
    const problem = { message: missing.length === 0 ? message : `${missing.join('.')}: ${message}` };
    return offset === undefined ? problem : { ...problem, line: lineAt(offset) };
  };
  const locate: PolicyText['locate'] = ({ message, issues }) =>
    issues.length === 0 ? [{ message }] : issues.map(locateIssue);
  return { document: problems.length > 0 ? undefined : (value ?? {}), problems, locate };
}

/** Where a place stands in the text; or the nearest one above it, with the keys that are missing beneath that. */
function nearestTo(
  yaml: Document | undefined,
  path: Issue['path'],
): { offset?: number; missing: Issue['path'] } {
  let node: unknown = yaml?.contents;
  let offset: number | undefined;
  for (const [depth, key] of path.entries()) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key))
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) return { offset, missing: path.slice(depth) };
    offset = start.range?.[0];
  }
  return { offset, missing: [] };
}
