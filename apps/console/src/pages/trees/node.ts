import { parsePointer } from '../../../../../libs/json/src/pointer';
import { graphql, type ResultOf } from '../../api/graphql';
import { FREEZE } from './freeze';

export const NODE = graphql(
  `
    query TreeNode($tree: ID!, $path: String!) {
      treeNode(name: $tree, path: $path) { exists value tooLarge }
      frozenTrees { name freeze { ...Freeze } }
    }
  `,
  [FREEZE],
);

export type NodeValue = NonNullable<ResultOf<typeof NODE>['treeNode']>;

export function pointerProblem(text: string): string | undefined {
  return parsePointer(text)
    ? undefined
    : 'Write a path such as /invoices/7. Within a key, write / as ~1 and ~ as ~0.';
}
