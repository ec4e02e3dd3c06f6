import type { ReactNode } from 'react';
import { graphql } from '../api/graphql';
import { useApi } from '../api/hooks';
import { dialog, DialogButton, type Dialog } from '../forms/dialog';
import { Time } from '../ui';

const SERVER_TIME = graphql(`query ServerTime { clock { serverTime } }`);
const CORRECT = graphql(
  `mutation CorrectClock($reason: String!) { correctClock(reason: $reason) { position } }`,
);

export function CorrectClockButton(): ReactNode {
  return (
    <DialogButton size="compact-sm" dialog={correctClockDialog}>
      Correct the clock
    </DialogButton>
  );
}

function correctClockDialog(): Dialog {
  return dialog({
    id: 'correct clock',
    title: "Is the server's clock right?",
    description: <Consequences />,
    needsApproval: true,
    confirm: 'Accept this clock',
    danger: true,
    submit: ({ reason }, send) => send(CORRECT, { reason }),
  });
}

function Consequences(): ReactNode {
  const { data, isFetchedAfterMount } = useApi(SERVER_TIME, {}, { live: false });
  return (
    <>
      It shows {data && isFetchedAfterMount ? <Time value={data.clock.serverTime} /> : '…'}. If that is wrong,
      set the clock instead. If you accept it, agents can act again, and event times stay ahead of the
      calendar for good. Each denying grant that expired too early is given again. An allowing grant that did
      so stays ended.
    </>
  );
}
