// The policy as YAML, and the lines of that text which a message is about.
import { Document, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { readYaml, type YamlProblem } from '../../../../../libs/formats/src/yaml';

export type Problem = YamlProblem;

export interface PolicyText {
  /** Undefined if the text has problems. */
  document?: unknown;
  problems: Problem[];
  /** Splits the server's refusal into its parts, and finds the line of each. */
  locate: (refusal: string) => Problem[];
}

const STEP = String.raw`\.?[\w-]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\]`;
/** Such as `trees.books.schemas["/invoices/*"]: `. Each name but the first has a dot before it. */
const PLACE = String.raw`[\w-]+(?:\.[\w-]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\])*`;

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
  const locate = (refusal: string): Problem[] =>
    refusal
      .replace(/^policy: /, '')
      .split(new RegExp(`; (?=${PLACE}: )`))
      .map((part) => {
        const [, place = '', rest = part] = new RegExp(`^(${PLACE}):? (.*)$`, 's').exec(part) ?? [];
        const offset = yaml && offsetOf(yaml, place);
        return offset === undefined
          ? { message: part }
          : { message: rest === 'is missing' ? `${place} ${rest}` : rest, line: lineAt(offset) };
      });
  return { document: problems.length > 0 ? undefined : (value ?? {}), problems, locate };
}

/** Where a place stands in the text; or the nearest one above it, since a field may be missing. */
function offsetOf(yaml: Document, place: string): number | undefined {
  let node: unknown = yaml.contents;
  let offset: number | undefined;
  for (const [step] of place.matchAll(new RegExp(STEP, 'g'))) {
    const key = step.startsWith('[') ? String(JSON.parse(step.slice(1, -1))) : step.replace('.', '');
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0];
  }
  return offset;
}
