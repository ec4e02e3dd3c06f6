import type { DecisionBasis, DenialCode, RuleReason, Stage } from '@docket/events';
import type { JsonObject } from '@docket/json';
import type { ConditionFailure } from '../../model/checks';
import type { Grant } from '../../model/grant-book';
import type { Ruling } from '../../rules/grants/ruling';

/** Words for one thing: in full, and as far as the proposer may know it. */
export interface Wording {
  full: string;
  shown: string;
}

/** What a denial rests on, besides its stage. */
export interface Grounds {
  basis?: DecisionBasis;
  /** Only a rule that the proposer's wording names too. */
  rule?: string | number;
  /** A JSON Pointer. */
  path?: Wording;
  /** The rule's own words for the proposer, which then stand for Docket's. */
  message?: string;
  /** What the rule read. */
  values?: JsonObject;
  /** In place of those two, where several rules object. */
  reasons?: RuleReason[];
}

/** Ends the stages at the first failure. Its `message` is the proposer's wording. */
export class Denial extends Error {
  readonly fullMessage: string;

  constructor(
    readonly stage: Stage,
    readonly code: DenialCode,
    wording: string | Wording,
    readonly grounds: Grounds = {},
  ) {
    // Nobody reads its stack, and taking one costs more than the decision.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(typeof wording === 'string' ? wording : wording.shown);
    Error.stackTraceLimit = stackTraceLimit;
    this.fullMessage = typeof wording === 'string' ? wording : wording.full;
  }
}

/** For what the proposer may know in full. */
export function plainly(text: string): Wording {
  return { full: text, shown: text };
}

/** For a rule that stopped a proposal. The proposer gets the rule's message alone, which is fit to pass on. */
export function inRulesWords(wording: Wording, message: string | undefined): Wording {
  return message === undefined ? wording : { full: `${wording.full} ${message}`, shown: message };
}

export function describeFailure({ problem, detail }: ConditionFailure, withDetail: boolean): string {
  return withDetail && detail !== undefined ? `${problem} (${detail})` : problem;
}

/** `act` is what was not allowed, such as "CALL of tool:bash". */
export function denyByRuling(
  ruling: Exclude<Ruling, { outcome: 'allowed' }>,
  act: Wording,
  mayShowFailure: boolean,
  path?: Wording,
): Denial {
  const word = (sentence: (act: string, withDetail: boolean) => string): Wording => ({
    full: sentence(act.full, true),
    shown: sentence(act.shown, mayShowFailure),
  });
  const values = ruling.values?.();
  const byGrant = ({ id }: Grant): Grounds => ({ basis: { deniedBy: [id] }, rule: id, path, values });
  switch (ruling.outcome) {
    case 'denied': {
      const wording = word((what) => `${describeGrant(ruling.grant, 'start')} forbids ${what}.`);
      const { message } = ruling.grant;
      return new Denial('GRANTS', 'FORBIDDEN', inRulesWords(wording, message), {
        ...byGrant(ruling.grant),
        message,
      });
    }
    case 'failed': {
      const wording = word(
        (what, withDetail) =>
          `The condition of ${describeGrant(ruling.grant)} ${describeFailure(ruling.failure, withDetail)}, ` +
          `so ${what} is denied.`,
      );
      const shown = ruling.failure.advice ?? wording.shown;
      return new Denial('GRANTS', 'ERROR', { ...wording, shown }, byGrant(ruling.grant));
    }
    case 'ungranted': {
      const { unmet } = ruling;
      const note = unmet ? ` The condition of ${describeGrant(unmet)} does not hold.` : '';
      const wording = word((what) => `No grant allows ${what}.${note}`);
      return new Denial('GRANTS', 'FORBIDDEN', inRulesWords(wording, unmet?.message), {
        rule: unmet?.id,
        path,
        values,
        message: unmet?.message,
      });
    }
  }
}

export function describeGrant({ id, effect, access, resource, when }: Grant, place?: 'start'): string {
  // A what-if's own grant has no id yet.
  const name = id < 0 ? `${place ? 'The' : 'the'} new grant` : `${place ? 'Grant' : 'grant'} ${id}`;
  return `${name} (${effect} ${access.join(', ')} on ${resource}${when === undefined ? '' : ` when ${when}`})`;
}
