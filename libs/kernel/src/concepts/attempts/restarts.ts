import { Refusal, type Conclusion, type LedgerEvent } from '@docket/events';
import { parsePatch } from '@docket/json';
import { Denial } from '../../gate/context/denial';
import { runGate } from '../../gate/gate';
import type { Attempt } from '../../model/attempt-book';
import type { Decider } from '../../model/decider';
import { hasRole } from '../../model/permissions';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { isTrial } from '../../model/study';
import { applyApprovedPatch } from '../trees/trees';
import { advise, type Advice } from './advice';
import { newAttempt, requireOpen } from './attempts';
import { restoringPatch } from './scope';
import { completions, recordEnding, requireStudy } from './studies';

type Request = LedgerEvent<'RestartRequested'>;

export const restarts: Decider<'RestartRequested'> = {
  allow: { RestartRequested: ['AGENT', 'OPERATOR'] },
  decide: {
    RestartRequested(state, input) {
      const { calls, kind, monitorCalls, costUsd } = input.data;
      const attempt = requireOpen(state, input.data.attempt, input.actor);
      const { id, agent, task, runtime, budget, scope } = attempt;
      if (calls >= budget)
        throw new Refusal(
          'BAD_INPUT',
          `After ${calls} calls, none of the budget of ${budget} is left for a replacement.`,
        );
      if (monitorCalls > calls)
        throw new Refusal('BAD_INPUT', '"monitorCalls" counts a part of "calls", and cannot be more.');
      const { basis, study } = groundsFor(state, attempt, input);
      if (kind === 'CLEAN' && monitorCalls > 0) {
        throw new Refusal(
          'CONFLICT',
          'Monitoring was charged to the budget, so the restart would not be CLEAN.',
        );
      }
      const restarted: Conclusion = {
        type: 'AttemptRestarted',
        data: {
          attempt: id,
          calls,
          kind,
          basis,
          study,
          costUsd,
          agent,
          task,
          runtime,
          budget: budget - calls,
        },
        content: scope && { scope: scope.resource },
      };
      return [
        ...(kind === 'CLEAN' ? restoreScope(state, attempt, input.time) : []),
        restarted,
        ...completions(state, attempt, splitEnrolments(state, attempt).ending, { kind: 'RESTARTED', calls }),
      ];
    },
  },
  evolve: {
    ScopeRestored(state, { position, data: { attempt, tree }, content }) {
      const author = { agent: state.attempts.get(attempt)?.agent ?? '', attempt };
      applyApprovedPatch(state, tree, parsePatch(content.patch), author, position);
    },
    AttemptRestarted(state, { position, data, content }) {
      const attempt = state.attempts.remove(data.attempt);
      const { ending, carried } = splitEnrolments(state, attempt);
      recordEnding(state, attempt, ending, { kind: 'RESTARTED', calls: data.calls });
      state.attempts.add({
        ...newAttempt(position, data.agent, data, content?.scope),
        isReplacement: true,
        enrolments: carried,
      });
    },
  },
};

/** A reason from an operator makes it an order. Anyone else can only carry out advice. */
function groundsFor(
  state: WorkspaceState,
  attempt: Attempt,
  { actor, data, content }: Request,
): Pick<Advice, 'basis' | 'study'> {
  const isOperator = hasRole(requirePrincipal(state, actor), 'OPERATOR');
  if (isOperator && content) return { basis: 'ORDERED' };
  const advice = advise(state, attempt, data.calls);
  if (advice.action !== 'RESTART') {
    if (isOperator)
      throw new Refusal('BAD_INPUT', 'The advice is CONTINUE, so a restart is an order and needs a reason.');
    throw new Refusal(
      'FORBIDDEN',
      `The advice after ${data.calls} calls is CONTINUE. Only an operator can order a restart.`,
    );
  }
  if (advice.kind !== data.kind) {
    throw new Refusal(
      'CONFLICT',
      `The advice is for a ${advice.kind} restart, and says nothing of ${data.kind}.`,
    );
  }
  return advice;
}

/** A trial compares final outcomes by assignment, so an arm follows the work to its replacement. */
function splitEnrolments(
  state: WorkspaceState,
  { enrolments }: Attempt,
): Record<'ending' | 'carried', Attempt['enrolments']> {
  return {
    ending: enrolments.filter(({ study }) => !isTrial(requireStudy(state, study).design)),
    carried: enrolments.filter(({ arm }) => arm !== undefined),
  };
}

/** The patch is the agent's, whoever asked for the restart, and passes the same stages as any other. */
function restoreScope(state: WorkspaceState, attempt: Attempt, time: string): Conclusion[] {
  const patch = restoringPatch(state, attempt);
  if (!attempt.scope || patch.length === 0) return [];
  const { tree } = attempt.scope;
  try {
    const proposal = { kind: 'patch' as const, tree, operations: parsePatch(patch), written: patch };
    const passed = runGate(state, { agent: requirePrincipal(state, attempt.agent), time, proposal });
    const [tier] = passed.tiers;
    if (tier) {
      const problem = `The patch that would restore the scope falls in the tier ${tier.name}`;
      throw new Refusal('CONFLICT', `${problem}, and a restart cannot wait for its approval.`);
    }
    const data = {
      attempt: attempt.id,
      tree,
      allowedBy: passed.allowedBy,
      policyVersion: state.policy?.version,
    };
    return [{ type: 'ScopeRestored', data, content: { patch } }];
  } catch (error) {
    if (!(error instanceof Denial)) throw error;
    throw new Refusal(
      'CONFLICT',
      `The patch that would restore the scope is denied (${error.code}): ${error.message}`,
    );
  }
}
