// A long value is shown in part. Where a verdict rests on it, the reader is told so, beside the button that gives it.
import { Alert, Button } from '@mantine/core';
import { createContext, useContext, useLayoutEffect, useState, type ReactNode } from 'react';
import { plural } from './format';

/** So that one press cannot ask the browser to draw megabytes. */
const OPENED_AT_ONCE = 200;

class Folds {
  readonly openers = new Set<() => void>();
  constructor(readonly onCount: (count: number) => void) {}
}

const FoldsContext = createContext<Folds | undefined>(undefined);

/** For a component that leaves something out while `isFolded`. */
export function useFold(isFolded: boolean, open: () => void): void {
  const folds = useContext(FoldsContext);
  useLayoutEffect(() => {
    if (!folds || !isFolded) return;
    folds.onCount(folds.openers.add(open).size);
    return () => {
      folds.openers.delete(open);
      folds.onCount(folds.openers.size);
    };
  });
}

export function FoldWarning({ children }: { children: ReactNode }): ReactNode {
  const [count, setCount] = useState(0);
  const [folds] = useState(() => new Folds(setCount));
  const openMore = (): void => [...folds.openers].slice(0, OPENED_AT_ONCE).forEach((open) => open());
  return (
    <FoldsContext.Provider value={folds}>
      {children}
      {count > 0 && (
        <Alert color="yellow" title="Not all of this is shown">
          <p>It is folded or cut short in {plural(count, 'place')}. Your verdict covers all of it.</p>
          <Button variant="default" size="xs" mt="xs" onClick={openMore}>
            Unfold
          </Button>
        </Alert>
      )}
    </FoldsContext.Provider>
  );
}
