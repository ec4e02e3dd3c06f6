// A review's rows as a table for an auditor.
import type { AccessParty, AccessReview, AccessRow } from '@docket/contract';
import { CSV_START, csvLine, type Cell } from '@docket/formats';

const nameOf = (party: AccessParty | null | undefined): Cell =>
  party && (party.name === party.id ? party.id : `${party.name} (${party.id})`);

const COLUMNS: Record<string, (row: AccessRow, review: AccessReview) => Cell> = {
  review: (_, { id }) => id,
  reviewStatus: (_, { status }) => status,
  row: ({ id }) => id,
  kind: ({ kind }) => kind,
  holder: ({ holder }) => nameOf(holder),
  owner: ({ owner }) => nameOf(owner),
  members: ({ members }) => members?.map(nameOf).join(', '),
  memberCount: ({ memberCount }) => memberCount,
  access: ({ role, grant }) => role ?? grant?.access.join(', '),
  resource: ({ grant }) => grant?.resource,
  when: ({ grant }) => grant?.when,
  expiresAt: ({ grant }) => grant?.expiresAt,
  grant: ({ grant }) => grant?.id,
  givenBy: ({ givenBy }) => nameOf(givenBy),
  givenAt: ({ givenAt }) => givenAt,
  reason: ({ reason }) => reason,
  lastUsedAt: ({ lastUsedAt }) => lastUsedAt,
  useCaveat: ({ useCaveat }) => useCaveat,
  flags: ({ flags }) => flags.join(', '),
  status: ({ status }, review) =>
    status === 'UNDECIDED' && review.status !== 'OPEN' ? 'NOT_REVIEWED' : status,
  hasReviewer: ({ hasReviewer }) => hasReviewer,
  verdict: ({ decision }) => decision?.verdict,
  reviewer: ({ decision }) => nameOf(decision?.reviewer),
  decidedAt: ({ decision }) => decision?.time,
  verdictReason: ({ decision }) => decision?.reason,
  verdictEvent: ({ decision }) => decision?.position,
};

export async function* rowsAsCsv(
  review: AccessReview,
  rows: AsyncIterable<{ view: AccessRow }>,
): AsyncGenerator<string> {
  yield CSV_START + csvLine(Object.keys(COLUMNS));
  for await (const { view } of rows)
    yield csvLine(Object.values(COLUMNS).map((cellOf) => cellOf(view, review)));
}
