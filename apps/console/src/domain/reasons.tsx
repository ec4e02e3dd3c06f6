// What each rule that denied a proposal has to say: its message, its name, and the values that it read.
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../api/graphql';
import { useSession } from '../session/session';
import { clip, JsonValue, Marked, Prose } from '../ui';
import './reasons.css';

export const REASON = graphql(`fragment ReasonInFull on Reason { stage rule path message values }`);

export type Reason = ResultOf<typeof REASON>;

interface Denied {
  reasons: Reason[];
  explanation: string | null;
  fullExplanation: string | null;
}

/** Without a message of the rule's own, a reason repeats the fullest explanation that the reader gets. */
function ownMessage({ message }: Reason, { explanation, fullExplanation }: Denied): string | null {
  return message === (fullExplanation ?? explanation) ? null : message;
}

export function hasOwnMessage(denied: Denied): boolean {
  return denied.reasons.some((reason) => ownMessage(reason, denied) !== null);
}

/** Grants and cards are shown in full, so they need no name here. */
const RULE_KINDS: Partial<Record<Reason['stage'], string>> = {
  SCHEMAS: 'The required shape (schema) of',
  INVARIANTS: 'The rule that must always hold (invariant)',
  BUDGETS: 'The budget',
  TIERS: 'The risk tier',
  MONITORS: 'The risk tier',
  CONFIRMATION: 'Asked for by the risk tier',
};

/** The figures that a budget adds to what its expressions read. */
const BUDGET_FIGURES = new Map([
  ['max', 'Its limit'],
  ['used', 'Already used'],
  ['needed', 'Asked for'],
]);

interface ReasonsProps {
  denied: Denied;
  tree: string | null;
  /** A reason from the monitors names one of these, or else a tier. */
  ruleMonitors?: string[];
}

export function Reasons({ denied, tree, ruleMonitors = [] }: ReasonsProps): ReactNode {
  const mayOpenBudgets = useSession().can('investigate');
  return denied.reasons.map((reason, index) => {
    const { stage, rule, path } = reason;
    const message = ownMessage(reason, denied);
    const kind =
      stage === 'MONITORS' && ruleMonitors.includes(rule ?? '') ? 'The rule monitor' : RULE_KINDS[stage];
    const name = rule === '' ? 'the whole tree' : <code>{clip(rule ?? '')}</code>;
    return (
      <div key={index} className="stack tight reason">
        {message && (
          <strong>
            <Prose text={message} />
          </strong>
        )}
        {kind && rule !== null && (
          <p>
            {kind}{' '}
            {stage === 'BUDGETS' && mayOpenBudgets ? (
              <Link to={`/budgets?${new URLSearchParams({ budget: rule })}`}>{name}</Link>
            ) : (
              name
            )}
          </p>
        )}
        {stage === 'GRANTS' && denied.reasons.length > 1 && <p className="muted">From grant {rule}</p>}
        {path !== null && (
          <p>
            At <code>{clip(`tree:${tree}${path}`, 200)}</code>
          </p>
        )}
        <ValuesRead reason={reason} />
      </div>
    );
  });
}

function ValuesRead({ reason: { stage, values } }: { reason: Reason }): ReactNode {
  const read = Object.entries((values ?? {}) as Record<string, unknown>);
  if (read.length === 0) return null;
  return (
    <table className="values-read">
      <caption>What the rule read</caption>
      <tbody>
        {read.map(([expression, value]) => (
          <tr key={expression}>
            <th scope="row" className="prose">
              {(stage === 'BUDGETS' && BUDGET_FIGURES.get(expression)) || (
                <code>
                  <Marked text={clip(expression, 300)} />
                </code>
              )}
            </th>
            <td>
              <JsonValue value={value} rows={8} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
