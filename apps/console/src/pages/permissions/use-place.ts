import { useUrlState } from '../../ui';
import type { Place } from './place';

/** The place that the address names. */
export function usePlace(): [Place | undefined, (place: Place) => void] {
  const [{ tree, path = '', tool, pattern }, change] = useUrlState('tree', 'path', 'tool', 'pattern');
  return [
    tool ? { tool } : tree ? { tree, path, isPattern: pattern !== undefined } : undefined,
    (place) =>
      change(
        'tool' in place
          ? { tool: place.tool, tree: null, path: null, pattern: null }
          : { tool: null, tree: place.tree, path: place.path, pattern: place.isPattern ? 'yes' : null },
      ),
  ];
}
