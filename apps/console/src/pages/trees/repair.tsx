import type { ReactNode } from 'react';
import { nodeAt } from '../../../../../libs/json/src/draft';
import { parsePointer } from '../../../../../libs/json/src/pointer';
import { jsonEqual, type Json } from '../../../../../libs/json/src/value';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { request } from '../../api/request';
import { fieldOf, textIn } from '../../domain/event-fields';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { RadioField } from '../../forms/fields';
import { jsonProblem } from '../../forms/json';
import { JsonField, readJson } from '../../forms/json-field';
import { useStore } from '../../store';
import { clip } from '../../ui';
import { TREE_CHANGE, TreeDifference } from './difference';
import { AS_DRY_RUN, DryRun, Preview } from './dry-run';
import { patchOfEdit } from './edit-patch';
import { NODE, type NodeValue } from './node';
import { Waivers } from './waivers';

const REPAIR = graphql(
  `
    mutation RepairTree($tree: ID!, $patch: JSON!, $waive: [String!], $reason: String!, $dryRun: Boolean!, $expectedPlan: String) {
      repairTree(tree: $tree, patch: $patch, waive: $waive, reason: $reason, dryRun: $dryRun, expectedPlan: $expectedPlan) {
        plan
        difference { changeCount changes { ...ChangeOfTree } }
      }
    }
  `,
  [TREE_CHANGE],
);

interface Target {
  tree: string;
  path: string;
  node: NodeValue;
}

interface Values {
  way: 'edit' | 'remove' | 'patch';
  value: string;
  patch: string;
  waive: string[];
}

interface Terms {
  tree: string;
  patch: unknown;
  waive: string[];
}

type RepairRun = DryRun<Terms, ResultOf<typeof REPAIR>['repairTree']>;

export function RepairButton(target: Target): ReactNode {
  return (
    <DialogButton size="xs" dialog={() => repairDialog(target)}>
      Repair
    </DialogButton>
  );
}

function repairDialog(target: Target): Dialog {
  const { tree, path, node } = target;
  const dryRun: RepairRun = new DryRun(
    async (terms, signal) => (await request(REPAIR, { ...terms, ...AS_DRY_RUN }, { signal })).repairTree,
  );
  const ways = {
    ...(!node.tooLarge && { edit: node.exists ? 'Edit the value' : 'Give it a value' }),
    ...(node.exists && path !== '' && { remove: 'Remove it' }),
    patch: 'Give a JSON Patch',
  };
  const initial: Values = {
    way: node.tooLarge ? 'patch' : 'edit',
    value: valueOf(node) === undefined ? '' : JSON.stringify(node.value, null, 2),
    patch: '',
    waive: [],
  };
  return dialog({
    id: `repair ${tree} ${path}`,
    title: `Repair ${tree}${clip(path, 80)}`,
    description: 'It needs no grant. Schemas hold, and so do invariants unless you waive them.',
    quotesContent: true,
    needsApproval: true,
    confirm: 'Repair',
    size: 'xl',
    initial,
    useObstacle: () => useOverwritten(target, dryRun),
    fields: (form) => (
      <>
        <RadioField form={form} name="way" label="How" options={ways} />
        {form.values.way === 'edit' && (
          <JsonField
            form={form}
            name="value"
            label="The value, as JSON"
            description="Only what you edit is written. What others write beside it meanwhile stays."
            rows={Math.min(14, Math.max(3, initial.value.split('\n').length + 1))}
            data-autofocus
          />
        )}
        {form.values.way === 'patch' && (
          <JsonField
            form={form}
            name="patch"
            label="The patch"
            description="Its paths start at the root of the tree."
            example={[{ op: 'add', path: `${path}/status`, value: 'open' }]}
          />
        )}
        <Preview
          form={form}
          dryRun={dryRun}
          terms={termsOf(target, form.values)}
          objection={({ difference }) =>
            difference.changeCount === 0 && 'It would change nothing, so it is not sent.'
          }
        >
          {({ difference }) => <TreeDifference of={difference} />}
        </Preview>
        <Waivers form={form} dryRun={dryRun} />
      </>
    ),
    submit: (values, send) =>
      dryRun.confirm(termsOf(target, values), values.reason, (order) => send(REPAIR, order)),
  });
}

function valueOf({ exists, tooLarge, value }: NodeValue): Json | undefined {
  return exists && !tooLarge ? (value as Json) : undefined;
}

function termsOf({ tree, path, node }: Target, values: Values): Terms | string {
  const { way, waive } = values;
  const before = valueOf(node);
  if (way === 'remove')
    return {
      tree,
      waive,
      patch: node.tooLarge ? [{ op: 'remove', path }] : patchOfEdit(path, before, undefined),
    };
  const text = way === 'edit' ? values.value : values.patch;
  if (text.trim() === '') return 'It shows here as you type.';
  const problem = jsonProblem(text);
  if (problem) return problem;
  if (way === 'patch') return { tree, waive, patch: readJson(text) };
  const patch = patchOfEdit(path, before, readJson(text) as Json);
  return patch.length === 0 ? 'Nothing yet. It shows here as you edit the value.' : { tree, waive, patch };
}

/** Says so if a test of the patch held when the dialog opened, and no longer does. */
function useOverwritten({ tree, path, node }: Target, dryRun: RepairRun): ReactNode {
  const now = useApi(NODE, { tree, path }).data?.treeNode;
  const patch = useStore(dryRun.latest)?.terms.patch;
  if (!now || now.tooLarge || !Array.isArray(patch)) return undefined;
  const failed = (patch as unknown[]).find((operation) => {
    const tested = textIn(operation, 'op') === 'test' ? textIn(operation, 'path') : undefined;
    const within = tested?.startsWith(path) ? parsePointer(tested.slice(path.length)) : undefined;
    const holds = (state: NodeValue): boolean =>
      within !== undefined && jsonEqual(nodeAt(valueOf(state), within), fieldOf(operation, 'value') as Json);
    return holds(node) && !holds(now);
  });
  return (
    failed !== undefined && (
      <p>
        Someone has changed <code>{clip(textIn(failed, 'path') || 'the tree', 200)}</code>, which you are
        about to overwrite.
      </p>
    )
  );
}
