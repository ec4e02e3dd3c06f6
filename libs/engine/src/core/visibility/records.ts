// Who reads what: this file has the records, `fields.ts` their fields, and `events.ts` the ledger's events.
// With the `@allow` of each root field, the three are what the server enforces and what docs/reference/roles.md shows.

/** Admins, operators and auditors read everything. These roles read only what the tables give them. */
export const LIMITED_ROLES = ['REVIEWER', 'OBSERVER', 'AGENT', 'MONITOR'] as const;
export type LimitedRole = (typeof LIMITED_ROLES)[number];
export type Readers = readonly LimitedRole[];

export const ALL = 'All';
const OWN = 'Its own';
const GRANTED = 'What its `READ` grants allow';

/** Which records of each kind a role reads: all, some, or none if it is left out. */
export const RECORDS = {
  proposals: { REVIEWER: ALL, AGENT: 'Its own, without drills', MONITOR: 'Those put to it' },
  sessions: {
    REVIEWER: 'The one behind a proposal',
    AGENT: OWN,
    MONITOR: 'What came before a proposal, under `showSession`',
  },
  attempts: { REVIEWER: ALL, AGENT: OWN, MONITOR: ALL },
  principals: { REVIEWER: ALL, OBSERVER: ALL, AGENT: 'Itself', MONITOR: 'Itself' },
  grants: { REVIEWER: ALL, OBSERVER: ALL, AGENT: 'Those that bind it', MONITOR: 'Those that bind it' },
  cards: { OBSERVER: ALL, AGENT: OWN },
  maturity: { REVIEWER: ALL, OBSERVER: ALL, AGENT: OWN },
  findings: { OBSERVER: ALL, AGENT: 'Those in the answer to its trace' },
  trees: { REVIEWER: GRANTED, OBSERVER: GRANTED, AGENT: GRANTED, MONITOR: GRANTED },
} satisfies Record<string, Partial<Record<LimitedRole, string>>>;
