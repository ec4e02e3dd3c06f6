// Each command and query is declared once, with all that the pipeline needs to know of it.
import type { Abstract, Type } from '@nestjs/common';
import { Command, Query } from '@nestjs/cqrs';
import type { MutationInputs, QueryInputs, SubscriptionInputs } from '@docket/contract';
import type { InputType, Role } from '@docket/events';
import { whoMay } from '@docket/kernel';
import type { Permission } from '../sign-in/authenticator';
import type { Caller } from '../workspaces/caller';
import type { Planner } from '../writing/plan';
import type { ReceiptTerms } from '../writing/receipts';
import type { Sender } from './sender';

type Token = Type | Abstract<unknown>;
type Services<Tokens extends readonly Token[]> = {
  [Index in keyof Tokens]: Tokens[Index] extends Abstract<infer Service> ? Service : never;
};

/** How a person's read goes into their summary. `given` is the result, or an item of a subscription. */
export interface ReadTerms {
  /** False if the arguments are a draft or a question, which may hold what the ledger does not. */
  keepsFilter?: boolean;
  /** Whether it found nothing, if null, an empty list or an empty page does not say so. */
  isEmpty?: (given: never) => boolean;
  /** Whether an item of a subscription counts as a read. */
  counts?: (given: never) => boolean;
}

interface Terms<Input, Result, Tokens extends readonly Token[]> {
  /** A query, a subscription or a dry run is recorded as a read of content, unless this says otherwise. */
  reads?: 'no content' | ReadTerms;
  /** ADMIN includes OPERATOR, AUDITOR and REVIEWER. */
  roles?: readonly Role[];
  /** Takes a key that this server already knows without catching up with the ledger first. */
  trustsKnownKey?: boolean;
  /** The services that `run` gets after its input. */
  inject?: Tokens;
  run(caller: Caller, input: Input, ...services: Services<Tokens>): Result | Promise<Result>;
}

interface CommandTerms<Input, Result, Tokens extends readonly Token[]> extends Terms<Input, Result, Tokens> {
  /**
   * The input that it always records. The kernel says who may, and checks that at the event's position,
   * so `roles` is needed only to narrow it.
   */
  records?: InputType;
  /** An urgent command goes before all that is waiting, and no rate or share holds it up. */
  isUrgent?: boolean | ((caller: Caller, input: Input) => boolean);
  /** How many of one key's may be urgent at a time, if not `urgentCommandsPerKey`. */
  urgentAtOnce?: number;
  /** What it counts toward its sender's rate and share, if not 1. Past `batchSize` it is refused. */
  count?(input: Input): number;
  /** For a command whose inputs follow from the state, so that it can be shown and requested before it is given. */
  plan?(caller: Caller, input: Input, ...services: Services<Tokens>): Planner | Promise<Planner>;
  /**
   * That one person may give it under change control. Not for a command with `records` or `plan`, whose inputs the
   * kernel judges one by one.
   */
  isAlone?: boolean;
  /** For a result that no event tells, which must then be kept for a retry. */
  receipt?(input: Input): ReceiptTerms<NoInfer<Result>> | undefined;
}

export interface Declaration extends CommandTerms<unknown, unknown, readonly Token[]> {
  kind: 'command' | 'query' | 'subscription';
  /** A field of this name in the schema is served by it. */
  name: string;
  permission: Permission;
}

export interface Message {
  readonly sender: Sender;
  readonly input: unknown;
}

/** The class of the messages that the bus carries for one declaration. */
export interface Declared<Input = never, Carrier = object> {
  new (sender: Sender, input: Input): Carrier & Message;
  readonly declaration: Declaration;
}

/** What the schema gives a field of this name. Without such a field, `run` states its input. */
type InputOf<Inputs, Name, Stated> = Name extends keyof Inputs ? Inputs[Name] : Stated;

export function command<
  Name extends string,
  Result,
  Input = object,
  const Tokens extends readonly Token[] = [],
>(
  name: Name,
  terms: CommandTerms<InputOf<MutationInputs, Name, Input>, Result, Tokens>,
): Declared<InputOf<MutationInputs, Name, Input>, Command<Result>> {
  return declare('command', name, terms);
}

export function query<
  Name extends string,
  Result,
  Input = object,
  const Tokens extends readonly Token[] = [],
>(
  name: Name,
  terms: Terms<InputOf<QueryInputs, Name, Input>, Result, Tokens>,
): Declared<InputOf<QueryInputs, Name, Input>, Query<Result>> {
  return declare('query', name, terms);
}

export function subscription<
  Name extends keyof SubscriptionInputs,
  Item,
  const Tokens extends readonly Token[] = [],
>(
  name: Name,
  terms: Terms<SubscriptionInputs[Name], AsyncIterableIterator<Item>, Tokens>,
): Declared<SubscriptionInputs[Name], Query<AsyncIterableIterator<Item>>> {
  return declare('subscription', name, terms);
}

/** For a command that may record nothing, so that the kernel's own check might never be made. */
export function rolesFor(type: InputType): readonly Role[] {
  return whoMay(type).roles;
}

function declare<Input, Carrier>(
  kind: Declaration['kind'],
  name: string,
  given: object,
): Declared<Input, Carrier> {
  const terms = given as CommandTerms<unknown, unknown, readonly Token[]>;
  const { roles, records, trustsKnownKey = records !== undefined } = terms;
  const allowed = roles ? { roles, inAnyStanding: false } : records && whoMay(records);
  if (!allowed) throw new Error(`${name} does not declare who may use it. Give it "records" or "roles".`);
  const permission = { ...allowed, isMutation: kind === 'command' };

  class Declared extends (kind === 'command' ? Command : Query)<unknown> {
    static readonly declaration: Declaration = { ...terms, kind, name, permission, trustsKnownKey };

    constructor(
      readonly sender: Sender,
      readonly input: Input,
    ) {
      super();
    }
  }
  return Declared as never;
}
