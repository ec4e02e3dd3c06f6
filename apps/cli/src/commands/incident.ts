import { DocketError, type IncidentScopeInput, type Proposal } from '@docket/client';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import {
  describeDeadline,
  describeIncident,
  headline,
  INCIDENT_FIELDS,
  type ShownIncident,
} from '../incidents/describe';
import { allPages, PAGE_INFO, type Page } from '../pages';
import { readDayOrTime, readPeriod } from '../times';
import { report, type ReportFlags } from '../output';

export interface ReasonFlags extends ReportFlags {
  reason: string;
}

export interface ScopeFlags extends ReportFlags {
  summary?: string;
  proposal?: string[];
  reference?: string[];
  session?: string[];
  agent?: string[];
  tree?: string[];
  tool?: string[];
  since?: string;
  until?: string;
}

export interface ListFlags extends ReportFlags {
  status?: string;
  held?: true;
  due?: true;
}

export interface AssessFlags extends ReasonFlags {
  as: string;
  aware?: string;
  role?: string;
}

export interface NotifyFlags extends ReportFlags {
  to: string;
  as: string;
  at?: string;
  reference?: string;
  incomplete?: true;
}

export interface CorrectFlags extends ReasonFlags, Partial<Omit<NotifyFlags, keyof ReportFlags>> {
  complete?: true;
}

type Found = Pick<Proposal, 'id' | 'agent' | 'drill'>;

/** For each argument of a mutation, its type and its value. */
type Arguments = Record<string, [type: string, value: unknown]>;

export async function open(title: string, flags: ScopeFlags): Promise<void> {
  const input = { title, summary: flags.summary, scope: await readScope(flags) };
  await change(flags, 'openIncident', { input: ['IncidentInput!', input] });
}

export async function scope(id: string, flags: ScopeFlags & ReasonFlags): Promise<void> {
  const scope = await readScope(flags);
  await change(flags, 'scopeIncident', { ...withReason(id, flags), scope: ['IncidentScopeInput!', scope] });
}

export function note(id: string, text: string, flags: ReportFlags): Promise<void> {
  return change(flags, 'noteIncident', { incident: ['ID!', id], text: ['String!', text] });
}

export function order(field: string, id: string, flags: ReasonFlags & RequestFlags): Promise<void> {
  if (flags.request) return requestCommand(field, { incident: id }, flags);
  return change(flags, field, withReason(id, flags));
}

export function assess(id: string, flags: AssessFlags): Promise<void> {
  return change(flags, 'assessIncident', {
    ...withReason(id, flags),
    seriousness: ['Seriousness!', toEnum(flags.as)],
    awareAt: ['DateTime', readDayOrTime('--aware', flags.aware, 'start')],
    role: ['ActRole', flags.role && toEnum(flags.role)],
  });
}

export function notified(id: string, flags: NotifyFlags): Promise<void> {
  const { to: name, reference, incomplete } = flags;
  const { notifiedAt } = readSentAt(flags.at);
  const input = { name, reference, recipient: toEnum(flags.as), notifiedAt, complete: !incomplete };
  return change(flags, 'recordNotification', { incident: ['ID!', id], input: ['NotificationInput!', input] });
}

export function correct(id: string, notification: string, flags: CorrectFlags): Promise<void> {
  const { to: name, reference, incomplete, complete = incomplete && false } = flags;
  const { isToday, notifiedAt = isToday ? new Date().toISOString() : undefined } = readSentAt(flags.at);
  const input = { name, reference, recipient: flags.as && toEnum(flags.as), notifiedAt, complete };
  return change(flags, 'correctNotification', {
    ...onNotification(id, notification, flags),
    input: ['NotificationCorrectionInput!', input],
  });
}

export function withdraw(id: string, notification: string, flags: ReasonFlags): Promise<void> {
  return change(flags, 'withdrawNotification', onNotification(id, notification, flags));
}

export function close(id: string, resolution: string, flags: ReportFlags): Promise<void> {
  return change(flags, 'closeIncident', { incident: ['ID!', id], resolution: ['String!', resolution] });
}

