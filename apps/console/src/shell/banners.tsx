import { Clock, Lock, OctagonX, Unplug } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useSession } from '../session/session';
import { Time } from '../ui';
import { titleAlarm } from '../ui/page';
import { Banner } from '../domain/banner';
import { CorrectClockButton } from './clock';
import { ExpiringKeysBanner, ExposedKeysBanner } from './key-banners';
import { HaltCause } from './halt-cause';
import { RuleChangesBanner } from '../domain/rule-changes';

export function Banners({ lostSinceMs }: { lostSinceMs?: number }): ReactNode {
  const { workspace, clock, me, can } = useSession();
  const isHalted = workspace.standing === 'HALTED';
  const alarm = lostSinceMs !== undefined ? 'DISCONNECTED' : isHalted ? 'HALTED' : undefined;
  useEffect(() => {
    titleAlarm.set(alarm);
    return () => titleAlarm.set(undefined);
  }, [alarm]);
  return (
    <>
      {lostSinceMs !== undefined && (
        <Banner tone="warn" icon={Unplug} title="Connection lost.">
          This page shows how things stood at <Time value={new Date(lostSinceMs).toISOString()} />. Trying
          again.
        </Banner>
      )}
      {isHalted && (
        <Banner tone="bad" icon={OctagonX} title="This workspace is halted.">
          No agent can act until the halt is lifted.{can('readEvents') && <HaltCause />}
        </Banner>
      )}
      {workspace.readOnlyReason && (
        <Banner tone="bad" icon={Lock} title="The ledger takes no more events,">
          so nothing can be approved: {workspace.readOnlyReason}.
        </Banner>
      )}
      {clock.problem && (
        <Banner tone="bad" icon={Clock} title="Nothing is approved or claimed:">
          {clock.problem}.{' '}
          {can('administer') ? (
            <CorrectClockButton />
          ) : (
            'Someone must set the clock right, or an admin must accept it.'
          )}
        </Banner>
      )}
      {clock.offset && !clock.problem && (
        <Banner tone="warn" icon={Clock} title={`Event times are ${clock.offset} ahead of the calendar,`}>
          since a clock once jumped. Expiry dates and deadlines are shown by the calendar.
        </Banner>
      )}
      {me.ownStanding === 'SUSPENDED' && (
        <Banner tone="warn" icon={Lock} title="You are suspended.">
          You can read, but change nothing until someone else resumes you.
        </Banner>
      )}
      <ExposedKeysBanner />
      <ExpiringKeysBanner />
      <RuleChangesBanner />
    </>
  );
}
