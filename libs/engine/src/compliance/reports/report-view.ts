import type { Report } from '@docket/contract';
import { Calendar } from '@docket/kernel';
import { nameOf } from '../../core/reading/names';
import type { Caller } from '../../core/workspaces/caller';
import { incidentFacts, IncidentRecord } from '../incidents/incident-view';
import { readTimeline } from '../incidents/timeline';
import { minuteOf } from '../../core/sentences/words';
import { Composer } from './composer';
import type { MadeReport } from './made-reports';
import { mapClauses } from './mapping';
import { accessReviews } from './sections/access-reviews';
import { changeControl } from './sections/changes';
import { calls, decisions, denials } from './sections/decisions';
import { incidents, listedIncidents, oneIncident } from './sections/incidents';
import { integrity } from './sections/integrity';
import { maturity, monitors } from './sections/monitors';
import { correctedSince, notifications } from './sections/notifications';
import { overrides, permissions, stops } from './sections/oversight';
import { restarts } from './sections/restarts';
import { budgets, sessions } from './sections/sessions';
import { treeOrders } from './sections/tree-orders';
import { whatIfs } from './sections/what-ifs';

const STEPS_LISTED = 200;
const SECTIONS = [
  decisions,
  denials,
  budgets,
  sessions,
  overrides,
  stops,
  treeOrders,
  permissions,
  accessReviews,
  changeControl,
  calls,
  monitors,
  maturity,
  restarts,
  integrity,
];
const HIGHLIGHTS = [
  'decisions/all',
  'decisions/denied',
  'labels/approvedBad',
  'overrides/all',
  'stops/all',
  'calls/noOutcome',
];
/** Highlights only where they are not zero. */
const ALARMS = ['changes/recoveries', 'trees/waivers'];

type Body = Pick<Report, 'highlights' | 'sections' | 'mapping' | 'figures'>;

/** GraphQL calls a function only if its field is asked for. */
export type ReportView = Omit<Report, keyof Body | 'title'> & {
  [Field in keyof Body | 'title']: () => Promise<Report[Field]>;
};

export function reportView(caller: Caller, report: MadeReport): ReportView {
  const { since, until, incident, size, checkpoint: note, verifierKey } = report.data;
  let composed: Promise<Body> | undefined;
  const part =
    <Field extends keyof Body>(field: Field) =>
    async (): Promise<Body[Field]> =>
      (await (composed ??= compose(caller, report)))[field];
  return {
    id: report.id,
    draft: report.readOnlyReason !== undefined,
    title: () => titleOf(caller, report),
    workspace: caller.workspace.name,
    issuedAt: report.time,
    issuedBy: report.actor,
    issuedByName: nameOf(caller, report.actor),
    since,
    until,
    incident: incident?.toString(),
    checkpoint: { size, note, verifierKey },
    highlights: part('highlights'),
    sections: part('sections'),
    mapping: part('mapping'),
    figures: part('figures'),
  };
}

async function titleOf({ workspace }: Caller, { data }: MadeReport): Promise<string> {
  const { incident, since, until = data.asOf, size, asOf } = data;
  if (incident !== undefined)
    return `Incident ${incident}: ${(await IncidentRecord.load(workspace, incident, size)).title}`;
  const end = until < asOf ? until : Calendar.of(workspace.ledger.unsettledState, size).dateOf(asOf);
  const isMidnight = (time: string): boolean => time.endsWith('T00:00:00.000Z');
  const last = isMidnight(end) ? new Date(Date.parse(end) - 1).toISOString().slice(0, 10) : minuteOf(end);
  if (since === undefined) return `Agent activity up to ${last}`;
  return `Agent activity, ${isMidnight(since) ? since.slice(0, 10) : minuteOf(since)} to ${last}`;
}

async function compose(caller: Caller, report: MadeReport): Promise<Body> {
  const { incident, size, asOf } = report.data;
  const the = new Composer(caller, report);
  const listed = await listedIncidents(the);
  // Also for a report on one incident, whose clauses rest on the figures that this counts.
  let opening = incidents(the, listed);
  if (incident !== undefined) {
    const incidentRecord = await IncidentRecord.load(caller.workspace, incident, size);
    const steps = await readTimeline({ ...caller, size }, incidentRecord, STEPS_LISTED, {});
    opening = oneIncident(
      incidentFacts(incidentRecord, asOf, caller),
      steps,
      caller.workspace.ledger.redactor(),
    );
  }
  const sections = [...(await correctedSince(the, listed)), opening, ...notifications(listed)];
  if (incident !== undefined) sections.push(...whatIfs(listed.flatMap((each) => each.whatIfs)));
  for (const section of SECTIONS) sections.push(...[await section(the)].flat());
  return {
    highlights: [...HIGHLIGHTS, ...ALARMS.filter((key) => the.has(key))].flatMap(
      (key) => the.shown.get(key) ?? [],
    ),
    sections,
    mapping: mapClauses(the.shown, incident !== undefined),
    figures: [...the.shown.values()],
  };
}
