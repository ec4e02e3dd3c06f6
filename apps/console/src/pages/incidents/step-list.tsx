import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import { Badge, clip, count } from '../../ui';
import { toneOf, type Step } from './steps';

const ROW_PIXELS = 52;

interface StepListProps {
  /** Those that are loaded, by index. */
  steps: ReadonlyMap<number, Step>;
  total: number;
  index: number;
  /** What the what-if makes of a step, if it changes it. */
  markOf: (step: Step) => string | undefined;
  onChoose: (index: number) => void;
  /** With the first and the last index in sight. */
  onScroll: (range: [number, number]) => void;
}

export function StepList({ steps, total, index, markOf, onChoose, onScroll }: StepListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    overscan: 6,
    useFlushSync: false,
  });
  useEffect(() => rows.scrollToIndex(index, { align: 'center' }), [rows, index]);
  const { startIndex = index, endIndex = index } = rows.range ?? {};
  useEffect(() => onScroll([startIndex, endIndex]), [onScroll, startIndex, endIndex]);
  return (
    <div className="card picks step-list" ref={scroller} role="group" aria-label="Steps">
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index: at, start }) => {
          const step = steps.get(at);
          return (
            <button
              key={at}
              type="button"
              aria-current={at === index}
              data-tone={step ? toneOf(step) : 'neutral'}
              style={{ top: start, height: ROW_PIXELS }}
              onClick={() => onChoose(at)}
            >
              {step ? (
                <span className={step.inScope ? undefined : 'muted'}>
                  {markOf(step) && <Badge tone="info">{markOf(step)}</Badge>} {clip(step.summary, 160)}
                </span>
              ) : (
                <span className="muted">Step {count(at + 1)}</span>
              )}
            </button>
          );
        })}
      </div>
    </div>
  );
}
