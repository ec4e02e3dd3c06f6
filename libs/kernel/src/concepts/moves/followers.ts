// The inputs that follow a `NodeMoved`. They keep what a new grant or policy would lose, so they may change nothing else.
import { Refusal, type ContentOf, type DataOf, type Payload } from '@docket/events';
import { formatPointer, jsonEqual, parsePointer } from '@docket/json';
import type { Grant } from '../../model/grant-book';
import type { Move } from '../../model/moves';
import type { WorkspaceState } from '../../model/state';
import type { MovedGrant } from './moved-grants';
import { movedPolicy, type MovedPolicy } from './moved-policy';

type Step = Payload<'NodeMoved' | 'GrantIssued' | 'GrantEnded' | 'PolicySet'>;

/** `reasonFor` gives the reason for which a grant was issued. */
export function stepsOfMove(
  { move, grants, policy }: { move: Move; grants: MovedGrant[]; policy: MovedPolicy },
  reason: string,
  reasonFor: (grant: Grant) => string,
): Step[] {
  const [tree, from, to] = [move.tree, formatPointer(move.from), formatPointer(move.to)];
  const content: ContentOf<'PolicySet'> = { reason };
  const steps: Step[] = [
    { type: 'NodeMoved', data: { tree }, content: { reason, patch: [{ op: 'move', from, path: to }] } },
  ];
  for (const { grant, resource } of grants) {
    const { id, to, effect, access, when, message, expiresAt, grantedBy: by, grantedAt: at } = grant;
    const terms = { to, effect, access, resource, when, message, expiresAt };
    steps.push(
      {
        type: 'GrantIssued',
        data: { ...terms, replaces: id, firstGranted: { by, at } },
        content: { reason: reasonFor(grant) },
      },
      { type: 'GrantEnded', data: { grant: id }, content },
    );
  }
  if (policy.rules.length > 0)
    steps.push({
      type: 'PolicySet',
      data: { document: policy.document, moved: { tree, from, to } },
      content,
    });
  return steps;
}

export function checkMovedPolicy(state: WorkspaceState, { document, moved }: DataOf<'PolicySet'>): void {
  if (!moved) return;
  const [from, to] = [parsePointer(moved.from), parsePointer(moved.to)];
  if (
    !from ||
    !to ||
    !jsonEqual(document, movedPolicy(state.policy?.document, { ...moved, from, to }).document)
  )
    throw new Refusal(
      'BAD_INPUT',
      'A policy that follows a move must differ only in the places that it names.',
    );
}
