import {
  badInputAt,
  Refusal,
  WORKSPACE_SUBJECT,
  type Conclusion,
  type DataOf,
  type FindingFacts,
  type Input,
  type Severity,
} from '@docket/events';
import type { Decider } from '../../model/decider';
import { hasRole } from '../../model/permissions';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { rulesInForce } from '../../rules/policy/observer-rules';
import { automaticStop, type Stop } from '../standing/standing';
import { requireCardedAgent } from './cards';

type Origin = Pick<DataOf<'FindingRaised'>, 'subject' | 'source' | 'shadow'>;

interface Raised {
  position: number;
  stop?: Stop;
  data: DataOf<'FindingRaised'>;
}

const GRAVEST_FIRST = ['critical', 'high', 'medium', 'low'] as const;

export const findings: Decider<'FindingReported' | 'TraceSubmitted'> = {
  allow: { FindingReported: ['OBSERVER'], TraceSubmitted: ['AGENT', 'OBSERVER', 'OPERATOR'] },
  decide: {
    FindingReported(state, input) {
      const { subject, kind, severity, evidence } = input.data;
      if (subject !== WORKSPACE_SUBJECT) requirePrincipal(state, subject);
      const ahead = evidence.find((position) => position >= input.position);
      if (ahead !== undefined) throw badInputAt(['evidence'], `there is no event at ${ahead}`);
      return raise(state, input, { subject, source: 'OBSERVER' }, [{ kind, severity, evidence }]);
    },
    TraceSubmitted(state, input) {
      const { agent, approval, violations } = input.data;
      checkMaySubmitTrace(state, input.actor, agent);
      const shadow = requirePrincipal(state, agent).mode === 'SHADOW' || undefined;
      const conclusions = raise(state, input, { subject: agent, source: 'TRACE', shadow }, violations);
      if (approval !== undefined) conclusions.push({ type: 'ProposalTraced', data: { proposal: approval } });
      return conclusions;
    },
  },
  evolve: {},
};

export function checkMaySubmitTrace(state: WorkspaceState, actor: string, agent: string): void {
  const submitter = requirePrincipal(state, actor);
  if (actor !== agent && !hasRole(submitter, 'OBSERVER') && !hasRole(submitter, 'OPERATOR')) {
    throw new Refusal('FORBIDDEN', 'An agent submits only its own traces.');
  }
  requireCardedAgent(state, agent);
}

/** What the policy does about a finding. */
export function stopForFinding(state: WorkspaceState, subject: string, severity: Severity): Stop | undefined {
  const rules = rulesInForce(state).findings ?? {};
  // A severity with no rule of its own must not get off more lightly than a lesser one.
  const stop = GRAVEST_FIRST.slice(GRAVEST_FIRST.findIndex((each) => each.toUpperCase() === severity))
    .map((each) => rules[each])
    .find((each) => each !== undefined);
  return stop && subject === WORKSPACE_SUBJECT ? 'HALT' : stop;
}

/** The findings, in order from just after the input, and then the stops that they call for. */
function raise(state: WorkspaceState, input: Input, origin: Origin, found: FindingFacts[]): Conclusion[] {
  const raised = found.map((facts, index): Raised => ({
    position: input.position + 1 + index,
    stop: origin.shadow ? undefined : stopForFinding(state, origin.subject, facts.severity),
    data: { ...origin, ...facts, evidence: [...facts.evidence, input.position] },
  }));
  const stops: Conclusion[] = [];
  // A revocation comes first, and leaves nothing to suspend.
  for (const stop of ['REVOKE', 'SUSPEND', 'HALT'] as const) {
    const grounds = raised.filter((each) => each.stop === stop);
    if (grounds.length === 0) continue;
    const evidence = [input.position, ...grounds.map(({ position }) => position)];
    const cause = { trigger: 'finding', evidence, time: input.time } as const;
    const more = automaticStop(state, stop, origin.subject, cause, stops);
    const transition = input.position + 1 + raised.length + stops.length;
    if (more.length > 0) for (const { data } of grounds) data.transition = transition;
    stops.push(...more);
  }
  return [...raised.map(({ data }): Conclusion => ({ type: 'FindingRaised', data })), ...stops];
}

/** For an operator to weigh: a label given in hindsight fires no rule. */
export function findingsForLabel({ position }: Input, drawn: readonly Conclusion[]): Conclusion[] {
  return drawn.flatMap(({ type, data }): Conclusion[] => {
    if (type !== 'BadProposalFound') return [];
    const facts: FindingFacts = {
      kind: 'bad_proposal',
      severity: data.approved ? 'HIGH' : 'LOW',
      evidence: [data.proposal, position],
    };
    return [{ type: 'FindingRaised', data: { subject: data.agent, source: 'LABEL', ...facts } }];
  });
}
