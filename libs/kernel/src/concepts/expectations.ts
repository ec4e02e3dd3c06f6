// A command that overwrites can say what it expects to find, so that one operator never undoes another unawares.
import { Refusal, type Input } from '@docket/events';
import { requirePrincipal, type WorkspaceState } from '../model/state';
import { lastChanges, type Aspect, type Thing } from '../model/versions';

/** Stands for "none" where a position or a number of days is expected. No policy or card stands at position 0. */
const NONE = 0;

export function checkExpectations(state: WorkspaceState, { type, data }: Input): void {
  switch (type) {
    case 'PolicySet': {
      const problem = compare(data.expectedVersion, state.policy?.version ?? NONE, (found) =>
        found === NONE
          ? `The policy has never been set; version ${data.expectedVersion} was expected.`
          : 'Nothing was done, because the policy has changed since you read it. It is not the version that you expected.',
      );
      return refuse(state, problem, 'policy', 'document');
    }
    case 'PrincipalUpdated': {
      const { id, roles, groups } = requirePrincipal(state, data.principal);
      const problem =
        compareNames(data.expectedRoles, roles, `The roles of ${id}`) ??
        compareNames(data.expectedGroups, groups, `The groups of ${id}`);
      return refuse(state, problem, `principal:${id}`, 'profile');
    }
    case 'ModeSet': {
      const problem = compare(
        data.expectedMode,
        requirePrincipal(state, data.principal).mode,
        (found, expected) => `${data.principal} is in ${found} mode; ${expected} was expected.`,
      );
      return refuse(state, problem, `principal:${data.principal}`, 'mode');
    }
    case 'CardSet':
    case 'CardRemoved': {
      const entry = state.cards.get(data.agent);
      const describe = (position: number): string => (position === NONE ? 'no card' : `the card ${position}`);
      const problem = compare(
        data.expectedCard,
        entry?.terms ? entry.position : NONE,
        (found, expected) => `${data.agent} has ${describe(found)}; ${describe(expected)} was expected.`,
      );
      return refuse(state, problem, `principal:${data.agent}`, 'card');
    }
    case 'RetentionSet': {
      const describe = (days: number): string => (days === NONE ? 'off' : `set to ${days} days`);
      const problem = compare(
        data.expectedDays,
        state.retention?.days ?? NONE,
        (found, expected) => `Retention is ${describe(found)}; it was expected to be ${describe(expected)}.`,
      );
      return refuse(state, problem, 'workspace', 'retention');
    }
    default:
      return;
  }
}

function refuse(state: WorkspaceState, problem: string | undefined, thing: Thing, aspect: Aspect): void {
  if (problem) throw new Refusal('CONFLICT', problem, { changes: lastChanges(state, thing, [aspect]) });
}

function compare<T>(
  expected: T | undefined,
  found: T,
  explain: (found: T, expected: T) => string,
): string | undefined {
  return expected === undefined || expected === found ? undefined : explain(found, expected);
}

function compareNames(expected: string[] | undefined, found: string[], subject: string): string | undefined {
  const list = (names: string[]): string => `[${[...new Set(names)].sort().join(', ')}]`;
  return compare(
    expected && list(expected),
    list(found),
    (now, then) => `${subject} are ${now}; ${then} was expected.`,
  );
}
