// Plain elements, since the library of charts would be over a third of the first page's script.
import type { ReactNode } from 'react';
import { count } from '../../ui';

const LABELS = 4;

export interface Bar {
  name: string;
  /** From the bottom up. */
  parts: { name: string; color: string; value: number }[];
}

export function Bars({ label, bars }: { label: string; bars: Bar[] }): ReactNode {
  const totalOf = ({ parts }: Bar): number => parts.reduce((sum, { value }) => sum + value, 0);
  const top = roundUp(Math.max(...bars.map(totalOf)));
  const labelEvery = Math.ceil(bars.length / LABELS);
  return (
    <figure className="bars" aria-label={label}>
      <div className="bars-scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{count(value)}</span>
        ))}
      </div>
      <div className="bars-plot">
        {bars.map((bar, index) => {
          const parts = bar.parts.filter(({ value }) => value > 0);
          const words = `${bar.name} UTC: ${parts.map(({ name, value }) => `${count(value)} ${name}`).join(', ') || 'none'}`;
          return (
            <div key={index} role="img" aria-label={words} title={words}>
              {parts.map(({ name, color, value }) => (
                <i key={name} style={{ height: `${(100 * value) / top}%`, background: color }} />
              ))}
              {index % labelEvery === Math.floor((labelEvery - 1) / 2) && <span>{bar.name}</span>}
            </div>
          );
        })}
      </div>
    </figure>
  );
}

/** To a number whose half is round too. */
function roundUp(most: number): number {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(1, most / 2)));
  return Math.max(1, Math.ceil(most / step)) * step;
}
