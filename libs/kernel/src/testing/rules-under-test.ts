// A workspace's rules as a manifest leaves them, and a state that has those rules and no past.
import {
  badInputAt,
  formatPlace,
  Refusal,
  SERVER_ACTOR,
  type GrantTerms,
  type Payload,
  type Place,
} from '@docket/events';
import { identifyTerms } from '../concepts/manifest/comparing';
import { placeOfGrant, readManifest, type Manifest } from '../concepts/manifest/manifest-format';
import { evolve } from '../kernel';
import { Calendar } from '../model/calendar';
import { GrantBook, isInForce, type Grant } from '../model/grant-book';
import { emptyState, requirePrincipal, type Principal, type WorkspaceState } from '../model/state';
import { compileTerms } from '../rules/grants/rule';
import { granteesOf } from '../rules/grants/rule-index';
import type { Test } from './format';

/** A weekday's noon, so that a rule on office hours does not get in the way of other tests. */
const DEFAULT_START = '2026-01-05T12:00:00.000Z';

type Listed = Pick<Principal, 'id' | 'roles'>;

export class RulesUnderTest {
  /** The manifest's own grants, by id, with their places in it. */
  readonly listed = new Map<number, { grant: Grant; place: Place }>();
  readonly notes: string[] = [];
  /** Today's, with their expiries in the calendar's time. */
  private readonly inForce: Grant[] = [];
  /** Those that the manifest lists, and that are no longer issued. */
  private readonly expired: Grant[] = [];
  private readonly books = new Map<boolean, { book: GrantBook; changes: number }>();
  private readonly preparedAgents = new Set<string>();

  private constructor(
    readonly state: WorkspaceState,
    readonly manifest: Manifest,
  ) {}

  /** `applied` is the state once the manifest is applied. It is never changed, and must not change meanwhile. */
  static *of(applied: WorkspaceState, manifest: unknown, time: string): Generator<void, RulesUnderTest> {
    const rules = new RulesUnderTest(applied, readManifest(manifest));
    yield* rules.gatherGrants(time);
    rules.notePrincipals(Calendar.of(applied).dateOf(time));
    return rules;
  }

  /** A tree's value is shared with the workspace, so copy it before a patch is applied to it. */
  freshState({ at, trees = {} }: Test): WorkspaceState {
    const { size, limits, rulesVersion, principals, cards, policy } = this.state;
    const state: WorkspaceState = {
      ...emptyState(),
      size: size + this.expired.length,
      time: at ?? DEFAULT_START,
      limits,
      rulesVersion,
      cards: new Map(cards),
      trees: new Map(this.state.trees),
      grants: this.grantBook(at !== undefined),
    };
    for (const [id, principal] of principals) {
      const ownStanding = principal.ownStanding === 'REVOKED' ? 'REVOKED' : 'ACTIVE';
      // Without a public key, a monitor's verdict needs no signature.
      state.principals.set(id, { ...principal, ownStanding, mode: 'ENFORCE', publicKey: undefined });
    }
    const fold = (payload: Payload): void =>
      evolve(state, {
        position: state.size,
        time: state.time,
        actor: SERVER_ACTOR,
        ...payload,
      });
    for (const [name, value] of Object.entries({ ...this.manifest.trees, ...trees })) {
      if (!state.trees.has(name)) throw badInputAt(['trees', name], 'there is no such tree');
      fold({ type: 'TreeCreated', data: { name }, content: { value } });
    }
    if (policy) fold({ type: 'PolicySet', data: { document: policy.document }, content: { reason: 'Test' } });
    // The observer is taken to be alive, or every long wait would halt the workspace.
    delete state.lease;
    return state;
  }

  /** The manifest's one agent. If it lists none, the workspace's. */
  onlyAgent(): string {
    const ids = (principals: Listed[]): string[] =>
      principals.filter(({ roles }) => roles.includes('AGENT')).map(({ id }) => id);
    const listed = ids(this.manifest.principals ?? []);
    const unrevoked = [...this.state.principals.values()].filter((each) => each.ownStanding !== 'REVOKED');
    const [agent, second] = listed.length > 0 ? listed : ids(unrevoked);
    if (agent !== undefined && second === undefined) return agent;
    const problem = agent ? `there are several agents, such as ${agent} and ${second}` : 'there is no agent';
    throw new Refusal('BAD_INPUT', `${problem}. Name one with "agent"`);
  }

  /** A grant's id means nothing outside a test's workspace, so the manifest's own go by their places. */
  nameOfGrant(id: number): string {
    const place = this.listed.get(id)?.place;
    return place ? formatPlace(place) : `grant ${id}, which this manifest does not list`;
  }

  /** Its first proposal would otherwise compile all its grants at once, and hold up the server meanwhile. */
  *prepare(agent: string): Generator<void> {
    if (this.preparedAgents.has(agent)) return;
    this.preparedAgents.add(agent);
    const grantees = new Set(granteesOf(requirePrincipal(this.state, agent)));
    for (const grant of this.inForce) {
      if (grantees.has(grant.to)) compileTerms(grant);
      yield;
    }
  }

  /** Tests share one until a grant ends in it, since indexing many grants takes longer than a test. */
  private grantBook(hasExpired: boolean): GrantBook {
    const kept = this.books.get(hasExpired);
    if (kept && kept.book.changes === kept.changes) return kept.book;
    const book = new GrantBook(hasExpired ? [...this.inForce, ...this.expired] : this.inForce);
    this.books.set(hasExpired, { book, changes: book.changes });
    return book;
  }

  private *gatherGrants(time: string): Generator<void> {
    const unmatched = new Map<string, { terms: GrantTerms; place: Place }>();
    for (const [index, terms] of (this.manifest.grants ?? []).entries()) {
      const identity = identifyTerms(terms);
      if (!unmatched.has(identity))
        unmatched.set(identity, { terms, place: placeOfGrant(this.manifest, index) });
      yield;
    }
    for (const stored of this.state.grants.inForce(time)) {
      const grant = stored.lapsesAt === undefined ? stored : { ...stored, lapsesAt: undefined };
      const identity = identifyTerms(grant);
      const place = unmatched.get(identity)?.place;
      if (place) this.listed.set(grant.id, { grant, place });
      unmatched.delete(identity);
      this.inForce.push(grant);
      yield;
    }
    for (const { terms, place } of unmatched.values()) {
      const grant = { ...terms, id: this.state.size + this.expired.length, grantedBy: '', grantedAt: time };
      this.expired.push(grant);
      this.listed.set(grant.id, { grant, place });
      this.notes.push(
        `${formatPlace(place)} expired at ${terms.expiresAt}, so only a test with an earlier "at" has it.`,
      );
    }
  }

  private notePrincipals(today: string): void {
    for (const { id, mode } of this.state.principals.values()) {
      if (mode === 'SHADOW')
        this.notes.push(`${id} is in SHADOW mode, where denied calls still run. Tests run it as enforced.`);
      const { terms } = this.state.cards.get(id) ?? {};
      if (terms && !isInForce(terms, today))
        this.notes.push(
          `The card of ${id} expired at ${terms.expiresAt}. Tests that start earlier still use it.`,
        );
    }
  }
}
