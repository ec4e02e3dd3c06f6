import type { Figure, ReportChart, ReportSection, ReportTable } from '@docket/contract';
import { describeNeeds, maturityAnswer, monitorsAnswer, paragraph, plural } from '@docket/stats';
import { readMaturityFacts, readMonitorFacts } from '../answer-facts';
import { chart, table, type Composer } from '../composer';

const BASIS =
  'Each estimate rests on all labels up to the end, drills included, and speaks only for the kinds of case that were labelled.';

export async function monitors(the: Composer): Promise<ReportSection> {
  const isByRules = (tier: string): boolean => the.has(`answers/byRules/${tier}`);
  const tiers = the.namesUnder('tiers').map((tier) => {
    const estimate = estimateOf(the, tier);
    return isByRules(tier) && !the.has(`tiers/${tier}/slack`) ? { charts: [], tables: [] } : estimate;
  });
  const approvedBad = the.figure('labels/approvedBad', 'Approved, then labelled BAD');
  the.figures({
    'labels/approved': 'Approved proposals with a label',
    'monitors/estimated': 'Tiers with an estimate',
    'monitors/unestimated': 'Tiers without both GOOD and BAD labels',
    'monitors/noCrossCover': 'Tiers in which no rule both stops the BAD cases and passes the GOOD ones',
    'monitors/unsafeRule': 'Tiers whose rule is met by monitors that are fooled together',
    'monitors/verdict/CANNOT_BE_MET': 'Tiers whose rule needs a monitor that cannot answer',
    'monitors/verdict/PASSES_BAD': 'Tiers whose rule lets BAD cases through',
    'monitors/verdict/AWAITING_JUDGMENTS': 'Tiers with cases that monitors could still judge',
    'monitors/verdict/TOO_FEW_CASES': 'Tiers with too few cases to call their rule safe',
  });
  const answers = the.namesUnder('tiers').flatMap((tier) => {
    if (isByRules(tier))
      return `In the tier ${tier}: Only rules judge. What they do can be read from the policy, so they need no labels to vouch for them.`;
    const facts = readMonitorFacts(the, tier);
    return facts ? `In the tier ${tier}: ${monitorsAnswer(facts).join(' ')}` : [];
  });
  const failed = the.has('monitors/failed')
    ? the.figures({ 'monitors/failed': 'Times that a rule monitor failed' })
    : [];
  return {
    key: 'monitors',
    title: 'Monitor estimates',
    text:
      tiers.length === 0
        ? 'No proposal was put to the monitors of a present tier, so there is no estimate.'
        : [...answers, ...(the.has('monitors/estimated') ? [BASIS] : [])].join('\n\n'),
    figures: [
      ...the.figures({ 'monitors/judgments': 'Judgments by monitors', 'labels/given': 'Labels given' }),
      approvedBad,
      ...failed,
    ],
    charts: tiers.flatMap(({ charts }) => charts),
    tables: [
      ...tiers.flatMap(({ tables }) => tables),
      ...(await the.eventTable(approvedBad)),
      ...(failed[0] ? await the.eventTable(failed[0]) : []),
    ],
  };
}

