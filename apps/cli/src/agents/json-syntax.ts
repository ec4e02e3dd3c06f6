import { findNodeAtLocation, parseTree, type JSONPath, type Node } from 'jsonc-parser';

/** Where a value stands in a text of JSON, for an edit that leaves the rest as it was written. */
export function syntaxAt(json: string, path: JSONPath): Node | undefined {
  const root = parseTree(json);
  return root && findNodeAtLocation(root, path);
}
