import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { changeOf, Difference } from '../../ui';

export const TREE_CHANGE = graphql(`
  fragment ChangeOfTree on TreeChange { path before { exists value tooLarge } after { exists value tooLarge } }
`);

interface Props {
  of: { changes: ResultOf<typeof TREE_CHANGE>[]; changeCount: number };
}

export function TreeDifference({ of: { changes, changeCount } }: Props): ReactNode {
  return <Difference changes={changes.map(changeOf)} total={changeCount} />;
}
