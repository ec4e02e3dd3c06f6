import { OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql';
import { dialog, DialogButton, type Dialog } from '../forms/dialog';
import { useSession } from '../session/session';
import { HaltCause } from './halt-cause';

const HALT = graphql(`mutation Halt($reason: String!) { halt(reason: $reason) { position } }`);
const LIFT = graphql(
  `mutation LiftHalt($reason: String!, $version: Position!) { liftHalt(reason: $reason, expectedVersion: $version) { position } }`,
);

export function HaltButton(): ReactNode {
  const { workspace, can } = useSession();
  if (!can('operate')) return null;
  return workspace.standing === 'HALTED' ? (
    <DialogButton dialog={() => liftDialog(workspace.version)}>Lift halt</DialogButton>
  ) : (
    <DialogButton
      variant="filled"
      color="red"
      leftSection={<OctagonX size={15} aria-hidden />}
      dialog={() => haltDialog(workspace.name)}
    >
      Halt
    </DialogButton>
  );
}

function haltDialog(workspace: string): Dialog {
  return dialog({
    id: 'halt',
    title: `Halt every agent in ${workspace}?`,
    description:
      'Every proposal and claim is denied until someone lifts the halt, and so is all that now waits for monitors or review. A tool call that is already running is not stopped.',
    confirm: 'Halt all agents',
    danger: true,
    adviceInDoubt:
      'If the server stays silent, stop the agents where they run: an agent that gets no answer from Docket has no approval.',
    submit: ({ reason }, send) => send(HALT, { reason }),
  });
}

function liftDialog(version: number): Dialog {
  return dialog({
    id: 'lift halt',
    title: 'Lift the halt?',
    description: (
      <div className="stack">
        <p>
          <HaltCause version={version} />
        </p>
        <p>Agents can act again at once. Those that are suspended stay suspended.</p>
      </div>
    ),
    needsApproval: 'unless own stop',
    confirm: 'Lift halt',
    danger: true,
    submit: ({ reason }, send) => send(LIFT, { reason, version }),
  });
}
