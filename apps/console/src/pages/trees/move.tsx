import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { request } from '../../api/request';
import { nodeAddress } from '../../domain/trees';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { TextField } from '../../forms/fields';
import { clip, DataTable, Prose, words } from '../../ui';
import { TREE_CHANGE, TreeDifference } from './difference';
import { AS_DRY_RUN, DryRun, Preview } from './dry-run';
import { pointerProblem } from './node';

const MOVE = graphql(
  `
    mutation MoveNode($tree: ID!, $from: String!, $to: String!, $reason: String!, $dryRun: Boolean!, $expectedPlan: String) {
      moveNode(tree: $tree, from: $from, to: $to, reason: $reason, dryRun: $dryRun, expectedPlan: $expectedPlan) {
        to plan notes
        moved { kind name from to grant }
        difference { changeCount changes { ...ChangeOfTree } }
      }
    }
  `,
  [TREE_CHANGE],
);

type Move = ResultOf<typeof MOVE>['moveNode'];

interface Terms {
  tree: string;
  from: string;
  to: string;
}

export function MoveButton({ tree, from }: Omit<Terms, 'to'>): ReactNode {
  const navigate = useNavigate();
  return (
    <DialogButton size="xs" dialog={() => moveDialog(tree, from, (to) => navigate(nodeAddress(tree, to)))}>
      Move
    </DialogButton>
  );
}

function moveDialog(tree: string, from: string, onMoved: (to: string) => unknown): Dialog {
  const dryRun = new DryRun<Terms, Move>(
    async (terms, signal) => (await request(MOVE, { ...terms, ...AS_DRY_RUN }, { signal })).moveNode,
  );
  const termsOf = (to: string): Terms | string =>
    to === from || to === ''
      ? 'It shows here once you give the new path.'
      : (pointerProblem(to) ?? { tree, from, to });
  return dialog({
    id: `move ${tree} ${from}`,
    title: `Move ${tree}${clip(from, 80)}`,
    description:
      'Its history goes along, and so do the grants and rules that name it. If anyone’s access would change, it is refused.',
    quotesContent: true,
    needsApproval: true,
    confirm: 'Move',
    size: 'xl',
    initial: { to: from },
    fields: (form) => (
      <>
        <TextField
          form={form}
          name="to"
          label="New path"
          description="In the same tree. Its parent must exist, and nothing may be there yet."
          check={(to) => pointerProblem(to) ?? (to === from && 'That is where it is now.')}
          data-autofocus
        />
        <Preview form={form} dryRun={dryRun} terms={termsOf(form.values.to)}>
          {(move) => <Planned move={move} />}
        </Preview>
      </>
    ),
    submit: ({ to, reason }, send) => dryRun.confirm(termsOf(to), reason, (order) => send(MOVE, order)),
    onDone: ({ moveNode }) => onMoved(moveNode.to),
  });
}

function Planned({ move: { moved, notes, difference } }: { move: Move }): ReactNode {
  return (
    <>
      <DataTable
        label="What goes along"
        rows={moved}
        rowKey={(_, index) => index}
        empty={<p>No grant or rule needs to go along.</p>}
        columns={[
          {
            header: 'Goes along',
            cell: ({ kind, name, grant }) => (
              <>
                {words(kind)} {grant}
                <div className="muted small">{clip(name)}</div>
              </>
            ),
          },
          {
            header: 'From and to',
            width: '65%',
            cell: ({ from, to }) => (
              <>
                <code className="muted">{clip(from, 300)}</code>
                <br />
                <code>{clip(to, 300)}</code>
              </>
            ),
          },
        ]}
      />
      {notes.map((note, index) => (
        <p key={index}>
          <Prose text={note} />
        </p>
      ))}
      <TreeDifference of={difference} />
    </>
  );
}
