import type { ReactNode } from 'react';
import { agentIds, usePrincipals } from '../../api/principals';
import { ListField } from '../../forms/fields';
import type { Form, Problems } from '../../forms/form';
import { TimeField } from '../../forms/time-field';

type Lists = Record<'proposals' | 'agents' | 'trees' | 'tools', string[]>;

export type Scope = Partial<Lists & { sessions: number[] } & Record<'since' | 'until', string | null>>;
type ScopeValues = Lists & { sessions: string[] } & Record<'since' | 'until', string>;

export function scopeValues(scope: Scope): ScopeValues {
  const { proposals = [], sessions = [], agents = [], trees = [], tools = [], since, until } = scope;
  return {
    proposals,
    sessions: sessions.map(String),
    agents,
    trees,
    tools,
    since: since ?? '',
    until: until ?? '',
  };
}

export function scopeFrom({ proposals, sessions, agents, trees, tools, since, until }: ScopeValues): Scope {
  const period = { since: since || undefined, until: until || undefined };
  return { proposals, sessions: sessions.map(Number), agents, trees, tools, ...period };
}

export function scopeProblems(values: ScopeValues): Problems<ScopeValues> {
  const { since, until } = values;
  return {
    proposals:
      Object.values(scopeFrom(values)).every((value) => !value?.length) &&
      'Say what it is about: a decision, a session, an agent, a tree, a tool or a period.',
    until: since !== '' && until !== '' && until <= since && 'It must lie after the start.',
  };
}

export function ScopeFields<V extends ScopeValues>({ form }: { form: Form<V> }): ReactNode {
  const agents = agentIds(usePrincipals().data);
  return (
    <>
      <p className="muted">
        What is it about? Its timeline takes in the decisions and sessions that you name, and whatever matches
        the other fields that you fill in.
      </p>
      <div className="fields wide">
        <ListField form={form} name="proposals" label="Decision numbers" optional />
        <ListField
          form={form}
          name="sessions"
          label="Whole sessions"
          description="The number of any decision or message in each."
          optional
          check={(numbers) =>
            numbers.some((each) => !/^\d{1,15}$/.test(each)) && 'Give numbers, not the ids of sessions.'
          }
        />
        <ListField form={form} name="agents" label="Agents" data={agents} optional />
        <ListField form={form} name="trees" label="Trees" optional />
        <ListField form={form} name="tools" label="Tools" optional />
        <TimeField form={form} name="since" label="From" dayMeans="start" optional />
        <TimeField form={form} name="until" label="Until" dayMeans="end" optional />
      </div>
    </>
  );
}
