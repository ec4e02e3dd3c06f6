import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { JsonView } from '../ui';
import { eventOf } from './proposal-case';

interface Call {
  result: unknown;
  resultCut: boolean;
  events: { type: string; contentState: string }[];
}

function wasErased(call: Call): boolean {
  return eventOf(call, 'OutcomeReported')?.contentState === 'ERASED';
}

export function hasResult(call: Call): boolean {
  return call.result !== null || call.resultCut || wasErased(call);
}

/** What a tool returned. */
export function Result({ call }: { call: Call }): ReactNode {
  if (!hasResult(call))
    return (
      <p className="muted">
        No result is on record, or it was null. One is kept only where the policy asks for it.
      </p>
    );
  return (
    <>
      {call.resultCut && (
        <Alert color="yellow" role="note" py="xs">
          The result was too long, so only its start was kept, as text.
        </Alert>
      )}
      {wasErased(call) && <p className="muted">Some or all of what was reported has since been erased.</p>}
      {call.result !== null && <JsonView label="What the tool returned" value={call.result} />}
    </>
  );
}
