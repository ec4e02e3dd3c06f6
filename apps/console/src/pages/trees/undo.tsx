import { Alert, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type VariablesOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { request } from '../../api/request';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { SelectField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { TimeField, timeProblem } from '../../forms/time-field';
import { plural, Prose } from '../../ui';
import { DecisionLinks } from './decision-links';
import { TreeDifference } from './difference';
import { AS_DRY_RUN, DryRun, Preview } from './dry-run';
import { REVERT, type Revert } from './revert';
import { Conflicts, patches } from './undo-outcome';
import { Waivers } from './waivers';

const LAST_PATCH = graphql(`
  query LastPatchOfAgent($agent: ID!) {
    treeNames
    proposals(where: { agent: $agent, status: APPROVED, resource: "tree:*", drill: false }, order: NEWEST_FIRST, first: 1) {
      nodes { tree }
    }
  }
`);

/** It may read much of a tree's history. */
const PATIENCE_MS = 120_000;
const WHAT_STAYS = 'What others wrote stays, and so does the record of what is undone.';

type Terms = Omit<VariablesOf<typeof REVERT>, 'reason' | 'dryRun' | 'expectedPlan'>;
type OnUndone = (revert: Revert) => void;

interface Chosen {
  /** Of the dialog. It stays the same if the list grows while that is open. */
  id: string;
  tree: string;
  proposals: string[];
  /** If they are all one agent's. */
  agent?: string;
  onUndone: OnUndone;
}

export function UndoButton({
  id,
  tree,
  proposals,
  agent,
  onUndone,
  ...button
}: Chosen & ButtonProps & { 'aria-label'?: string }): ReactNode {
  return <DialogButton {...button} dialog={() => chosenDialog({ id, tree, proposals, agent, onUndone })} />;
}

function chosenDialog({ id, tree, proposals, agent, onUndone }: Chosen): Dialog {
  const dryRun = newDryRun();
  return dialog({
    id,
    title: `Undo ${patches(proposals.length)}${agent ? ` by ${agent}` : ''} in ${tree}`,
    description: WHAT_STAYS,
    quotesContent: true,
    needsApproval: true,
    confirm: 'Undo',
    size: 'xl',
    patienceMs: PATIENCE_MS,
    initial: { waive: [] as string[] },
    fields: (form) => (
      <RevertPreview form={form} dryRun={dryRun} terms={{ tree, proposals, waive: form.values.waive }} />
    ),
    submit: ({ waive, reason }, send) => dryRun.confirm({ tree, proposals, waive }, reason, (order) => send(REVERT, order)),
    onDone: ({ revertPatches }) => onUndone(revertPatches),
  });
}

/** Shown only for an agent that has changed a tree. */
export function UndoAgentButton({ agent, onUndone }: { agent: string; onUndone: OnUndone }): ReactNode {
  const { treeNames = [], proposals } = useApi(LAST_PATCH, { agent }).data ?? {};
  const tree = proposals?.nodes[0]?.tree;
  return (
    tree && (
      <DialogButton dialog={() => agentDialog(agent, tree, treeNames, onUndone)}>Undo its patches</DialogButton>
    )
  );
}

function agentDialog(agent: string, lastTree: string, trees: string[], onUndone: OnUndone): Dialog {
  const dryRun = newDryRun();
  const initial = { tree: lastTree, since: '', until: '', waive: [] as string[] };
  const termsOf = ({ tree, since, until, waive }: typeof initial): Terms | string =>
    (timeProblem(since) ?? timeProblem(until))
      ? 'It shows here once the times can be read.'
      : { tree, agent, since: since || undefined, until: until || undefined, waive };
  return dialog({
    id: `undo agent ${agent}`,
    title: `Undo what ${agent} wrote`,
    description: `${WHAT_STAYS} Its tool calls cannot be undone from here.`,
    quotesContent: true,
    needsApproval: true,
    confirm: 'Undo',
    size: 'xl',
    patienceMs: PATIENCE_MS,
    initial,
    fields: (form) => (
      <>
        <SelectField form={form} name="tree" label="Tree" options={trees.map((name) => ({ value: name, label: name }))} />
        <div className="fields wide">
          <TimeField form={form} name="since" label="From" optional dayMeans="start" />
          <TimeField form={form} name="until" label="Until" optional dayMeans="end" />
        </div>
        <RevertPreview form={form} dryRun={dryRun} terms={termsOf(form.values)} />
      </>
    ),
    submit: (values, send) => dryRun.confirm(termsOf(values), values.reason, (order) => send(REVERT, order)),
    onDone: ({ revertPatches }) => onUndone(revertPatches),
  });
}

function newDryRun(): DryRun<Terms, Revert> {
  return new DryRun(
    async (terms, signal) => (await request(REVERT, { ...terms, ...AS_DRY_RUN }, { signal })).revertPatches,
  );
}

function RevertPreview<V extends { waive: string[] }>(props: {
  form: Form<V>;
  dryRun: DryRun<Terms, Revert>;
  terms: Terms | string;
}): ReactNode {
  return (
    <>
      <Preview {...props} objection={({ reverted }) => reverted.length === 0 && 'There is nothing to undo.'}>
        {(revert) => <Planned revert={revert} />}
      </Preview>
      <Waivers form={props.form} dryRun={props.dryRun} />
    </>
  );
}

function Planned({ revert }: { revert: Revert }): ReactNode {
  const { reverted, alreadyReverted, conflictCount, notes, difference } = revert;
  return (
    <>
      <p>
        {reverted.length === 0 ? (
          'It undoes nothing.'
        ) : (
          <>
            It undoes {patches(reverted.length)}: <DecisionLinks ids={reverted} />.
          </>
        )}{' '}
        {alreadyReverted.length > 0 && `It passes over ${patches(alreadyReverted.length)} that an earlier order undid.`}
      </p>
      {notes.map((note, index) => (
        <p key={index}>
          <Prose text={note} />
        </p>
      ))}
      {conflictCount > 0 && (
        <Alert
          color="yellow"
          role="note"
          title={`${plural(conflictCount, 'place stays as it is', 'places stay as they are')}, because someone else has written there since`}
        >
          <Conflicts revert={revert} />
        </Alert>
      )}
      {reverted.length > 0 && <TreeDifference of={difference} />}
    </>
  );
}
