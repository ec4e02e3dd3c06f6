// What one erasure takes out of the ledger: a person, or secrets.
import type { Erasure } from '@docket/contract';
import { sessionKeyOf, type LedgerEvent } from '@docket/events';
import {
  ErasedPlaces,
  ErasedShares,
  ownerOfKey,
  PersonRewriter,
  refuseLoosening,
  resourceOf,
  rulesAffected,
  SecretRewriter,
  TextRewriter,
  type AffectedRule,
  type Person,
  type PersonInput,
  type Rewriter,
  type WorkspaceState,
} from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Workspace, Workspaces } from '../../core/workspaces/workspaces';
import { findPerson, type Pacing } from './find-person';
import type { Found } from './findings';

const MAX_SHARED_SHOWN = 100;

export type PersonSummary = Omit<
  Erasure,
  keyof Found | 'events' | 'held' | 'warnings' | 'fingerprint' | 'statement'
>;

export interface Target {
  rewriter: Rewriter;
  summary: PersonSummary;
  /** Takes an event that stays under a legal hold out of `summary`. */
  noteHeld?(event: LedgerEvent): void;
  /** `erased` is the state as the erasure will leave it. */
  beforeCommit(batch: Batch, erased: WorkspaceState | undefined): void;
  /** Gives the warnings. */
  finish(erased: WorkspaceState | undefined): Promise<string[]>;
}

const NOBODY: PersonSummary = {
  onBehalfOf: [],
  records: [],
  sessions: 0,
  proposals: 0,
  distinctive: [],
  sharedCount: 0,
  shared: [],
  relatedCount: 0,
  related: [],
};

export async function personTarget(
  workspace: Workspace,
  input: PersonInput,
  isDryRun: boolean,
  pacing: Pacing,
): Promise<Target> {
  const { ledger } = workspace;
  const person = await findPerson(workspace, input, pacing);
  const { inTrees, spellings: elsewhere, given } = person;
  const shares = await ledger.read((state) => {
    if (!isDryRun) refuseLoosening(rulesAffected(inTrees, state, { elsewhere }), state);
    return new ErasedShares(state);
  });
  const whole =
    given.onBehalfOf.length + given.records.length > 0 ? new PersonRewriter(person, shares) : undefined;
  let warnings: string[] | undefined;
  // The rules and the trees may have changed while the ledger was searched.
  const checkRules = (state: WorkspaceState, erased: WorkspaceState | undefined): AffectedRule[] => {
    const places =
      whole && erased && given.records.length > 0 ? new ErasedPlaces(state, erased, whole.values) : undefined;
    const rules = rulesAffected(inTrees, state, { elsewhere, places });
    const remedy = state.halted ? ' Mend it before you lift the halt.' : ' So this erasure needs a halt.';
    warnings = rules.map(({ problem, loosens }) => (loosens ? problem + remedy : problem));
    return rules;
  };
  const summary = summaryOf(person, isDryRun);
  const heldSessions = new Set<string>();
  return {
    rewriter: whole ?? new TextRewriter(inTrees, shares),
    summary,
    noteHeld(event) {
      if (event.position >= person.size) return;
      const key = sessionKeyOf(event) ?? '';
      if (person.sessions.has(key)) summary.sessions = person.sessions.size - heldSessions.add(key).size;
      if (event.type !== 'ProposalSubmitted') return;
      const { onBehalfOf } = event.content;
      if (onBehalfOf === undefined ? person.sessions.has(key) : person.onBehalfOf.has(onBehalfOf))
        summary.proposals = Math.max(0, summary.proposals - 1);
    },
    beforeCommit: ({ state }, erased) => refuseLoosening(checkRules(state, erased), state),
    async finish(erased) {
      if (!warnings) await ledger.read((state) => checkRules(state, erased));
      return [...(warnings ?? []), ...doubtsAbout(person)];
    },
  };
}

/** It leaves trees and patches as they are, and so loosens no rule. */
export function secretsTarget({ ledger }: Workspace, isDryRun: boolean, workspaces: Workspaces): Target {
  const rewriter = new SecretRewriter(ledger.redactor());
  return {
    rewriter,
    summary: NOBODY,
    beforeCommit: (batch) => batch.noteSecrets(rewriter.secrets),
    async finish() {
      // Also those that stay in a tree, and those of other workspaces.
      if (!isDryRun) await workspaces.flagKeys(rewriter.secrets);
      const owners = await ledger.read(
        (state) => new Set(rewriter.secrets.flatMap((each) => ownerOfKey(state, each)?.id ?? [])),
      );
      return [...owners].map((id) => `The key of ${id} was stored in the ledger, and must be replaced.`);
    },
  };
}

/** Only a dry run repeats what is erased. */
function summaryOf(person: Person, isDryRun: boolean): PersonSummary {
  const { given, activity, sharedMarks } = person;
  const shared = sharedMarks.slice(0, isDryRun ? MAX_SHARED_SHOWN : 0);
  return {
    onBehalfOf: given.onBehalfOf.map((id, index) => ({
      index,
      sessions: 0,
      proposals: 0,
      ...activity.get(id),
    })),
    records: person.records.map(({ isFound, places }, index) => ({
      index,
      found: isFound,
      places: isDryRun ? places.map(resourceOf) : [],
    })),
    sessions: person.sessions.size,
    proposals: [...activity.values()].reduce((sum, { proposals }) => sum + proposals, 0),
    distinctive: isDryRun ? person.marks : [],
    sharedCount: sharedMarks.length,
    shared: shared.map(({ value, place }) => ({ value, place: resourceOf(place) })),
    relatedCount: person.relatedCount,
    related: isDryRun ? person.related : person.related.map((place) => person.inTrees.replace(place)),
  };
}

function doubtsAbout({ given, activity, records, doubtfulIds }: Person): string[] {
  return [
    ...given.onBehalfOf.flatMap((id, index) =>
      activity.has(id)
        ? []
        : `Id ${index + 1} matched nothing: no session or proposal was on its behalf. An id must be exact.`,
    ),
    ...records.flatMap(({ isFound }, index) =>
      isFound ? [] : `Record ${index + 1} matched nothing: no value has stood there.`,
    ),
    ...(doubtfulIds.length === 0
      ? []
      : [
          "Agents have acted on behalf of an id that is a record's key or one of its values. If that is the same person, give it as onBehalfOf too.",
        ]),
  ];
}
