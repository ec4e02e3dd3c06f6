import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useFold } from './folds';
import { count, plural } from './format';
import { clip, Marked, Prose } from './text';

/** Only what is open is rendered, and that a page at a time, so the size of the value does not matter. */
const PAGE = 100;
/** About how many rows are open at first. */
const OPEN_ROWS = 60;
/** A value of up to this many parts is small enough to lay open, where it is to be read and decided on. */
const UNFOLDED_PARTS = 200;

/** The `rows` that leave no part of a small value folded, and its texts all but uncut. */
export function rowsToUnfold(value: unknown, otherwise = OPEN_ROWS): number {
  const left = [value];
  for (let parts = 0; parts < left.length; parts++) {
    const part = left[parts];
    const members = typeof part === 'object' && part !== null ? Object.values(part) : [];
    if (left.length + members.length > UNFOLDED_PARTS) return otherwise;
    left.push(...(members as unknown[]));
  }
  return Infinity;
}

export function JsonView({
  value,
  label,
  rows,
}: {
  value: unknown;
  label: string;
  rows?: number;
}): ReactNode {
  return (
    <div className="json" role="group" aria-label={label} tabIndex={0}>
      <JsonValue value={value} rows={rows} />
    </div>
  );
}

/** The same with no frame, for a table's cell. `rows` is how many may be open at first. */
export function JsonValue({ value, rows = OPEN_ROWS }: { value: unknown; rows?: number }): ReactNode {
  return <Member value={value} rows={rows} />;
}

function Member({ name, value, rows }: { name?: string; value: unknown; rows: number }): ReactNode {
  const label = name !== undefined && <Name name={name} />;
  if (typeof value === 'object' && value !== null) return <Branch label={label} value={value} rows={rows} />;
  return (
    <div className="json-row">
      {label}
      <span data-type={typeof value}>
        {typeof value === 'string' ? (
          <>
            "<Prose text={value} limit={rows === Infinity ? 2000 : 300} />"
          </>
        ) : (
          JSON.stringify(value ?? null)
        )}
      </span>
    </div>
  );
}

/** Quotes show a name that is empty, or has spaces or line ends in it. */
function Name({ name }: { name: string }): ReactNode {
  const quote = /^$|[\s:"]/.test(name) ? '"' : '';
  return (
    <span className="json-name prose">
      <bdi>
        <Marked text={quote + clip(name, 200) + quote} />
      </bdi>
      :{' '}
    </span>
  );
}

function Branch({ label, value, rows }: { label: ReactNode; value: object; rows: number }): ReactNode {
  const names = useMemo(() => (Array.isArray(value) ? undefined : Object.keys(value)), [value]);
  const size = names?.length ?? (value as unknown[]).length;
  const [chosen, setOpen] = useState<boolean>();
  const [shown, setShown] = useState(rows === Infinity ? UNFOLDED_PARTS : PAGE);
  const isOpen = chosen ?? (size <= rows || rows === OPEN_ROWS);
  const showMore = (): void => setShown(shown + PAGE);
  useFold(isOpen ? size > shown : size > 0, isOpen ? showMore : () => setOpen(true));
  if (size === 0)
    return (
      <div className="json-row">
        {label}
        {names ? '{}' : '[]'}
      </div>
    );
  const rowsEach = Math.floor(((chosen ? OPEN_ROWS : rows) - size) / size);
  const members = isOpen && (
    <>
      {Array.from({ length: Math.min(size, shown) }, (_, index) => {
        const name = names?.[index] ?? String(index);
        return (
          <Member key={name} name={name} value={(value as Record<string, unknown>)[name]} rows={rowsEach} />
        );
      })}
      {size > shown && (
        <button type="button" className="link-button" onClick={showMore}>
          Show more ({count(size - shown)} left)
        </button>
      )}
    </>
  );
  // The outermost object needs no heading: its fields say what it is.
  if (!label && names && isOpen && chosen === undefined) return <div>{members}</div>;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div>
      <button type="button" className="json-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Chevron size={12} aria-hidden />
        {label}
        <span className="muted">{names ? `{${plural(size, 'field')}}` : `[${plural(size, 'item')}]`}</span>
      </button>
      {isOpen && <div className="json-members">{members}</div>}
    </div>
  );
}
