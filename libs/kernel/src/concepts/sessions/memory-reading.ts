import { policyOf } from '../../gate/policy';
import type { WorkspaceState } from '../../model/state';
import { OpenSessionReader, type MemorySummary } from '../../rules/sessions/readers';

/** What an open session holds under each entry of `remember`. Nothing for one that is closed, or about to be. */
export function memoriesOf(state: WorkspaceState, key: string): MemorySummary[] {
  const session = state.sessions.get(key);
  if (!session || session.broken) return [];
  const policy = policyOf(state);
  const reader = new OpenSessionReader(session, policy, state.memoryDefinitions);
  return Array.from(policy.remember.values(), (entry) => reader.summarize(entry));
}
