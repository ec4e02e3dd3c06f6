// The policy as YAML, and the lines of that text which a refusal is about.
import { Document, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { readYaml, type YamlProblem } from '../../../../../libs/formats/src/yaml';
import type { Issue } from '../../api/request';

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
