import { graphql } from '../../api/graphql';
import { dialog, type Dialog } from '../../forms/dialog';
import { Facts } from '../../ui';
import { FlipPreview } from './flips';
import { accessInWords, GrantScope, type Grant } from './grant-terms';

const END_GRANT = graphql(`
  mutation EndGrant($id: ID!, $reason: String!, $expectedVersion: Position) {
    endGrant(id: $id, reason: $reason, expectedVersion: $expectedVersion) { id }
  }
`);

export function endGrantDialog(grant: Grant, holder: string): Dialog {
  const { id, effect, access } = grant;
  return dialog({
    id: `end grant ${id}`,
    title: `End grant ${id}`,
    description: effect === 'DENY' && 'This grant forbids something, so ending it may allow more.',
    needsApproval: effect === 'DENY',
    confirm: 'End grant',
    size: 'xl',
    danger: true,
    fields: () => (
      <>
        <Facts
          items={{
            To: holder,
            [effect === 'DENY' ? 'Denies' : 'Allows']: accessInWords(access),
            On: <GrantScope grant={grant} />,
          }}
        />
        <FlipPreview whatIf={{ endGrants: [id] }} />
      </>
    ),
    submit: ({ reason }, send) => send(END_GRANT, { id, reason, expectedVersion: grant.version }),
  });
}
