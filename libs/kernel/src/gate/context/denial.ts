import type { DecisionBasis, DenialCode, Stage } from '@docket/events';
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
  const byGrant = ({ id }: Grant): Grounds => ({ basis: { deniedBy: [id] }, rule: id, path });
  switch (ruling.outcome) {
    case 'denied': {
      const wording = word((what) => `${describeGrant(ruling.grant, 'start')} forbids ${what}.`);
      return new Denial('GRANTS', 'FORBIDDEN', wording, byGrant(ruling.grant));
    }
    case 'failed': {
      const wording = word(
        (what, withDetail) =>
          `The condition of ${describeGrant(ruling.grant)} ${describeFailure(ruling.failure, withDetail)}, ` +
          `so ${what} is denied.`,
      );
      return new Denial('GRANTS', 'ERROR', wording, byGrant(ruling.grant));
    }
    case 'ungranted': {
      const [unmet] = ruling.unmet;
      const note = unmet ? ` The condition of ${describeGrant(unmet)} does not hold.` : '';
      const wording = word((what) => `No grant allows ${what}.${note}`);
      return new Denial('GRANTS', 'FORBIDDEN', wording, { rule: unmet?.id, path });
    }
  }
}

function describeGrant({ id, effect, access, resource, when }: Grant, place?: 'start'): string {
  // A what-if's own grant has no id yet.
  const name = id < 0 ? `${place ? 'The' : 'the'} new grant` : `${place ? 'Grant' : 'grant'} ${id}`;
  return `${name} (${effect} ${access.join(', ')} on ${resource}${when === undefined ? '' : ` when ${when}`})`;
}
