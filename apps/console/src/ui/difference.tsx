import { useState, type ReactNode } from 'react';
import { TOO_LARGE, type Change } from './changes';
import { useFold } from './folds';
import { count, plural } from './format';
import { JsonValue, rowsToUnfold } from './json-view';
import { Prose } from './text';

export * from './changes';

const PAGE = 25;

interface DifferenceProps {
  changes: Change[];
  /** If there are more places than `changes` holds. */
  total?: number;
}

export function Difference({ changes, total = changes.length }: DifferenceProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const showMore = (): void => setShown(shown + 4 * PAGE);
  useFold(changes.length > shown, showMore);
  if (total === 0) return <p className="muted">Nothing changes.</p>;
  return (
    <div className="difference">
      {changes.slice(0, shown).map(({ path, before, after }, index) => (
        <div key={index}>
          <div className="difference-path">
            <Prose text={path || '(the whole value)'} limit={200} />
          </div>
          <Side name="Before" value={before} isFew={total <= PAGE} />
          <Side name="After" value={after} isFew={total <= PAGE} />
        </div>
      ))}
      {changes.length > shown ? (
        <button type="button" className="link-button difference-more" onClick={showMore}>
          Show more ({count(total - shown)} left)
        </button>
      ) : (
        total > changes.length && (
          <div className="muted difference-more">
            And {plural(total - changes.length, 'more place')}, not listed here.
          </div>
        )
      )}
    </div>
  );
}

function Side({ name, value, isFew }: { name: string; value: unknown; isFew: boolean }): ReactNode {
  return (
    <div className="difference-side" data-side={value === undefined ? undefined : name}>
      <span className="difference-name">{name}</span>
      {value === undefined ? (
        <em className="muted">Nothing is there</em>
      ) : value === TOO_LARGE ? (
        <em>Too large to show here</em>
      ) : (
        <JsonValue value={value} rows={isFew ? rowsToUnfold(value, 12) : 12} />
      )}
    </div>
  );
}
