// Proposals in GraphQL, which alone takes patches.
import type { Connection } from './connection';
import { readFirstDecision, type Decision } from './decision';
import { withGrace } from './pause';
import { ABORT_GRACE_MS, PendingProposal, unlessDecided, type Submission } from './pending';
import type { Proposal, ProposalConnection } from '../../contract/src/types.generated';

const DECISION =
  'id requestId status code explanation reasons { stage rule path message } awaits recordsResult shadow deadline';
const PROPOSE = `mutation ($input: ProposalInput!) { propose(input: $input) { ${DECISION} tool args tree } }`;
const WAIT = `query ($id: ID!, $waitMs: Int) { proposal(id: $id, waitMs: $waitMs) { ${DECISION} } }`;
const CONFIRM = `mutation ($id: ID!, $approve: Boolean!) { confirm(proposal: $id, approve: $approve) { ${DECISION} } }`;
const WITHDRAW = 'mutation ($id: ID!) { withdraw(proposal: $id) { id } }';
const PENDING = `query ($after: String) {
  proposals(where: { status: PENDING }, first: 200, after: $after) { nodes { id requestId } pageInfo { hasNextPage endCursor } }
}`;

type Answers = Partial<Record<'propose' | 'proposal' | 'confirm', Proposal>>;

/** Waits until the proposal is APPROVED or DENIED. It claims nothing. */
export async function proposeAndWait(submission: Submission): Promise<Decision> {
  const { connection, input, options, outbox } = submission;
  const { propose } = await withGrace(options.signal, ABORT_GRACE_MS, (late) => {
    // It asks for no wait, since a proposal can be withdrawn only once its id is known.
    const send = (): Promise<Answers> => {
      options.signal?.throwIfAborted();
      submission.isUnanswered = true;
      return connection.request(PROPOSE, { input }, { signal: late });
    };
    return outbox?.ask(send, late) ?? send();
  });
  const first = readFirstDecision(propose, input);
  submission.isUnanswered = false;
  if (first.status !== 'PENDING') return first;
  const { id } = first;
  return new PendingProposal(submission, first, {
    wait: async (waitMs, limits) =>
      (await connection.request<Answers>(WAIT, { id, waitMs }, limits)).proposal,
    confirm: async (approve, signal) =>
      (await connection.request<Answers>(CONFIRM, { id, approve }, { signal })).confirm,
    withdraw: (signal) => connection.request(WITHDRAW, { id }, { signal }),
  }).decision();
}

/** For a proposal of which no answer told. If it is pending, it holds its share of a budget. */
export async function withdrawUnanswered(connection: Connection, requestId: string): Promise<void> {
  for (let after: unknown, hasMore = true; hasMore;) {
    const { proposals } = await connection.request<{ proposals: ProposalConnection }>(PENDING, { after });
    const found = proposals.nodes.find((proposal) => proposal.requestId === requestId);
    if (found) return void (await connection.request(WITHDRAW, { id: found.id }).catch(unlessDecided));
    ({ endCursor: after, hasNextPage: hasMore } = proposals.pageInfo);
  }
}
