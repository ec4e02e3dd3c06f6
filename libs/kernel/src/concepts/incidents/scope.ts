import { Refusal, refusalAbout, WORKSPACE_SUBJECT, type IncidentScope } from '@docket/events';
import type { WorkspaceState } from '../../model/state';

/** How far an automatic incident looks back from its transition. */
const LEAD_UP_MS = 60 * 60 * 1000;

/** Whether a scope takes in what happened over a period, besides the proposals and sessions that it names. */
export function hasPeriod({ agents, trees, tools, since, until }: IncidentScope): boolean {
  return agents.length + trees.length + tools.length > 0 || (since ?? until) !== undefined;
}

/** A mistyped name would select nothing, and so look like a quiet period. */
export function checkScope(state: WorkspaceState, scope: IncidentScope): void {
  const { proposals, sessions = [], agents, trees, since, until } = scope;
  if (proposals.length + sessions.length === 0 && !hasPeriod(scope)) {
    throw new Refusal(
      'BAD_INPUT',
      'A scope needs a proposal, a session, an agent, a tree, a tool or a period.',
    );
  }
  if (since !== undefined && until !== undefined && until <= since) {
    throw new Refusal('BAD_INPUT', '"until" must lie after "since".');
  }
  const stranger = agents.find((id) => !state.principals.has(id));
  if (stranger !== undefined)
    throw refusalAbout('agents', 'NOT_FOUND', `There is no agent ${JSON.stringify(stranger)}.`);
  const unknown = trees.find((name) => !state.trees.has(name));
  if (unknown !== undefined)
    throw refusalAbout('trees', 'NOT_FOUND', `There is no tree ${JSON.stringify(unknown)}.`);
}

export function scopeOfTransition(subject: string, time: string): IncidentScope {
  return {
    proposals: [],
    agents: subject === WORKSPACE_SUBJECT ? [] : [subject],
    trees: [],
    tools: [],
    since: new Date(Date.parse(time) - LEAD_UP_MS).toISOString(),
  };
}
