import type { DecisionBasis, DenialCode } from '@docket/events';
import type { ConditionFailure } from '../model/checks';
import type { Grant } from '../model/grant-book';
import type { Ruling } from '../rules/grants/ruling';

/** Ends the stages at the first failure. The message goes to the proposer; `detail` only to auditors. */
export class Denial extends Error {
  constructor(
    readonly code: DenialCode,
    explanation: string,
    readonly basis: DecisionBasis = {},
    readonly detail?: string,
  ) {
    // Nobody reads its stack, and taking one costs more than the decision.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(explanation);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Words for one thing: in full, and as far as the proposer may know it. */
export interface Wording {
  full: string;
  shown: string;
}

export function deny(code: DenialCode, { full, shown }: Wording, basis: DecisionBasis): Denial {
  return new Denial(code, shown, basis, full === shown ? undefined : full);
}

export function describeFailure({ problem, detail }: ConditionFailure, withDetail: boolean): string {
  return withDetail && detail !== undefined ? `${problem} (${detail})` : problem;
}

/** `act` is what was not allowed, such as "CALL of tool:bash". */
export function denyByRuling(
  ruling: Exclude<Ruling, { outcome: 'allowed' }>,
  act: Wording,
  mayShowFailure: boolean,
): Denial {
  const word = (sentence: (act: string, withDetail: boolean) => string): Wording => ({
    full: sentence(act.full, true),
    shown: sentence(act.shown, mayShowFailure),
  });
  switch (ruling.outcome) {
    case 'denied': {
      const wording = word((what) => `Grant ${describeGrant(ruling.grant)} forbids ${what}.`);
      return deny('FORBIDDEN', wording, { deniedBy: [ruling.grant.id] });
    }
    case 'failed': {
      const wording = word(
        (what, withDetail) =>
          `The condition of grant ${describeGrant(ruling.grant)} ${describeFailure(ruling.failure, withDetail)}, ` +
          `so ${what} is denied.`,
      );
      return deny('ERROR', wording, { deniedBy: [ruling.grant.id] });
    }
    case 'ungranted': {
      const [unmet] = ruling.unmet;
      const note = unmet ? ` The condition of grant ${describeGrant(unmet)} does not hold.` : '';
      return deny(
        'FORBIDDEN',
        word((what) => `No grant allows ${what}.${note}`),
        {},
      );
    }
  }
}

function describeGrant({ id, effect, access, resource, when }: Grant): string {
  return `${id} (${effect} ${access.join(', ')} on ${resource}${when === undefined ? '' : ` when ${when}`})`;
}