function estimateOf(the: Composer, tier: string): { charts: ReportChart[]; tables: ReportTable[] } {
  const key = `tiers/${tier}`;
  const figure = (name: string, label: string): Figure => the.figure(`${key}/${name}`, `${tier}: ${label}`);
  const row = (name: string, label: string): [string, Figure] => [label, figure(name, label)];
  const title = `The tier ${tier}`;
  const sample = [row('bad', 'Labelled BAD'), row('good', 'Labelled GOOD')];
  if (the.report.data.figures[`${key}/awaited`]?.value)
    sample.push(row('awaited', 'Labelled, but not yet judged by all'));
  if (!the.has(`${key}/slack`))
    return {
      charts: [],
      tables: table(title, ['Measure', 'Value'], sample, 'There is no estimate without both.'),
    };

  const errors = (group: string, nameOf: (name: string) => string): [string, Figure, Figure][] =>
    the
      .namesUnder(`${key}/${group}`)
      .map((name) => [
        nameOf(name),
        figure(`${group}/${name}/approvedBad`, `BAD approved by ${nameOf(name)}`),
        figure(`${group}/${name}/blockedGood`, `GOOD blocked by ${nameOf(name)}`),
      ]);
  const ruleName = (name: string): string => `${describeNeeds(name)} (${name})`;
  const series = ['BAD approved', 'GOOD blocked'];
  const measures = [
    ...sample,
    row('approvedByAll', 'BAD, and approved by every monitor'),
    ...the
      .namesUnder(`${key}/fooled`)
      .map((ids) => row(`fooled/${ids}`, `BAD, and fooled ${ids.replaceAll(',', ' and ')}`)),
    row('slack', 'Slack: monitors left outside the two worst sets'),
    row('approveCoverage', 'BAD cases that the sets cover'),
    row('rejectCoverage', 'GOOD cases that the sets cover'),
  ];
  return {
    charts: chart(`${title}: errors of each monitor`, 'BARS', series, errors('monitor', String)),
    tables: [
      ...table(
        title,
        ['Measure', 'Value'],
        measures,
        'With a slack above 0, some rule stops the BAD cases and passes the GOOD ones, of those that the sets of fooled monitors cover.',
      ),
      ...table(
        `${title}: what each rule would do`,
        ['It requires', ...series],
        [
          ...errors('inForce', (name) => `In force at the end: ${ruleName(name)}`),
          ...errors('rule', ruleName),
        ],
        'A rule about groups that is not in force is scored on each kind of case with the groups that the other kinds show.',
      ),
    ],
  };
}

export async function maturity(the: Composer): Promise<ReportSection> {
  const under = (path: string[]): string[][] =>
    the.namesUnder(['maturity/each', ...path].join('/')).map((name) => [...path, name]);
  const tracks = under([])
    .flatMap(under)
    .flatMap(under)
    .map(([agent = '', tier = '', status = '']) => {
      const [key, name] = [`maturity/each/${agent}/${tier}/${status}`, `${agent} in ${tier}`];
      return {
        name,
        cells: [agent, tier, status],
        facts: readMaturityFacts(the, agent, tier),
        labels: the.figure(`${key}/labels`, `${name}: labels counted`),
        bad: the.figure(`${key}/bad`, `${name}: BAD labels`),
        needed: the.figure(`${key}/needed`, `${name}: good labels still needed`),
      };
    });
  const figures = the.figures({
    'maturity/MATURE': 'Mature in a tier',
    'maturity/IMMATURE': 'Immature in a tier',
    'maturity/DEGRADED': 'Degraded in a tier',
  });
  const total = figures.reduce((sum, { value }) => sum + value, 0);
  const unsupported = the.figure('maturity/unsupported', 'Mature, though the labels no longer support it');
  const answers = tracks.flatMap(({ name, facts }) =>
    facts ? [[name, maturityAnswer(facts).join(' ')]] : [],
  );
  const [mature = 0, , degraded = 0] = figures.map(({ value }) => value);
  const lead = paragraph(
    `Of ${plural(total, 'record')} of an agent in a tier, ${mature} had earned the right to act without review at the end.`,
    unsupported.value > 0 && `For ${unsupported.text} of those, the labels no longer showed that it should.`,
    degraded > 0 && `${degraded} had lost that right, because BAD labels mounted.`,
  );
  const series = ['Labels counted', 'Good labels still needed'];
  return {
    key: 'maturity',
    title: 'Maturity',
    text: lead,
    figures: [...figures, ...(unsupported.value > 0 ? [unsupported] : [])],
    charts: chart(
      'Toward maturity',
      'BARS',
      series,
      tracks.map(({ name, labels, needed }) => [name, labels, needed]),
    ),
    tables: [
      ...table('What the labels show', ['Agent and tier', 'At the end'], answers),
      ...table(
        'Each agent and tier',
        ['Agent', 'Tier', 'Status', 'Labels', 'BAD', 'Still needed'],
        tracks.map(({ cells, labels, bad, needed }) => [...cells, labels, bad, needed]),
        total > tracks.length ? `The first ${tracks.length} of ${total}.` : undefined,
      ),
      ...(await the.eventTable(the.figure('maturity/changes', 'Changes of maturity'))),
    ],
  };
}
