// What a proposal left behind for later decisions: its shares of budgets, and what its session remembers of it.
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { fieldOf, listIn, textIn } from '../../domain/event-fields';
import { useSession } from '../../session/session';
import { amount, Card, JsonView, plural, Prose, valueInLine } from '../../ui';
import type { ProposalDetails } from './details-query';

/** Pairs each name in the `data` of the events of a type with its item in their `content`, if the reader gets that. */
function itemsOf(
  { events }: ProposalDetails,
  type: string,
  [names, items]: [string, string],
): { name: string; item: unknown; event: ProposalDetails['events'][number] }[] {
  return events
    .filter((event) => event.type === type)
    .flatMap((event) =>
      listIn(event.data, names).map((name, index) => ({
        name: String(name),
        item: listIn(event.content, items)[index],
        event,
      })),
    );
}

export function Shares({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const mayOpen = useSession().can('investigate');
  const shares = itemsOf(proposal, 'BudgetSpent', ['budgets', 'shares']);
  if (shares.length === 0) return null;
  return (
    <>
      {shares.map(({ name, item, event }) => {
        const [taken, key] = [fieldOf(item, 'amount'), fieldOf(item, 'per')];
        return (
          <p key={`${event.position} ${name}`} className="prose">
            It took {typeof taken === 'number' ? amount(taken) : 'a share'} of the budget{' '}
            {mayOpen ? <Link to={`/budgets?${new URLSearchParams({ budget: name })}`}>{name}</Link> : name}
            {key !== undefined && <>, for {valueInLine(key)}</>}.
          </p>
        );
      })}
      <p className="muted">{fateOfShares(proposal)}</p>
    </>
  );
}

function fateOfShares({ status, shadow, tool, claimed, outcome }: ProposalDetails): string {
  if (status === 'DENIED') return 'That was given back when it was denied.';
  if (status === 'PENDING') return 'That is held while it waits, and given back if it is denied.';
  if (shadow) return 'Calls in shadow mode are counted apart.';
  if (tool !== null && !claimed) return 'That is given back unless the agent runs it within 5 minutes of its approval.';
  return outcome === 'FAILED' ? 'It failed, so a budget that counts only what succeeded gave that back.' : '';
}

export function Remembered({ proposal }: { proposal: ProposalDetails }): ReactNode {
  const writes = itemsOf(proposal, 'Remembered', ['names', 'writes']);
  if (writes.length === 0) return null;
  return (
    <Card title="What the session remembered" description="Rules can read this when they decide its later calls.">
      {writes.map(({ name, item, event }) => (
        <div key={`${event.position} ${name}`} className="stack tight">
          <Write name={name} write={item} isUnknown={listIn(event.data, 'unknown').includes(name)} />
          {event.contentState === 'ERASED' && <p className="muted">Some or all of this has since been erased.</p>}
          {event.contentState === 'HIDDEN' && <p className="muted">Its values are not shown to your role.</p>}
        </div>
      ))}
    </Card>
  );
}

function Write({ name, write, isUnknown }: { name: string; write: unknown; isUnknown: boolean }): ReactNode {
  const [key, value, values] = [fieldOf(write, 'key'), fieldOf(write, 'value'), listIn(write, 'values')];
  if (isUnknown) {
    return (
      <p>
        <code>{name}</code> could not be worked out, so a rule that needs it now fails.{' '}
        <Prose text={textIn(write, 'failure') ?? ''} />
      </p>
    );
  }
  const held = key === undefined ? values.length > 0 && values : (value ?? null);
  return (
    <>
      <p className="prose">
        <code>{name}</code>
        {key !== undefined
          ? `, under ${valueInLine(key)}:`
          : held
            ? ` gained ${plural(values.length, 'value')}:`
            : ' was set.'}
      </p>
      {(key !== undefined || held) && <JsonView label={`What ${name} holds`} value={held} rows={12} />}
    </>
  );
}
