import { Alert } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql';
import { useApi } from '../api/hooks';
import { Card, Failure, JsonView, Loaded } from '../ui';
import { eventOf } from './proposal-case';

const RESULT = graphql(
  `query CallResult($id: ID!) { proposal(id: $id) { result resultCut events { type contentState } } }`,
);

type Call = NonNullable<ResultOf<typeof RESULT>['proposal']>;

/** For a call whose outcome is reported. It may be large, and only an erasure changes it. */
function useResult(id: string): UseQueryResult<ResultOf<typeof RESULT>> {
  return useApi(RESULT, { id }, { live: false });
}

export function CallResult({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useResult(id)} rows={2}>
      {({ proposal }) => proposal && <Result call={proposal} />}
    </Loaded>
  );
}

/** Nothing, if none is on record. */
export function ResultCard({ id }: { id: string }): ReactNode {
  const { data, error } = useResult(id);
  const call = data?.proposal;
  if (!call || !hasResult(call)) return <Failure title="Its result could not be loaded" error={error} />;
  return (
    <Card title="What the tool returned">
      <Result call={call} />
    </Card>
  );
}

function wasErased(call: Call): boolean {
  return eventOf(call, 'OutcomeReported')?.contentState === 'ERASED';
}

function hasResult(call: Call): boolean {
  return call.result !== null || call.resultCut || wasErased(call);
}

function Result({ call }: { call: Call }): ReactNode {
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
