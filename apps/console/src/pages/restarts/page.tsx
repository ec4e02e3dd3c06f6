import type { ReactNode } from 'react';
import { DialogButton } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { Page } from '../../ui';
import { GainCurve } from './gain-curve';
import { Scorecard } from './scorecard';
import { Studies } from './studies';
import { registerDialog } from './study-dialogs';
import './restarts.css';

export default function RestartsPage(): ReactNode {
  return (
    <Page
      title="Restarts"
      description="An alarm says that a run may fail, not that a fresh one would do better. Docket advises a restart only where a study shows that it helps."
      actions={
        useSession().can('operate') && (
          <DialogButton variant="filled" dialog={registerDialog}>
            Register a study
          </DialogButton>
        )
      }
    >
      <Studies />
      <Scorecard />
      <GainCurve />
    </Page>
  );
}
