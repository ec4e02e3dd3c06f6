// A command that overwrites can say what it expects to find, so that one operator never undoes another unawares.
import { Refusal, type Input } from '@docket/events';
import { requirePrincipal, type WorkspaceState } from '../model/state';

/** Stands for "none" where a position or a number of days is expected. No policy or card stands at position 0. */
const NONE = 0;

export function checkExpectations(state: WorkspaceState, { type, data }: Input): void {
  switch (type) {
    case 'PolicySet':
      return check(data.expectedVersion, state.policy?.version ?? NONE, (found, expected) => {
        const current = found === NONE ? 'has never been set' : `is at version ${found}`;
        return `The policy ${current}; ${expected === NONE ? 'none' : `version ${expected}`} was expected.`;
      });
    case 'PrincipalUpdated': {
      const { id, roles, groups } = requirePrincipal(state, data.principal);
      checkNames(data.expectedRoles, roles, `The roles of ${id}`);
      return checkNames(data.expectedGroups, groups, `The groups of ${id}`);
    }
    case 'ModeSet':
      return check(
        data.expectedMode,
        requirePrincipal(state, data.principal).mode,
        (found, expected) => `${data.principal} is in ${found} mode; ${expected} was expected.`,
      );
    case 'CardSet':
    case 'CardRemoved': {
      const entry = state.cards.get(data.agent);
      const describe = (position: number): string => (position === NONE ? 'no card' : `the card ${position}`);
      return check(
        data.expectedCard,
        entry?.terms ? entry.position : NONE,
        (found, expected) => `${data.agent} has ${describe(found)}; ${describe(expected)} was expected.`,
      );
    }
    case 'RetentionSet': {
      const describe = (days: number): string => (days === NONE ? 'off' : `set to ${days} days`);
      return check(
        data.expectedDays,
        state.retention?.days ?? NONE,
        (found, expected) => `Retention is ${describe(found)}; it was expected to be ${describe(expected)}.`,
      );
    }
    default:
      return;
  }
}

function check<T>(expected: T | undefined, found: T, explain: (found: T, expected: T) => string): void {
  if (expected !== undefined && expected !== found) throw new Refusal('CONFLICT', explain(found, expected));
}

function checkNames(expected: string[] | undefined, found: string[], subject: string): void {
  const list = (names: string[]): string => `[${[...new Set(names)].sort().join(', ')}]`;
  check(
    expected && list(expected),
    list(found),
    (now, then) => `${subject} are ${now}; ${then} was expected.`,
  );
}
