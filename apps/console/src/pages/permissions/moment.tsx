import { Button, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMemo, type ReactNode } from 'react';
import type { Schema } from '../../api/graphql';
import { TimeInput } from '../../forms/time-field';
import { Badge, useUrlState } from '../../ui';

export type Moment = Schema<'At'> | undefined;

/** The past moment that the address names, if any. It waits out typing, since each one is rebuilt from history. */
export function useMoment(): Moment {
  const [{ position: typed, time }] = useUrlState('position', 'time');
  const [position] = useDebouncedValue(typed, 400);
  return useMemo(
    () => (position ? { position: Number(position) } : time ? { time } : undefined),
    [position, time],
  );
}

export function MomentBar(): ReactNode {
  const [{ position, time }, change] = useUrlState('position', 'time');
  return (
    <div className="moment">
      <TimeInput
        dayMeans="end"
        label="As it was at"
        value={time}
        onChange={(next) => change({ time: next, position: null })}
      />
      <TextInput
        label="Or just after event"
        inputMode="numeric"
        placeholder="Its number"
        w={140}
        value={position ?? ''}
        onChange={({ target }) => change({ position: target.value.replace(/\D/g, ''), time: null })}
      />
      <div className="row">
        {(position ?? time) ? (
          <>
            <Badge tone="warn">Showing the past</Badge>
            <Button variant="default" onClick={() => change({ position: null, time: null })}>
              Back to now
            </Button>
          </>
        ) : (
          <span className="muted">Showing now</span>
        )}
      </div>
    </div>
  );
}
