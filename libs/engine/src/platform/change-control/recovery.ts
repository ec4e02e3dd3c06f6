import { SERVER_ACTOR } from '@docket/events';
import { policyOf, withoutChangeControl } from '@docket/kernel';
import { SettingsError } from '../../core/config/settings';
import type { Workspaces } from '../../core/workspaces/workspaces';

const REASON = 'The server was started with --end-change-control.';

/** For when too few people are left to approve anything: keys are lost, or the identity provider has dropped them. */
export async function endChangeControl(workspaces: Workspaces, name: string): Promise<void> {
  const workspace = workspaces.ifOpen(name);
  if (!workspace) throw new SettingsError(`There is no workspace ${JSON.stringify(name)}.`);
  const hasEnded = await workspace.ledger.submit({
    run(batch) {
      if (!policyOf(batch.state).changeControl) return false;
      const document = withoutChangeControl(batch.state.policy?.document);
      batch.record(SERVER_ACTOR, { type: 'PolicySet', data: { document }, content: { reason: REASON } });
      return true;
    },
  });
  // Left in a start script, it would undo the next time that someone sets it.
  if (!hasEnded)
    throw new SettingsError(
      `The workspace ${name} has no change control. Start without --end-change-control.`,
    );
}
