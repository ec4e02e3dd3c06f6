import type { ManifestChangeAction } from '@docket/contract';
import { WORKSPACE_SUBJECT, type InputType, type Payload } from '@docket/events';
import { periodInWords, type WorkspaceState } from '@docket/kernel';
import { patchTold, revertInWords, waiverInWords } from '../../core/sentences/tree-orders';
import { moveInWords } from '../../core/sentences/tree-orders';

type Line = [action: ManifestChangeAction, summary: string];

const TRANSITIONS = {
  SUSPEND: 'suspend',
  RESUME: 'resume',
  REVOKE: 'revoke',
  HALT: 'halt',
  LIFT_HALT: 'lift the halt of',
};

/** What an input does that no manifest gives, and that can only be requested. */
export function describeOrder({ type, data, content }: Payload<InputType>, before: WorkspaceState): Line {
  switch (type) {
    case 'TransitionOrdered': {
      const subject = data.subject === WORKSPACE_SUBJECT ? 'the workspace' : data.subject;
      return [data.action === 'REVOKE' ? 'END' : 'UPDATE', `${TRANSITIONS[data.action]} ${subject}`];
    }
    case 'KeyRotated': {
      const { keyExpiresAt = before.principals.get(data.principal)?.keyExpiresAt, overlapSeconds } = data;
      const expiry = keyExpiresAt ? `expires at ${keyExpiresAt}` : 'never expires';
      const old = overlapSeconds ? `works for up to ${periodInWords(overlapSeconds)} more` : 'stops at once';
      return [
        'UPDATE',
        `replace the key of ${data.principal}: the new one ${expiry}, and the old one ${old}`,
      ];
    }
    case 'KeyDisabled':
      return ['END', `disable the key of ${data.principal}`];
    case 'CardRemoved':
      return ['END', `remove the card of ${data.agent}, and all its limits`];
    case 'NodeMoved':
      return ['UPDATE', `move ${moveInWords(data.tree, content.patch)}`];
    case 'RetentionSet': {
      const [from, to] = [before.retention?.days, data.days].map((days) =>
        days ? `${days} days` : 'for ever',
      );
      return ['UPDATE', `keep content: ${from} -> ${to}`];
    }
    case 'LegalHoldReleased':
      return ['END', `release the legal hold of incident ${data.incident}`];
    case 'AccessReviewClosed':
      return ['END', `close access review ${data.accessReview}`];
    case 'WebhookRegistered':
      return [
        'ADD',
        `send ${data.types.join(', ')} to ${data.receiver}${content.path}, as the webhook ${data.name}`,
      ];
    case 'WebhookRemoved':
      return ['END', `remove the webhook ${data.name}`];
    case 'StudyRegistered':
      return ['ADD', `register the study ${data.name}${termsIn(data, 'name')}`];
    case 'StudyCancelled':
      return ['END', `cancel the study ${data.study}`];
    case 'RestartRequested':
      return ['UPDATE', `restart attempt ${data.attempt}${termsIn(data, 'attempt')}`];
    case 'TreeFrozen':
      return ['UPDATE', `freeze the tree ${data.tree}`];
    case 'TreeThawed':
      return ['UPDATE', `thaw the tree ${data.tree}, so that agents can patch it again`];
    case 'PatchesReverted':
      return ['UPDATE', `undo ${revertInWords(data, (id) => id)}`];
    case 'TreeRepaired':
      return [
        'UPDATE',
        `repair the tree ${data.tree}${waiverInWords(data.waived)}${patchTold(content.patch)}`,
      ];
    default:
      return ['UPDATE', `${type}${termsIn(data)}`];
  }
}

/** All else that an input says, so that a field which is added later is shown too. */
function termsIn(data: object, ...told: string[]): string {
  const terms = Object.entries(data)
    .filter(([field, value]) => value !== undefined && !told.includes(field))
    .map(([field, value]) => `${field} ${JSON.stringify(value)}`);
  return terms.length === 0 ? '' : ` (${terms.join('; ')})`;
}
