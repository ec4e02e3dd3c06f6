import type { PageInfo } from '@docket/client';

export interface Page<T> {
  nodes: T[];
  pageInfo: PageInfo;
}

const PAGE_SIZE = 200;

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export async function* eachPage<T>(load: (after: string | null) => Promise<Page<T>>): AsyncGenerator<T[]> {
  for (let after: string | null = null; ;) {
    const { nodes, pageInfo }: Page<T> = await load(after);
    yield nodes;
    if (!pageInfo.hasNextPage) return;
    after = pageInfo.endCursor ?? null;
  }
}

export async function allPages<T>(load: (after: string | null) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  for await (const nodes of eachPage(load)) all.push(...nodes);
  return all;
}

/** Up to `limit` items, and whether more follow. */
export async function firstItems<T>(
  limit: number,
  load: (page: { first: number; after: string | null }) => Promise<Page<T>>,
): Promise<{ items: T[]; hasMore: boolean }> {
  const found: T[] = [];
  const pages = eachPage((after) => load({ first: Math.min(PAGE_SIZE, limit + 1 - found.length), after }));
  for await (const page of pages) if (found.push(...page) > limit) break;
  return { items: found.slice(0, limit), hasMore: found.length > limit };
}
