import { Alert } from '@mantine/core';
import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { Loaded, plural, Prose, Time } from '../../ui';
import { DecisionLinks } from './decision-links';
import { AS_DRY_RUN } from './dry-run';

export const FREEZE = graphql(
  `fragment Freeze on TreeFreeze { frozenAt frozenBy frozenByName reason thawPlan }`,
);
const FREEZE_TREE = graphql(`
  mutation FreezeTree($tree: ID!, $reason: String!, $dryRun: Boolean!) {
    freezeTree(tree: $tree, reason: $reason, dryRun: $dryRun) { denied }
  }
`);
const THAW_TREE = graphql(`
  mutation ThawTree($tree: ID!, $reason: String!, $expectedPlan: String!) {
    thawTree(tree: $tree, reason: $reason, expectedPlan: $expectedPlan) { position }
  }
`);

export type Freeze = ResultOf<typeof FREEZE>;

export function FrozenBy({ freeze }: { freeze: Freeze }): ReactNode {
  const { frozenBy, frozenByName, frozenAt, reason } = freeze;
  return (
    <>
      <Who id={frozenBy} name={frozenByName} /> froze it on <Time value={frozenAt} />
      {reason ? (
        <>
          : “<Prose text={reason} />”
        </>
      ) : (
        '.'
      )}
    </>
  );
}

export function FrozenNotice({ freeze }: { freeze: Freeze }): ReactNode {
  return (
    <Alert color="yellow" role="note" icon={<Snowflake size={18} aria-hidden />} title="This tree is frozen">
      <p>
        <FrozenBy freeze={freeze} />
      </p>
      <p>Every patch is denied until it is thawed. An operator can still undo, repair and move in it.</p>
    </Alert>
  );
}

export function FreezeButton({ tree, freeze }: { tree: string; freeze: Freeze | undefined }): ReactNode {
  return (
    <DialogButton dialog={() => (freeze ? thawDialog(tree, freeze) : freezeDialog(tree))}>
      {freeze ? 'Thaw' : 'Freeze'}
    </DialogButton>
  );
}

/** A stop must not wait for its dry run, nor be refused because one more patch has come. */
function freezeDialog(tree: string): Dialog {
  return dialog({
    id: `freeze ${tree}`,
    title: `Freeze ${tree}?`,
    description: (
      <>
        <p>Every patch to it is denied until it is thawed. Agents can still read it, and no value changes.</p>
        <WaitingPatches tree={tree} />
      </>
    ),
    confirm: 'Freeze',
    danger: true,
    submit: ({ reason }, send) => send(FREEZE_TREE, { tree, reason, dryRun: false }),
  });
}

function WaitingPatches({ tree }: { tree: string }): ReactNode {
  return (
    <Loaded query={useApi(FREEZE_TREE, { tree, ...AS_DRY_RUN }, { live: false })} rows={1}>
      {({ freezeTree: { denied } }) =>
        denied.length === 0 ? (
          <p>No patch to it is waiting for a decision.</p>
        ) : (
          <p>
            It also denies {plural(denied.length, 'patch that is', 'patches that are')} waiting:{' '}
            <DecisionLinks ids={denied} />
          </p>
        )
      }
    </Loaded>
  );
}

function thawDialog(tree: string, freeze: Freeze): Dialog {
  return dialog({
    id: `thaw ${tree}`,
    title: `Thaw ${tree}?`,
    description: (
      <>
        <p>
          <FrozenBy freeze={freeze} />
        </p>
        <p>Agents can write to it again at once, under the grants in force. No value changes.</p>
      </>
    ),
    quotesContent: true,
    needsApproval: true,
    confirm: 'Thaw',
    submit: ({ reason }, send) => send(THAW_TREE, { tree, reason, expectedPlan: freeze.thawPlan }),
  });
}
