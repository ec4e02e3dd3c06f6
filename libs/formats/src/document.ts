import { isNode } from 'yaml';
import { FileError, parseJsonFile } from './text';
import { readYaml } from './yaml';

export interface Document {
  value: unknown;
  /** The line of the node at a path, or of its nearest ancestor below the top. */
  lineOf(path: (string | number)[]): number | undefined;
}

/** Reads YAML 1.2, or JSON if the name ends in .json. A value that could be misread is refused. */
export function readDocument(name: string, text: string): Document {
  const isJson = name.toLowerCase().endsWith('.json');
  const json = isJson ? parseJsonFile(text) : undefined;
  const { document, value, problems, lineAt } = readYaml(text, isJson);
  const [problem] = problems;
  if (problem)
    throw new FileError(problem.line ? `line ${problem.line}: ${problem.message}` : problem.message);
  if (!document) throw new FileError('it is empty');

  return {
    value: isJson ? json : value,
    lineOf(path) {
      for (let length = path.length; length > 0; length--) {
        const node = document.getIn(path.slice(0, length), true);
        if (isNode(node) && node.range) return lineAt(node.range[0]);
      }
      return undefined;
    },
  };
}
