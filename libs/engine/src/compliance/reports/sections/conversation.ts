// What was said and done in the sessions of an incident's proposals.
import type { ReportSection } from '@docket/contract';
import { reasonOf } from '../../../core/sentences/tell';
import { secondOf, shorten } from '../../../core/sentences/words';
import type { Caller } from '../../../core/workspaces/caller';
import type { Timeline } from '../../incidents/timeline';
import { proposedInBrief } from '../action';
import { table, type Composer } from '../composer';

type Step = Timeline['nodes'][number];

const QUOTED_LENGTH = 2000;
const SPEAKERS = { USER: 'The user', ASSISTANT: 'The agent', SYSTEM: 'The system prompt' };

/** Whether the conversation tells a step, so that the timeline need not. */
export function isConversation({ inScope, event }: Step): boolean {
  return !inScope || event.type === 'MessageRecorded';
}

/** None if it would only repeat the timeline. */
export function conversation({ caller }: Composer, { nodes }: Timeline): ReportSection[] {
  if (!nodes.some(isConversation)) return [];
  const sessions = new Map<string, { name?: string; rows: string[][] }>();
  const keys = new Map<number, string>();
  for (const step of nodes) {
    const { position, time, event } = step;
    const { sessionKey, proposal = position } = event.data as Data;
    if (sessionKey !== undefined) keys.set(proposal, sessionKey);
    const key = keys.get(proposal);
    if (key === undefined || !isTold(step)) continue;
    const session = sessions.get(key) ?? { rows: [] };
    sessions.set(key, session);
    const name = (event.content as { session?: string } | undefined)?.session;
    if (name && event.contentState === 'ORIGINAL') session.name ??= shorten(name, 100);
    session.rows.push([String(position), secondOf(time), lineOf(caller, step)]);
  }
  const hasMessages = nodes.some(({ event }) => event.type === 'MessageRecorded');
  return [
    {
      key: 'conversation',
      title: 'The conversation',
      text: `What was said and done around the incident's proposals, as the agent's own software reported it.${hasMessages ? '' : ' No messages were recorded.'}`,
      figures: [],
      charts: [],
      tables: [...sessions.values()].flatMap(({ name, rows }) =>
        table(name ? `The session ${name}` : 'A session', ['Event', 'Time (UTC)', 'What happened'], rows),
      ),
    },
  ];
}

function lineOf(caller: Caller, { event, inScope, summary }: Step): string {
  if (inScope && event.type === 'ProposalSubmitted') return `${proposedInBrief(caller, event)}.`;
  const { role } = event.data as Data;
  const said = role && reasonOf(caller, event);
  return role && said ? `${SPEAKERS[role]}: “${shorten(said, QUOTED_LENGTH)}”` : summary;
}

interface Data {
  sessionKey?: string;
  proposal?: number;
  role?: keyof typeof SPEAKERS;
  status?: string;
}

/** The incident's own proposals mark their place, and the timeline has what became of them. An approval goes without saying. */
function isTold(step: Step): boolean {
  const { type, data } = step.event;
  if (type === 'ProposalDecided' && (data as Data).status === 'APPROVED') return false;
  return type === 'ProposalSubmitted' || isConversation(step);
}
