import { keepPreviousData, useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from '../../api/graphql';
import { request } from '../../api/request';
import { fieldOf, textIn } from '../../domain/event-fields';
import type { Tone } from '../../ui';

const PAGE = 500;

const PLACE = graphql(`
  query PlaceOfStep($id: ID!, $after: String) {
    incident(id: $id) { timeline(first: 0, after: $after) { totalCount offset } }
  }
`);

const TIMELINE = graphql(`
  query Timeline($id: ID!, $first: Int!, $skip: Count!) {
    incident(id: $id) {
      timeline(first: $first, skip: $skip) {
        pageInfo { hasNextPage }
        nodes {
          position time kind summary redecision inScope
          event { type cause data }
          tree { name changeCount changes { path before { exists value tooLarge } after { exists value tooLarge } } }
        }
      }
    }
  }
`);

export type Step = NonNullable<ResultOf<typeof TIMELINE>['incident']>['timeline']['nodes'][number];

export interface Place {
  /** Of the last step at or before the position that was asked for. */
  index: number;
  total: number;
}

/** Where a position lies among an incident's steps. */
export function usePlace(id: string, position: number): UseQueryResult<Place> {
  return useQuery({
    queryKey: ['timeline', id, 'place', position],
    meta: { live: true },
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const { incident } = await request(PLACE, { id, after: String(position) }, { signal });
      const { offset = 0, totalCount = 0 } = incident?.timeline ?? {};
      return { index: Math.max(0, offset - 1), total: totalCount };
    },
  });
}

/** The steps around each of some indexes, by index. The rest of a long incident is not loaded. */
export function useSteps(id: string, indexes: number[]): { steps: Map<number, Step>; error?: Error | null } {
  const starts = [...new Set(indexes.map((index) => index - (index % PAGE)))].sort((a, b) => a - b);
  return useQueries({
    queries: starts.map((start) => ({
      queryKey: ['timeline', id, start],
      meta: { live: true },
      queryFn: ({ signal }: { signal: AbortSignal }) => loadPage(id, start, signal),
    })),
    combine: joinPages,
  });
}

/** The server ends a page of large steps early. */
async function loadPage(id: string, start: number, signal: AbortSignal): Promise<[number, Step][]> {
  const steps: Step[] = [];
  for (let more = true; more && steps.length < PAGE;) {
    const variables = { id, first: PAGE - steps.length, skip: start + steps.length };
    const page = (await request(TIMELINE, variables, { signal })).incident?.timeline;
    steps.push(...(page?.nodes ?? []));
    more = page?.pageInfo.hasNextPage ?? false;
  }
  return steps.map((step, at) => [start + at, step]);
}

function joinPages(pages: UseQueryResult<[number, Step][]>[]): ReturnType<typeof useSteps> {
  return {
    steps: new Map(pages.flatMap(({ data = [] }) => data)),
    error: pages.find(({ error }) => error)?.error,
  };
}

export function toneOf({ inScope, event: { type, data } }: Step): Tone {
  // A share of a budget repeats its proposal's status.
  if (!inScope || type === 'BudgetSpent') return 'neutral';
  const said = ['status', 'verdict', 'truth', 'outcome', 'to'].map((name) => textIn(data, name));
  if (said.some((word) => ['DENIED', 'BAD', 'FAILED', 'HALTED', 'REVOKED'].includes(word ?? '')))
    return 'bad';
  if (said.includes('SUSPENDED')) return 'warn';
  return said.includes('APPROVED') ? 'good' : 'neutral';
}

export function proposalOf({ position, event: { type, data } }: Step): string | undefined {
  const id = type === 'ProposalSubmitted' ? position : fieldOf(data, 'proposal');
  return typeof id === 'number' ? String(id) : undefined;
}

/** The message or the proposal that it is about, by which its session is found. */
export function sessionStepOf(step: Step): number | undefined {
  if (step.event.type === 'MessageRecorded') return step.position;
  const proposal = proposalOf(step);
  return proposal === undefined ? undefined : Number(proposal);
}

/** The principals whose proposals or standing the steps are about. */
export function involvedIn(steps: Step[]): string[] {
  const named = steps.flatMap(
    ({ event: { data } }) => textIn(data, 'agent') ?? textIn(data, 'subject') ?? [],
  );
  return [...new Set(named)].filter((id) => !id.startsWith('$'));
}
