// Requests other than tool calls are not proposed, but a stop holds for them too.
import type { DocketClient, Principal } from '@docket/client';
import type { Message } from './messages';

/** What a client needs to connect, to see what there is, and to wind up what has begun. All else needs standing. */
const ALWAYS_PASSED = new Set([
  'initialize',
  'server/discover',
  'ping',
  'logging/setLevel',
  'subscriptions/listen',
  'tools/list',
  'prompts/list',
  'resources/list',
  'resources/templates/list',
  'resources/unsubscribe',
  'events/unsubscribe',
  'tasks/get',
  'tasks/list',
  'tasks/result',
  'tasks/cancel',
]);

const STOPS: Record<string, string> = {
  HALTED: 'The workspace is halted',
  SUSPENDED: 'The agent is suspended',
  REVOKED: 'The agent is revoked',
};

export function needsStanding({ method, batch = [{ method: method ?? null }] }: Message): boolean {
  return batch.some(
    ({ method }) =>
      typeof method === 'string' && !ALWAYS_PASSED.has(method) && !/^notifications\/[\w/]+$/.test(method),
  );
}

/** Throws unless Docket says now that nothing stops the agent. */
export async function requireActive(docket: DocketClient): Promise<void> {
  const { me } = await docket.request<{ me?: Pick<Principal, 'standing'> }>('{ me { standing } }');
  if (me?.standing === 'ACTIVE') return;
  const stop = me && STOPS[me.standing];
  throw new Error(
    stop
      ? `${stop} (${me.standing}), so stop and tell the user.`
      : "Docket did not give the agent's standing.",
  );
}
