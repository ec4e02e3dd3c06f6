import type { ClauseMapping, Figure } from '@docket/contract';

interface Clause extends Pick<ClauseMapping, 'framework' | 'clause' | 'asks'> {
  /** Keys of figures. Each counts only if it is above zero. */
  evidence: string[];
  gaps: string[];
  /** Shown with the evidence, though none by themselves. */
  beside?: string[];
  /** Left out of a report on an incident, which does not count its figures. */
  isForPeriods?: true;
}

const [ACT, ISO, NIST] = ['EU AI Act', 'ISO/IEC 42001', 'NIST AI RMF'];

const DAMAGE = ['ledger/readOnly', 'ledger/rootDiffers', 'ledger/damaged', 'ledger/restores'];
const SHORT_KEEPING = ['ledger/shortRetention', 'ledger/droppedEarly'];
const LOGGING = { evidence: ['decisions/all'], gaps: [...DAMAGE, 'calls/claimedNoOutcome'] };
const OVERSEEING = [
  'reviews/given',
  'stops/ordered',
  'overrides/lifts',
  'overrides/demotions',
  'overrides/restarts',
];
const WATCHING = ['monitors/judgments', 'labels/given', 'findings/all'];
const WEAK_MONITORS = [
  'monitors/unestimated',
  'monitors/noCrossCover',
  'monitors/unsafeRule',
  'monitors/verdict/CANNOT_BE_MET',
  'monitors/verdict/PASSES_BAD',
  'monitors/verdict/AWAITING_JUDGMENTS',
  'monitors/verdict/TOO_FEW_CASES',
];
const notifications = (...statuses: string[]): string[] =>
  statuses.map((each) => `incidents/notification/${each}`);
const UNTOLD = notifications('OVERDUE', 'LATE', 'DUE', 'NOT_ASSESSED');

const CLAUSES: Clause[] = [
  {
    framework: ACT,
    clause: 'Article 12',
    asks: 'The system records its events by itself, so that its conduct can be traced.',
    ...LOGGING,
  },
  {
    framework: ACT,
    clause: 'Article 14',
    asks: 'People can watch the system, overrule it and stop it.',
    evidence: OVERSEEING,
    gaps: ['reviews/expired', 'stops/passed', 'calls/claimedThoughDenied'],
  },
  {
    framework: ACT,
    clause: 'Article 19',
    asks: 'The provider keeps those records for at least six months.',
    evidence: ['decisions/all'],
    beside: ['ledger/ageMs', 'ledger/retentionDays'],
    gaps: [...SHORT_KEEPING, ...DAMAGE],
  },
  {
    framework: ACT,
    clause: 'Article 26',
    asks: 'The deployer has people oversee it, watches it run, suspends it at need, keeps its records and reports incidents.',
    evidence: ['reviews/given', 'stops/all', ...WATCHING],
    gaps: ['reviews/expired', 'stops/passed', ...SHORT_KEEPING, ...notifications('OVERDUE', 'LATE')],
  },
  {
    framework: ACT,
    clause: 'Article 72',
    asks: 'The provider gathers and studies data on how the system performs in use.',
    evidence: ['labels/given', 'monitors/estimated', 'restarts/studies'],
    gaps: WEAK_MONITORS,
  },
  {
    framework: ACT,
    clause: 'Article 73',
    asks: 'A serious incident is reported to the authorities at once, and within 15, 10 or 2 days at most.',
    evidence: notifications('IN_TIME', 'NOT_REQUIRED'),
    gaps: UNTOLD,
  },
  {
    framework: ISO,
    clause: 'A.6.2.6',
    asks: 'The system and its performance are watched while it runs.',
    evidence: WATCHING,
    gaps: ['labels/approvedBad', 'calls/claimedNoOutcome'],
  },
  {
    framework: ISO,
    clause: 'A.6.2.8',
    asks: 'Events are logged, at the least while the system is in use.',
    ...LOGGING,
  },
  {
    framework: 'ISO/IEC 27001',
    clause: 'A.5.18',
    asks: 'Access rights are reviewed, and removed when they are no longer needed.',
    evidence: ['access/kept', 'access/ended'],
    beside: ['access/closed'],
    gaps: ['access/undecided', 'access/rolesLeft'],
    isForPeriods: true,
  },
  {
    framework: NIST,
    clause: 'MANAGE 2.4',
    asks: 'A system that strays from its purpose can be switched off or overruled, and is.',
    evidence: ['stops/all'],
    gaps: ['stops/passed'],
  },
  {
    framework: NIST,
    clause: 'MANAGE 4.1',
    asks: 'After release, the system is monitored, with ways to override it and to respond to incidents.',
    evidence: [...WATCHING, ...OVERSEEING],
    gaps: [...WEAK_MONITORS, 'reviews/expired'],
  },
  {
    framework: NIST,
    clause: 'MANAGE 4.3',
    asks: 'Incidents are tracked and resolved, and those concerned are told.',
    evidence: ['incidents/closed', ...notifications('IN_TIME')],
    gaps: UNTOLD,
  },
];

export function mapClauses(shown: ReadonlyMap<string, Figure>, isOnIncident: boolean): ClauseMapping[] {
  const found = (keys: string[]): Figure[] =>
    keys.flatMap((key) => {
      const figure = shown.get(key);
      // A mistyped key would hide a gap.
      if (!figure) throw new Error(`No section of a report has the figure ${key}.`);
      return figure.value > 0 ? [figure] : [];
    });
  return CLAUSES.flatMap(({ beside = [], isForPeriods, ...clause }) => {
    if (isForPeriods && isOnIncident) return [];
    const [evidence, gaps] = [found(clause.evidence), found(clause.gaps)];
    const status = evidence.length > 0 ? 'EVIDENCE' : 'NO_EVIDENCE';
    if (evidence.length > 0) evidence.push(...found(beside));
    return { ...clause, evidence, gaps, status: gaps.length > 0 ? 'GAP' : status };
  });
}
