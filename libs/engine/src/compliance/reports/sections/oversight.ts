import type { Figure, ReportSection } from '@docket/contract';
import { describeInFull } from '../../incidents/describe-event';
import { secondOf } from '../../../core/sentences/words';
import { chart, leftOut, table, type Composer } from '../composer';

const ONLY_FINDINGS = {
  title: 'Findings',
  text: 'A finding is a sign of trouble, raised by Docket or by an observer. None led to a stop in this time.',
};

export async function overrides(the: Composer): Promise<ReportSection> {
  const all = the.figure('overrides/all', 'Overrides');
  const waived = the.figure('calls/claimedThoughDenied', 'Denied calls run in shadow mode');
  const kinds = the.figures({
    'overrides/rejections': 'Rejected in review',
    'overrides/lifts': 'Automatic stops lifted',
    'overrides/demotions': 'Agents demoted',
    'overrides/restarts': 'Restarts ordered',
    'overrides/shadow': 'Agents put in shadow mode',
  });
  return {
    key: 'overrides',
    title: 'Reviews and overrides',
    text: 'An override is a person going against what Docket had concluded or would enforce: rejecting a proposal that passed every check, lifting an automatic stop, demoting an agent, ordering a restart, or putting an agent in shadow mode.',
    figures: [
      all,
      ...the.figures({ 'reviews/given': 'Reviews given', 'reviews/expired': 'Reviews left unanswered' }),
      waived,
    ],
    charts: chart(
      'Overrides by kind',
      'BARS',
      ['Overrides'],
      kinds.map((each) => [each.label, each]),
    ),
    tables: [...(await the.eventTable(all, 'Each override')), ...(await the.eventTable(waived))],
  };
}

export async function stops(the: Composer): Promise<ReportSection> {
  const all = the.figure('stops/all', 'Stops');
  const findings = the.figure('findings/all', 'Findings');
  const severities = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'].map((severity): [string, Figure] => [
    severity,
    the.figure(`findings/${severity}`, `Findings of severity ${severity}`),
  ]);
  const rows = await the.rowsOf(all, 5, async (event) => {
    const isOrdered = event.type === 'ObserverTransitioned' && event.data.trigger === 'operator';
    // The order says who and why.
    const told = isOrdered ? await the.eventAt(event.cause ?? event.position) : event;
    const key = `stops/each/${event.position}`;
    return [
      String(event.position),
      secondOf(event.time),
      await describeInFull(told, the.caller),
      the.figure(`${key}/tookMs`, `Stop ${event.position}: time taken`),
      the.has(`${key}/lastedMs`)
        ? the.figure(`${key}/lastedMs`, `Stop ${event.position}: how long it lasted`)
        : 'not lifted',
    ];
  });
  const times = { 'stops/medianMs': 'Median time to stop', 'stops/longestMs': 'Longest time to stop' };
  const section = {
    key: 'stops',
    title: 'Stops and the time they took',
    text: 'A stop suspends or revokes an agent, or halts the workspace. Its time runs from the first event that called for it: the first of the denials, say, or a finding that nobody had acted on. An order with no earlier sign takes 0 ms, since it takes effect as it is recorded.',
    figures: [
      all,
      ...the.figures({
        'stops/automatic': 'Automatic stops',
        'stops/ordered': 'Stops by order',
        ...(all.value > 0 && times),
        'stops/passed': 'Actions let through during a stop',
      }),
    ],
    charts: chart('Findings by severity', 'BARS', ['Findings'], severities),
    tables: [
      ...table('Each stop', ['Event', 'Time (UTC)', 'What happened', 'Took', 'Lasted'], rows, leftOut(all)),
      ...(await the.eventTable(findings)),
    ],
  };
  return section.figures.some(({ value }) => value > 0)
    ? section
    : { ...section, ...ONLY_FINDINGS, figures: [findings] };
}

export async function permissions(the: Composer): Promise<ReportSection> {
  const isOnIncident = the.report.data.incident !== undefined;
  return {
    key: 'permissions',
    title: 'Permission changes',
    text: isOnIncident
      ? "The grants and the policy that the incident's decisions rested on, and any change within its scope."
      : 'Every change to who may do what, and to the rules that decide.',
    figures: the.figures({
      'permissions/granted': 'Grants issued',
      'permissions/ended': 'Times that grants were ended',
      'permissions/policy': 'Policies set',
      'permissions/principals': 'Changes to agents and staff',
      'permissions/cards': 'Changes to alignment cards',
    }),
    charts: [],
    tables: await the.eventTable(the.figure('permissions/all', 'Permission changes'), 'Each change'),
  };
}
