import {
  keepPreviousData,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { TadaDocumentNode } from 'gql.tada';
import { useEffect } from 'react';
import { erasuresSeen } from './cache';
import { request, textOf } from './request';

interface Options {
  /** Whether it is asked again when the workspace changes. Turn it off for the past, and for what is costly. */
  live?: boolean;
  enabled?: boolean;
  /** Keeps the last answer on the screen while one for new variables loads. */
  keepPrevious?: boolean;
  /** Asks again this often, for what changes with no event. */
  everyMs?: number;
}

export function useApi<Result, Variables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
  { live = true, enabled = true, keepPrevious = false, everyMs }: Options = {},
): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [textOf(document), variables],
    queryFn: ({ signal }) => request(document, variables, { signal }),
    meta: { live },
    enabled,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

interface Paged<Node> {
  page: { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
}

/** Every page of a connection that the document calls `page`. For what is few beside the events. */
export function useAllPages<Node, Variables extends { after?: string | null }>(
  document: TadaDocumentNode<Paged<Node>, Variables>,
  variables: NoInfer<Variables>,
  enabled = true,
  everyMs?: number,
): UseQueryResult<Node[]> {
  return useQuery({
    queryKey: [textOf(document), variables],
    meta: { live: true },
    enabled,
    refetchInterval: everyMs,
    async queryFn({ signal }) {
      const all: Node[] = [];
      for (let after: string | null = null; ;) {
        const { page }: Paged<Node> = await request(document, { ...variables, after }, { signal });
        all.push(...page.nodes);
        if (!page.pageInfo.hasNextPage) return all;
        after = page.pageInfo.endCursor;
      }
    },
  });
}

/** A task that a person starts and that records nothing. Whatever does is a dialog. */
export function useTask<Result, Input = void>(
  task: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const mutation = useMutation({ mutationFn: task });
  const { isSuccess, reset } = mutation;
  // Its result may quote what has now been erased.
  useEffect(() => (isSuccess ? erasuresSeen.subscribe(reset) : undefined), [isSuccess, reset]);
  return mutation;
}
