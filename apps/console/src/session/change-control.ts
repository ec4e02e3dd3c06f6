import type { UseQueryResult } from '@tanstack/react-query';
import { useSession } from './session';
import { graphql, type ResultOf } from '../api/graphql';
import { useApi } from '../api/hooks';

const CHANGE_CONTROL = graphql(
  `query ChangeControl { changeControl { enabled people signedIn approvers pending } }`,
);

export type ChangeControl = ResultOf<typeof CHANGE_CONTROL>['changeControl'];

/** It has no answer for the roles that can neither ask for a change nor read one. */
export function useChangeControl(): UseQueryResult<ResultOf<typeof CHANGE_CONTROL>> {
  return useApi(CHANGE_CONTROL, {}, { enabled: useSession().can('investigate') });
}
