import type { IncidentScopeInput } from '@docket/contract';
import { Refusal, refusalAbout, type DataOf, type IncidentScope } from '@docket/events';
import { bearsOn, hasPeriod, suggestion } from '@docket/kernel';
import { sessionsAround } from '@docket/views';
import { withoutNulls } from '../../core/reading/inputs';
import { proposedTools } from '../../core/reading/known-names';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { inOrder, leafOf } from './leaves';

const MAX_PROPOSALS = 1000;
const MAX_SESSIONS = 100;
const MAX_SUGGESTIONS = 20;

/** The kernel keeps no history, so it cannot tell whether a proposal exists, or a tool was ever called. */
export async function readScope(caller: Caller, input: IncidentScopeInput): Promise<IncidentScope> {
  const {
    proposals: ids = [],
    sessions = [],
    agents = [],
    trees = [],
    tools = [],
    since,
    until,
  } = withoutNulls(input);
  if (ids.length > MAX_PROPOSALS)
    throw new Refusal('TOO_LARGE', `A scope names at most ${MAX_PROPOSALS} proposals. Give a period.`);
  const proposals = (await caller.workspace.ledger.history.readAt(ids.flatMap((id) => toPosition(id) ?? [])))
    .map(leafOf)
    .flatMap(({ type, position }) => (type === 'ProposalSubmitted' ? [position] : []));
  const unknown = ids.find((id) => !proposals.includes(toPosition(id) ?? -1));
  if (unknown !== undefined) throw refusalAbout('proposals', 'NOT_FOUND', `There is no proposal ${unknown}.`);

  const known = (tools.length > 0 && (await proposedTools(caller))) || [];
  return {
    proposals,
    sessions: sessions.length === 0 ? undefined : await sessionsAt(caller, sessions),
    agents,
    trees: trees.map((tree) => tree.replace(/^tree:/, '')),
    tools: tools.map((tool) => toolNamed(tool, known)),
    since,
    until,
  };
}

async function sessionsAt({ workspace, size }: Caller, positions: number[]): Promise<number[]> {
  if (positions.length > MAX_SESSIONS)
    throw new Refusal(
      'TOO_LARGE',
      `A scope names at most ${MAX_SESSIONS} sessions. Give an agent and a period.`,
    );
  await workspace.projector.reach(size);
  const steps = (await sessionsAround(workspace.views, workspace.name, positions)).flat();
  const opened = new Map(steps.map((step) => [step.position, step.opened]));
  const unknown = positions.find((position) => !opened.has(position));
  if (unknown !== undefined)
    throw refusalAbout('sessions', 'NOT_FOUND', `The event at position ${unknown} is no step of a session.`);
  return inOrder(positions.flatMap((position) => opened.get(position) ?? []));
}

/** When an incident's scope and the ledger begin, by which the kernel knows an impossible date. */
export async function historyOf(
  { workspace: { ledger } }: Caller,
  incident: number,
): Promise<DataOf<'IncidentAssessed'>['history']> {
  const status = await ledger.read((state) => state.incidents.get(incident));
  if (!status) return undefined;
  const { scope, evidence, openedAt } = status;
  const fromStart = hasPeriod(scope) && scope.since === undefined;
  const first = [...scope.proposals, ...(scope.sessions ?? []), ...evidence].reduce(
    (a, b) => Math.min(a, b),
    fromStart ? 0 : incident,
  );
  const { time } = await ledger.history.leafAt(first);
  const date = ledger.calendar.dateOf(scope.since !== undefined && scope.since < time ? scope.since : time);
  const ledgerBeganAt = ledger.calendar.dateOf((await ledger.history.leafAt(0)).time);
  // People give a time to the minute.
  return { beganAt: `${(date < openedAt ? date : openedAt).slice(0, 16)}:00.000Z`, ledgerBeganAt };
}

/** People write a tool as a grant does, with `tool:` before it. One that is like no other may yet be called. */
function toolNamed(written: string, known: string[]): string {
  const name = known.includes(written) ? written : written.replace(/^tool:/, '');
  if (known.includes(name)) return name;
  if (name.includes('*')) {
    const matching = known
      .filter((tool) => bearsOn({ kind: 'tool', glob: name }, { tool }))
      .slice(0, MAX_SUGGESTIONS);
    const list = matching.length > 0 ? `: ${matching.join(', ')}` : '';
    throw refusalAbout(
      'tools',
      'BAD_INPUT',
      `A scope takes no pattern such as ${JSON.stringify(name)}. List the tools${list}.`,
    );
  }
  const advice = suggestion(name, known);
  if (advice === '') return name;
  throw refusalAbout(
    'tools',
    'NOT_FOUND',
    `No call of the tool ${JSON.stringify(name)} has been proposed.${advice}`,
  );
}
