import { randomUUID } from 'node:crypto';
import { couldBeRedactionOf, type Json } from '@docket/json';
import type { Connection } from './connection';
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

export const DECISION = 'id requestId status code explanation shadow deadline';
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

/** Proposes, and waits until the proposal is APPROVED or DENIED. */
export async function decide(
  connection: Connection,
  given: ProposalInput,
  { signal, onPending }: WaitOptions,
): Promise<Decision> {
  signal?.throwIfAborted();
  const input = snapshot({ ...given, requestId: given.requestId ?? randomUUID() });
  return withGrace(signal, ABORT_GRACE_MS, async (late) => {
    // It asks for no wait, since a proposal can be withdrawn only once its id is known.
    const { propose } = await connection.request<{ propose?: Proposal }>(
      PROPOSE,
      { input },
      { signal: late },
    );
    const first = readDecision(propose, { requestId: input.requestId }, 'the proposal');
    if (!propose || !isEchoOf(input, propose)) throw misfit('the proposal');
    if (first.status !== 'PENDING') return first;
    try {
      onPending?.(first);
      return await awaitDecision(connection, first, signal);
    } catch (error) {
      await connection.request(WITHDRAW, { id: first.id }, { signal: late }).catch((failure: unknown) => {
        if (!hasCode(failure, 'CONFLICT'))
          connection.warn(within(`Proposal ${first.id} could not be withdrawn`, failure));
      });
      throw error;
    }
  });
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

function isEchoOf(input: ProposalInput, answer: Proposal): boolean {
  // The server records a number beyond 2^53-1 as a string, and a secret as a token.
  const unsafeAsText = (_: string, value: unknown): unknown =>
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? String(value) : value;
  const action = ({ tool, args, tree }: ProposalInput): Json =>
    JSON.parse(JSON.stringify([tool, args ?? {}, tree], unsafeAsText)) as Json;
  return couldBeRedactionOf(action(answer), action(input));
}

async function awaitDecision(
  connection: Connection,
  pending: Decision,
  signal: AbortSignal | undefined,
): Promise<Decision> {
  const options = { signal, timeoutMs: LONG_POLL_MS + connection.timeoutMs };
  // A review can take hours, and should outlast a restart of the server.
  let failingSinceMs: number | undefined;
  for (;;) {
    const askedAtMs = performance.now();
    try {
      const { proposal } = await connection.request<{ proposal?: Proposal }>(
        WAIT,
        { id: pending.id },
        options,
      );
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
