import type { ReactNode } from 'react';
import type { Schema } from '../../api/graphql';
import { Badge, changesBetween, clip, Difference, plural, words } from '../../ui';
import './flips.css';

export interface PolicyChange {
  action: Schema<'PolicyChangeAction'>;
  rule: string;
  before?: unknown;
  after?: unknown;
  /** In a preview: how many past decisions try it, or null if none can. */
  decisions?: number | null;
}

const TONES = { REMOVED: 'bad', CHANGED: 'warn', ADDED: 'good' } as const;

/** The rules that go, change and come. One that changes shows how, if both of its sides are given. */
export function PolicyChanges({ changes, label }: { changes: PolicyChange[]; label: string }): ReactNode {
  return (
    <ul className="rule-changes" aria-label={label}>
      {changes.map(({ action, rule, before, after, decisions }) => (
        <li key={rule} className="stack tight">
          <div className="prose">
            <Badge tone={TONES[action]}>{words(action)}</Badge> {clip(rule, 200)}
            {decisions !== undefined && (
              <span className="muted">
                {decisions === null
                  ? ', which a preview cannot try'
                  : `, tried on ${plural(decisions, 'decision')}`}
              </span>
            )}
          </div>
          {action === 'CHANGED' && before !== undefined && (
            <Difference
              changes={changesBetween(before, after).map((each) => ({
                ...each,
                path: spelledOut(each.path),
              }))}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

/** A policy's keys are often paths themselves, which a JSON Pointer would garble. */
function spelledOut(pointer: string): string {
  return pointer.slice(1).replaceAll('/', ' › ').replaceAll('~1', '/').replaceAll('~0', '~');
}
