// An outcome is noted before it is sent. Whatever could not be recorded, the session's next run sends first,
// since a rule that remembers must not decide without it.
import { DocketError, type DocketClient, type Outcome, type Proposal } from '@docket/client';
import { describeError, excerpt } from './calls';
import type { Notes } from './hook-notes';

export interface OwedOutcome {
  atMs: number;
  report: { outcome: Outcome; detail: Record<string, unknown>; result?: unknown; confirmed?: true };
}

const FIND = `query ($ids: [String!]!) {
  proposalsByRequest(requestIds: $ids) { id status claimed outcome recordsResult }
}`;
const WITHDRAW = 'mutation ($id: ID!) { withdraw(proposal: $id) { id } }';

export function owe(
  notes: Notes,
  requestId: string,
  session: string | undefined,
  report: OwedOutcome['report'],
): void {
  const detail = { ...report.detail, session: excerpt(session) };
  notes.add<OwedOutcome>('owed', requestId, { atMs: Date.now(), report: { ...report, detail } });
}

/** Throws unless all that this session owes is now on record. */
export async function sendOwed(client: DocketClient, notes: Notes, signal: AbortSignal): Promise<void> {
  const owed = notes.all<OwedOutcome>('owed').sort(([, a], [, b]) => a.atMs - b.atMs);
  for (const [requestId, { report }] of owed) {
    try {
      await send(client, requestId, report, signal);
    } catch (error) {
      // Another run was first, with another outcome.
      if (!hasCode(error, 'CONFLICT'))
        throw new Error(
          `An outcome, kept in ${notes.pathOf('owed', requestId)}, is not yet recorded. ${describeError(error)}`,
          { cause: error },
        );
    }
    notes.remove('owed', requestId);
  }
}

/** It looks the call up and does not propose again, which might record what never arrived. */
async function send(
  client: DocketClient,
  requestId: string,
  { outcome, ...report }: OwedOutcome['report'],
  signal: AbortSignal,
): Promise<void> {
  const { proposalsByRequest: found } = await client.request<{ proposalsByRequest?: Proposal[] }>(
    FIND,
    { ids: [requestId] },
    { signal },
  );
  if (!Array.isArray(found))
    throw new DocketError('UNAVAILABLE', 'The answer to the search does not fit the request.');
  const [proposal] = found;
  if (proposal?.status === 'PENDING') await client.request(WITHDRAW, { id: proposal.id }, { signal });
  if (!proposal?.claimed || proposal.outcome) return;
  await client.reportOutcome(proposal, outcome, { ...report, signal }).catch((error: unknown) => {
    // Arguments that Docket cannot take must not hold the outcome, and so the session, back for good.
    if (!hasCode(error, 'TOO_LARGE', 'BAD_INPUT') || !report.detail.changedArgs) throw error;
    const detail = { ...report.detail, changedArgs: '[Too large]' };
    return client.reportOutcome(proposal, outcome, { ...report, detail, signal });
  });
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof DocketError && codes.includes(error.code);
}
