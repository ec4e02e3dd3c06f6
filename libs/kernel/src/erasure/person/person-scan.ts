// Says of each event whether it is a person's. An access request and an erasure both go by this.
import { isTreeOrder, sessionKeyOf, type LedgerEvent } from '@docket/events';
import type { Json } from '@docket/json';
import {
  FollowedTree,
  type DisplacementListener,
  type RecordValue,
  type TracedOperation,
  type Track,
} from './followed-tree';
import type { Whereabouts } from './person';

export interface TracedPatch {
  tree: string;
  /** Of the event that holds it. */
  position: number;
  operations: TracedOperation[];
}

export interface Sighting {
  /** It is part of a session or a proposal on the person's behalf. */
  isTheirs: boolean;
  /** It writes or tests one of the records, or is about a proposal that does. */
  touchesRecord: boolean;
  /** The person's part of the first value or the patch that it holds. */
  values: (RecordValue & { tree: string })[];
  /** That patch, if it is to a tree with one of the records. A first value counts as a write of the root. */
  patch?: TracedPatch;
  /** The patch that takes effect with it. */
  applied?: TracedPatch;
}

export interface ScanOptions {
  /** Also to fold the trees that hold none of the records. */
  foldsAllTrees?: boolean;
  listenerOf?: (tree: string) => DisplacementListener | undefined;
}

export class PersonScan {
  readonly trees = new Map<string, FollowedTree>();
  private readonly named: ReadonlySet<string>;
  private readonly proposals = new Set<unknown>();
  private readonly touching = new Set<unknown>();
  private readonly undecided = new Map<number, { tree: string; patch: Json | undefined }>();

  constructor(
    private readonly person: Whereabouts,
    private readonly options: ScanOptions = {},
  ) {
    this.named = new Set(person.given.records.map(({ tree }) => tree));
    for (const name of this.named) {
      const keys = person.given.records.flatMap(({ tree, path }, record): Track[] =>
        tree === name && !person.indexed.has(record) ? [{ path, record, kind: 'key' }] : [],
      );
      this.trees.set(name, new FollowedTree(keys, person.origins.get(name), options.listenerOf?.(name)));
    }
  }

  /** Call with every event, in order. */
  see(event: LedgerEvent): Sighting {
    const isTheirs = this.isTheirs(event);
    const applied = this.apply(event);
    const patch =
      event.type === 'ProposalSubmitted'
        ? this.submit(event)
        : event.type === 'ProposalDecided'
          ? undefined
          : applied;
    const touches = patch?.operations.some(({ touchesRecord }) => touchesRecord) ?? false;
    if (event.type === 'ProposalSubmitted' && isTheirs) this.proposals.add(event.position);
    if (event.type === 'ProposalSubmitted' && touches) this.touching.add(event.position);
    return {
      isTheirs,
      touchesRecord: touches || this.touching.has(proposalOf(event)),
      values: patch && touches ? valuesIn(patch) : [],
      patch: patch && this.named.has(patch.tree) ? patch : undefined,
      applied,
    };
  }

  /** What a step that has only been requested would do to the records. */
  trace(position: number, tree: string, patch: Json | undefined): TracedOperation[] {
    return this.named.has(tree) ? (this.trees.get(tree)?.trace(position, patch) ?? []) : [];
  }

  private isTheirs(event: LedgerEvent): boolean {
    const { onBehalfOf, sessions } = this.person;
    // A call that names someone else is theirs, even in this person's session.
    if (event.type === 'ProposalSubmitted' && event.content.onBehalfOf !== undefined)
      return onBehalfOf.has(event.content.onBehalfOf);
    if (event.type === 'FindingReported') {
      const { evidence } = event.data;
      return evidence.length > 0 && evidence.every((position) => this.proposals.has(position));
    }
    const proposal = proposalOf(event);
    return proposal === undefined ? sessions.has(sessionKeyOf(event) ?? '') : this.proposals.has(proposal);
  }

  private submit({ position, data, content }: LedgerEvent<'ProposalSubmitted'>): TracedPatch | undefined {
    const { tree, drill } = data;
    if (tree === undefined) return undefined;
    if (!drill) this.undecided.set(position, { tree, patch: content.patch });
    return { tree, position, operations: this.trace(position, tree, content.patch) };
  }

  private apply(event: LedgerEvent): TracedPatch | undefined {
    const { position } = event;
    if (event.type === 'TreeCreated') {
      const { name } = event.data;
      if (this.options.foldsAllTrees && !this.trees.has(name)) this.trees.set(name, new FollowedTree());
      return this.write(position, name, creationOf(event.content.value));
    }
    if (event.type === 'ScopeRestored' || isTreeOrder(event))
      return this.write(position, event.data.tree, event.content.patch);
    if (event.type !== 'ProposalDecided') return undefined;
    const { proposal, status } = event.data;
    const submitted = this.undecided.get(proposal);
    this.undecided.delete(proposal);
    return submitted && status === 'APPROVED'
      ? this.write(proposal, submitted.tree, submitted.patch)
      : undefined;
  }

  private write(position: number, tree: string, patch: Json | undefined): TracedPatch {
    return { tree, position, operations: this.trees.get(tree)?.apply(position, patch) ?? [] };
  }
}

export function creationOf(value: Json): Json {
  return [{ op: 'add', path: '', value }];
}

export function valuesIn({ tree, operations }: TracedPatch): Sighting['values'] {
  return operations.flatMap(({ values }) => values.map((value) => ({ ...value, tree })));
}

/** The proposal that an event follows up. */
export function proposalOf({ type, data }: LedgerEvent): number | undefined {
  if (type === 'TraceSubmitted') return data.approval;
  return 'proposal' in data ? data.proposal : undefined;
}
