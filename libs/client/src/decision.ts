import { randomUUID } from 'node:crypto';
import { couldBeRedactionOf, type Json } from '@docket/json';
import type { Connection, Limits } from './connection';
import { DocketError, hasCode, isPassing, misfit, within } from './errors';
import { pause, withGrace } from './pause';
import type { Proposal, ProposalInput } from '../../contract/src/types.generated';
import { snapshot } from './snapshot';

/** Short of the time after which proxies commonly close a silent connection. */
export const LONG_POLL_MS = 25_000;
/** How long after an abort the server is given to answer, and to hear of a withdrawal. */
export const ABORT_GRACE_MS = 1500;
/** Keeps a server that answers at once from being asked without pause. */
export const POLL_PAUSE_MS = 250;

const DECISION = 'id requestId status code explanation shadow deadline';
const PROPOSE = `mutation ($input: ProposalInput!) { propose(input: $input) { ${DECISION} tool args tree } }`;
const WAIT = `query ($id: ID!) { proposal(id: $id, waitMs: ${LONG_POLL_MS}) { ${DECISION} } }`;
const WITHDRAW = 'mutation ($id: ID!) { withdraw(proposal: $id) { id } }';

export type Decision = Pick<
  Proposal,
  'id' | 'requestId' | 'status' | 'code' | 'explanation' | 'shadow' | 'deadline'
>;

/** A proposal that was decided against. Its code is DENIED, and its message is fit to show a model. */
export class DeniedError extends DocketError {
  override name = 'DeniedError';

  constructor(readonly decision: Decision) {
    const { id, code, explanation } = decision;
    super('DENIED', `Docket denied proposal ${id} (${code}). ${explanation ?? ''}`.trimEnd());
  }
}

export interface WaitOptions {
  /** Ends the wait, and withdraws the proposal if it is still pending. */
  signal?: AbortSignal;
  /** Called once, if the proposal has to wait for monitors or a reviewer. */
  onPending?: (pending: Decision) => void;
}

/** How a pending proposal is followed, in GraphQL or under /v1. */
interface Following {
  wait(limits: Limits): Promise<Partial<Proposal> | undefined>;
  withdraw(): Promise<unknown>;
}

/** Proposes in GraphQL, and waits until the proposal is APPROVED or DENIED. It claims nothing. */
export async function decide(
  connection: Connection,
  given: ProposalInput,
  options: WaitOptions,
): Promise<Decision> {
  options.signal?.throwIfAborted();
  if (typeof given.claimId === 'string')
    throw new DocketError(
      'BAD_INPUT',
      '"propose" takes no claimId. Use "guard" or "permit" to claim a call.',
    );
  const input = snapshot({ ...given, requestId: given.requestId ?? randomUUID() });
  return withGrace(options.signal, ABORT_GRACE_MS, async (late) => {
    // It asks for no wait, since a proposal can be withdrawn only once its id is known.
    const { propose } = await connection.request<{ propose?: Proposal }>(
      PROPOSE,
      { input },
      { signal: late },
    );
    const first = readFirstDecision(propose, input);
    if (first.status !== 'PENDING') return first;
    const { id } = first;
    return awaitOrWithdraw(connection, first, options, {
      wait: async (limits) =>
        (await connection.request<{ proposal?: Proposal }>(WAIT, { id }, limits)).proposal,
      withdraw: () => connection.request(WITHDRAW, { id }, { signal: late }),
    });
  });
}

/** Throws unless the answer also repeats what was proposed. */
export function readFirstDecision(answer: Partial<Proposal> | undefined, input: ProposalInput): Decision {
  const decision = readDecision(answer, { requestId: input.requestId }, 'the proposal');
  if (!answer || !isEchoOf(input, answer)) throw misfit('the proposal');
  return decision;
}

/** Throws unless the answer is well formed, has a known status, and is about the expected proposal. */
export function readDecision(
  answer: Partial<Proposal> | null | undefined,
  expected: Partial<Decision>,
  what: string,
): Decision {
  const { id, requestId, status, code, explanation, shadow, deadline } = answer ?? {};
  const isKnown =
    status === 'DENIED' ? typeof code === 'string' : (status === 'APPROVED' || status === 'PENDING') && !code;
  if (!status || !isKnown || typeof id !== 'string' || typeof shadow !== 'boolean') throw misfit(what);
  const isSameRequest = couldBeRedactionOf(requestId ?? null, expected.requestId ?? null);
  if (!isSameRequest || id !== (expected.id ?? id)) throw misfit(what);
  return { id, requestId, status, code, explanation, shadow, deadline };
}

function isEchoOf(input: ProposalInput, answer: Partial<Proposal>): boolean {
  // The server records a number beyond 2^53-1 as a string, and a secret as a token.
  const unsafeAsText = (_: string, value: unknown): unknown =>
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? String(value) : value;
  const sent = JSON.stringify([input.tool, input.args ?? {}, input.tree], unsafeAsText);
  const recorded = [answer.tool ?? null, answer.args ?? {}, answer.tree ?? null];
  return couldBeRedactionOf(recorded as Json, JSON.parse(sent) as Json);
}

/** Whatever ends the wait early withdraws the proposal. */
export async function awaitOrWithdraw(
  connection: Connection,
  pending: Decision,
  { signal, onPending }: WaitOptions,
  following: Following,
): Promise<Decision> {
  try {
    onPending?.(pending);
    return await awaitDecision(connection, pending, following, signal);
  } catch (error) {
    await following.withdraw().catch((failure: unknown) => {
      if (!hasCode(failure, 'CONFLICT'))
        connection.warn(within(`Proposal ${pending.id} could not be withdrawn`, failure));
    });
    throw error;
  }
}

async function awaitDecision(
  connection: Connection,
  pending: Decision,
  following: Following,
  signal: AbortSignal | undefined,
): Promise<Decision> {
  const limits = { signal, timeoutMs: LONG_POLL_MS + connection.timeoutMs };
  // A review can take hours, and should outlast a restart of the server.
  let failingSinceMs: number | undefined;
  for (;;) {
    const askedAtMs = performance.now();
    try {
      const proposal = await following.wait(limits);
      const decision = readDecision(proposal, pending, `the wait for proposal ${pending.id}`);
      if (decision.status !== 'PENDING') return decision;
      failingSinceMs = undefined;
    } catch (error) {
      failingSinceMs ??= performance.now();
      if (!isPassing(error) || performance.now() - failingSinceMs >= connection.timeoutMs) throw error;
    }
    await pause(Math.max(0, askedAtMs + POLL_PAUSE_MS - performance.now()), signal);
  }
}
