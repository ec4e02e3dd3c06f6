import type { ReactNode } from 'react';
import { graphql } from '../api/graphql';
import { mutate, useApi } from '../api/hooks';
import { ReasonButton, Time } from '../ui';

const SERVER_TIME = graphql(`query ServerTime { clock { serverTime } }`);
const CORRECT = graphql(
  `mutation CorrectClock($reason: String!) { correctClock(reason: $reason) { position } }`,
);

export function CorrectClockButton(): ReactNode {
  return (
    <ReasonButton
      label="Correct the clock"
      title="Is the server's clock right?"
      description={<Consequences />}
      confirm="Accept this clock"
      danger
      button={{ size: 'compact-sm' }}
      onConfirm={(reason) => mutate(CORRECT, { reason })}
    />
  );
}

function Consequences(): ReactNode {
  const serverTime = useApi(SERVER_TIME, {}).data?.clock.serverTime;
  return (
    <>
      It shows {serverTime ? <Time value={serverTime} /> : '…'}. If that is wrong, set the clock instead. If
      you accept it, agents can act again, and event times stay ahead of the calendar for good. Each DENY that
      expired too early is issued again. An ALLOW that did so stays ended.
    </>
  );
}