export async function show(id: string, flags: ReportFlags): Promise<void> {
  const { incident } = await connect().request<{ incident: ShownIncident | null }>(
    `query ($id: ID!) { incident(id: $id) { ${INCIDENT_FIELDS} } }`,
    { id },
  );
  if (!incident) throw new DocketError('NOT_FOUND', `There is no incident ${id}.`);
  report(flags, incident, () => describeIncident(incident));
}

export async function list(flags: ListFlags): Promise<void> {
  const client = connect();
  const where = {
    status: flags.status?.toUpperCase(),
    legalHold: flags.held,
    notificationStatus: flags.due && ['DUE', 'OVERDUE'],
  };
  const query = `query ($where: IncidentFilter, $after: String) {
    page: incidents(where: $where, after: $after) { nodes { ${INCIDENT_FIELDS} } ${PAGE_INFO} }
  }`;
  const incidents = await allPages(
    async (after) => (await client.request<{ page: Page<ShownIncident> }>(query, { where, after })).page,
  );
  report(flags, { incidents }, () =>
    incidents.length === 0
      ? ['No incidents.']
      : incidents.flatMap((each) => [headline(each), `  ${describeDeadline(each)}`]),
  );
}

async function change(flags: ReportFlags, field: string, args: Arguments): Promise<void> {
  const entries = Object.entries(args);
  const { incident } = await connect().request<{ incident: ShownIncident }>(
    `mutation (${entries.map(([name, [type]]) => `$${name}: ${type}`).join(', ')}) {
      incident: ${field}(${entries.map(([name]) => `${name}: $${name}`).join(', ')}) { ${INCIDENT_FIELDS} }
    }`,
    Object.fromEntries(entries.map(([name, [, value]]) => [name, value])),
  );
  report(flags, incident, () => describeIncident(incident));
}

async function readScope(flags: ScopeFlags): Promise<IncidentScopeInput> {
  const proposals = [...(flags.proposal ?? [])];
  for (const reference of flags.reference ?? [])
    for (const { id } of await proposalsWith('reference', reference)) proposals.push(id);
  const sessions: number[] = [];
  for (const session of flags.session ?? []) {
    // Several agents may each have a session with that id.
    const stepByAgent = new Map(
      (await proposalsWith('session', session)).map(({ id, agent }) => [agent, Number(id)]),
    );
    sessions.push(...stepByAgent.values());
  }
  return {
    proposals,
    sessions,
    agents: flags.agent,
    trees: flags.tree,
    tools: flags.tool,
    ...readPeriod(flags),
  };
}

async function proposalsWith(field: 'reference' | 'session', value: string): Promise<Found[]> {
  const query = `query ($where: ProposalFilter, $after: String) {
    page: proposals(where: $where, after: $after) { nodes { id agent drill } ${PAGE_INFO} }
  }`;
  const all = await allPages(
    async (after) =>
      (await connect().request<{ page: Page<Found> }>(query, { where: { [field]: value }, after })).page,
  );
  // A drill only reads a session.
  const found = all.filter(({ drill }) => field === 'reference' || !drill);
  if (found.length === 0) throw new UsageError(`No proposal has the ${field} ${JSON.stringify(value)}.`);
  return found;
}

function withReason(id: string, { reason }: ReasonFlags): Arguments {
  return { incident: ['ID!', id], reason: ['String!', reason] };
}

function onNotification(id: string, notification: string, flags: ReasonFlags): Arguments {
  if (!/^\d{1,15}$/.test(notification))
    throw new UsageError('A notification goes by its number, which "docket incident show" gives.');
  return { ...withReason(id, flags), notification: ['Position!', Number(notification)] };
}

/** A day stands for its last moment, which flatters least. Today's has yet to come. */
function readSentAt(text: string | undefined): { notifiedAt?: string; isToday?: true } {
  const [start, end] = [readDayOrTime('--at', text, 'start'), readDayOrTime('--at', text, 'end')];
  if (start === undefined || end === undefined || start === end) return { notifiedAt: start };
  const now = new Date().toISOString();
  return start <= now && now < end
    ? { isToday: true }
    : { notifiedAt: new Date(Date.parse(end) - 1).toISOString() };
}

function toEnum(choice: string): string {
  return choice.toUpperCase().replaceAll('-', '_');
}
