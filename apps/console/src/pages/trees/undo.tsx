import { Alert, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type VariablesOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { request } from '../../api/request';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { SelectField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { TimeField, timeProblem } from '../../forms/time-field';
import { Time } from '../../ui';
import { DecisionLinks } from './decision-links';
import { TreeDifference } from './difference';
import { AS_DRY_RUN, DryRun, Preview } from './dry-run';
import { REVERT, type Revert } from './revert';
import { Conflicts, conflictsInWords, patches } from './undo-outcome';
import { Waivers } from './waivers';

const LAST_PATCH = graphql(`
  query LastPatchOfAgent($agent: ID!) {
    treeNames
    proposals(where: { agent: $agent, status: APPROVED, resource: "tree:*", drill: false }, order: NEWEST_FIRST, first: 1) {
      nodes { tree time }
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
  const author = agent ? ` by ${agent}` : '';
  return dialog({
    id,
    title: `Undo ${patches(proposals.length)}${author} in ${tree}`,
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
    submit: ({ waive, reason }, send) =>
      dryRun.confirm({ tree, proposals, waive }, reason, (order) => send(REVERT, order)),
    onDone: ({ revertPatches }) => onUndone(revertPatches),
  });
}

/** Shown only for an agent that has changed a tree. */
export function UndoAgentButton({ agent, onUndone }: { agent: string; onUndone: OnUndone }): ReactNode {
  const { treeNames = [], proposals } = useApi(LAST_PATCH, { agent }).data ?? {};
  const last = proposals?.nodes[0];
  return (
    last && (
      <DialogButton dialog={() => agentDialog(agent, last, treeNames, onUndone)}>
        Undo its patches
      </DialogButton>
    )
  );
}

function agentDialog(
  agent: string,
  last: { tree: string | null; time: string },
  trees: string[],
  onUndone: OnUndone,
): Dialog {
  const dryRun = newDryRun();
  const initial = { tree: last.tree ?? '', since: '', until: '', waive: [] as string[] };
  function termsOf({ tree, since, until, waive }: typeof initial): Terms | string {
    if (!since || timeProblem(since) || timeProblem(until)) return 'It shows here once you say from when.';
    if (until && until <= since) return '“Until” must be later than “From”.';
    return { tree, agent, since, until: until || undefined, waive };
  }
  return dialog({
    id: `undo agent ${agent}`,
    title: `Undo what ${agent} wrote`,
    description: (
      <>
        {WHAT_STAYS} Its tool calls cannot be undone from here. Its last patch was to {last.tree}, on{' '}
        <Time value={last.time} />.
      </>
    ),
    quotesContent: true,
    needsApproval: true,
    confirm: 'Undo',
    size: 'xl',
    patienceMs: PATIENCE_MS,
    initial,
    fields: (form) => (
      <>
        <SelectField
          form={form}
          name="tree"
          label="Tree"
          options={trees.map((name) => ({ value: name, label: name }))}
        />
        <div className="fields wide">
          <TimeField form={form} name="since" label="From" dayMeans="start" data-autofocus />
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
      <Preview
        {...props}
        objection={({ reverted }) => reverted.length === 0 && 'It would change nothing, so it is not sent.'}
      >
        {(revert) => <Planned revert={revert} />}
      </Preview>
      <Waivers form={props.form} dryRun={props.dryRun} />
    </>
  );
}

function Planned({ revert }: { revert: Revert }): ReactNode {
  const { reverted, alreadyReverted, conflictCount, difference } = revert;
  return (
    <>
      <p>
        {reverted.length === 0 ? (
          'There is nothing to undo.'
        ) : (
          <>
            It undoes {patches(reverted.length)}: <DecisionLinks ids={reverted} />.
          </>
        )}
        {alreadyReverted.length > 0 && ` An earlier order has undone ${patches(alreadyReverted.length)}.`}
        {reverted.length + alreadyReverted.length + conflictCount === 0 &&
          ' Try another tree, or a longer time.'}
      </p>
      {conflictCount > 0 && (
        <Alert color="yellow" role="note" title={conflictsInWords(conflictCount)}>
          <Conflicts revert={revert} />
        </Alert>
      )}
      {reverted.length > 0 && <TreeDifference of={difference} />}
    </>
  );
}
