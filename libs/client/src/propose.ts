// Proposals in GraphQL, which alone takes patches.
import { readFirstDecision, type Decision } from './decision';
import { withGrace } from './pause';
import { ABORT_GRACE_MS, PendingProposal, type Submission } from './pending';
import type { Proposal } from '../../contract/src/types.generated';

const DECISION =
  'id requestId status code explanation reasons { stage rule path message } awaits recordsResult shadow deadline';
const PROPOSE = `mutation ($input: ProposalInput!) { propose(input: $input) { ${DECISION} tool args tree } }`;
const WAIT = `query ($id: ID!, $waitMs: Int) { proposal(id: $id, waitMs: $waitMs) { ${DECISION} } }`;
const CONFIRM = `mutation ($id: ID!, $approve: Boolean!) { confirm(proposal: $id, approve: $approve) { ${DECISION} } }`;
export const WITHDRAW = 'mutation ($id: ID!) { withdraw(proposal: $id) { id } }';

type Answers = Partial<Record<'propose' | 'proposal' | 'confirm', Proposal>>;

/** Waits until the proposal is APPROVED or DENIED. It claims nothing. */
export async function proposeAndWait(submission: Submission): Promise<Decision> {
  const { connection, input, options, outbox } = submission;
  const { propose } = await withGrace(options.signal, ABORT_GRACE_MS, (late) => {
    // It asks for no wait, since a proposal can be withdrawn only once its id is known.
    const send = (): Promise<Answers> => {
      options.signal?.throwIfAborted();
      submission.isInDoubt = true;
      return connection.request(PROPOSE, { input }, { signal: late });
    };
    return outbox?.ask(send, late) ?? send();
  });
  const first = readFirstDecision(propose, input);
  submission.isInDoubt = false;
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
