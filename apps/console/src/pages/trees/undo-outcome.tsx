// What an undo leaves, in the same words before it and after it.
import { Alert } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { erasuresSeen } from '../../api/cache';
import { CHANGED_BY, nodeAddress, orderAddress } from '../../domain/trees';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { clip, count, plural, Time } from '../../ui';
import type { Revert } from './revert';
import './trees.css';

const PAGE = 10;

export function patches(number: number): string {
  return plural(number, 'patch', 'patches');
}

export function conflictsInWords(number: number): string {
  return `${plural(number, 'conflict')}: someone else has written there since, and that stays`;
}

export function Conflicts({ revert: { tree, conflicts, conflictCount } }: { revert: Revert }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const left = conflictCount - Math.min(shown, conflicts.length);
  return (
    <ul className="lines conflicts" aria-label="Conflicts">
      {conflicts
        .slice(0, shown)
        .map(({ path, proposal, kind, changedBy, changedByName, changedIn }, index) => (
          <li key={index}>
            <Link to={nodeAddress(tree, path)}>
              <code>{clip(path || '(the whole tree)', 200)}</code>
            </Link>
            <div>
              Written in <Link to={`/decisions/${proposal}`}>decision {proposal}</Link>. Later{' '}
              {CHANGED_BY[kind].toLowerCase()} <Who id={changedBy} name={changedByName} />
              {changedIn && (
                <>
                  , in <Link to={`/decisions/${changedIn}`}>decision {changedIn}</Link>
                </>
              )}
              .
            </div>
          </li>
        ))}
      {left > 0 && (
        <li>
          {shown < conflicts.length ? (
            <button type="button" className="link-button" onClick={() => setShown(shown + 10 * PAGE)}>
              Show more ({count(left)} left)
            </button>
          ) : (
            `And ${count(left)} more, not listed here.`
          )}
        </li>
      )}
    </ul>
  );
}

/** A notice of the last undo that was ordered from a page, for as long as that page shows `subject`. */
export function useUndoOutcome(subject: string): [notice: ReactNode, onUndone: (revert: Revert) => void] {
  const [done, setDone] = useState<{ subject: string; revert: Revert }>();
  // Its paths are content.
  useEffect(() => erasuresSeen.subscribe(() => setDone(undefined)), []);
  return [
    done?.subject === subject && <Outcome revert={done.revert} />,
    (revert) => setDone({ subject, revert }),
  ];
}

/** The button that led to it may be far down the page. */
function showOnce(notice: HTMLElement | null): void {
  notice?.scrollIntoView({ block: 'center' });
}

function Outcome({ revert }: { revert: Revert }): ReactNode {
  const { tree, reverted, conflictCount, difference } = revert;
  return (
    <Alert
      ref={showOnce}
      color={conflictCount > 0 ? 'yellow' : 'green'}
      title={`Undid ${patches(reverted.length)} in ${tree}`}
    >
      <p>
        {plural(difference.changeCount, 'place')} changed.{' '}
        {conflictCount > 0
          ? `${conflictsInWords(conflictCount)}. Open a place to check it, or to repair it.`
          : 'There were no conflicts.'}
      </p>
      {conflictCount > 0 && <Conflicts revert={revert} />}
    </Alert>
  );
}

interface Mark {
  time: string;
  by: string;
  byName: string | null;
  inPart: boolean;
}

export function Undone({
  tree,
  mark: { time, by, byName, inPart },
}: {
  tree: string;
  mark: Mark;
}): ReactNode {
  return (
    <p>
      Undone{inPart && ' in part'} by <Who id={by} name={byName} /> on <Time value={time} />.{' '}
      {useSession().can('investigate') && <Link to={orderAddress(tree, time)}>See the order</Link>}
    </p>
  );
}
