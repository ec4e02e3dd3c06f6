import { Button, NativeSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { useChangeControl } from '../../session/change-control';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { ApiError, request } from '../../api/request';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { Card, changesBetween, Columns, Failure, Prose } from '../../ui';
import { CodeArea, selectLine } from './code-area';
import { SECTIONS_OF, type RuleKind } from './examples';
import { FlipPreview } from './flips';
import type { Moment } from './moment';
import { PolicyChanges } from './policy-changes';
import { PolicyConflict } from './policy-conflict';
import { POLICY_CHANGES, type Draft, type Policy } from './policy-query';
import { readPolicyText, withExample, type PolicyText, type Problem } from './policy-text';
import { SET_POLICY } from './set-policy';

const CHECK = graphql(`
  mutation CheckPolicy($manifest: JSON!) { apply(manifest: $manifest, reason: "Check", dryRun: true, prune: true) { notes } }
`);
const TREES = graphql(`query TreesForExamples { treeNames }`);

interface EditorProps {
  /** As it is now. */
  policy: Policy;
  draft: Draft;
  onDraft: (draft: Draft | undefined) => void;
}

interface Checked {
  problems: Problem[];
  changes: ResultOf<typeof POLICY_CHANGES>['policyChanges'];
  /** Of rules that would do nothing. */
  notes: string[];
}

export function PolicyEditor({ policy, draft, onDraft }: EditorProps): ReactNode {
  const { base } = draft;
  const isControlled = useChangeControl().data?.changeControl.enabled;
  const input = useRef<HTMLTextAreaElement>(null);
  const [text] = useDebouncedValue(draft.text, 400);
  const read = useMemo(() => readPolicyText(text), [text]);
  const isOutdated = policy?.version !== base?.version;
  const at = isOutdated ? { position: base?.version ?? 0 } : undefined;
  const check = useQuery({
    queryKey: ['policy check', text, base?.version, at],
    queryFn: () => checkDraft(read, at),
    gcTime: 0,
  });
  const checked = text === draft.text ? check.data : undefined;
  const isChanged = useMemo(
    () => changesBetween(base?.document ?? {}, read.document).length > 0,
    [base, read],
  );
  const canSave = checked?.problems.length === 0 && isChanged && !isOutdated;

  const saveDialog = (): Dialog =>
    dialog({
      id: 'save policy',
      title: 'Save the policy',
      description:
        'It holds from the next proposal on, and past decisions stay as they are. If someone else saves first, this is refused and your draft is kept.',
      needsApproval: true,
      confirm: 'Save policy',
      size: 'xl',
      danger: checked?.changes.some(({ action }) => action === 'REMOVED'),
      fields: () => <FlipPreview whatIf={{ policy: read.document }} changes={checked?.changes} />,
      submit: ({ reason }, send) =>
        send(SET_POLICY, { document: read.document, reason, expectedVersion: base?.version ?? 0 }),
      onDone: () => onDraft(undefined),
      onRequested: () => onDraft(undefined),
    });

  function addExample(kind: RuleKind, tree: string): void {
    const added = withExample(draft.text, kind, tree);
    onDraft({ base, text: added.text });
    requestAnimationFrame(() => input.current && selectLine(input.current, added.line));
  }

  return (
    <Columns layout="wide-narrow">
      <Card
        title="Edit the policy"
        description={`YAML or JSON. Comments are not kept.${isControlled ? ' Change control is on, so saving needs approval.' : ''}`}
        actions={
          <>
            <DiscardButton
              isChanged={isChanged || text !== draft.text}
              onDiscard={() => onDraft(undefined)}
            />
            <DialogButton
              variant="filled"
              disabled={!canSave}
              dialog={() => (canSave ? saveDialog() : undefined)}
            >
              Preview and save
            </DialogButton>
          </>
        }
        flush
      >
        <CodeArea
          label="Policy"
          text={draft.text}
          problems={checked?.problems}
          input={input}
          onChange={(next) => onDraft({ base, text: next })}
        />
      </Card>
      <div className="stack">
        {isOutdated && policy && <PolicyConflict policy={policy} draft={draft} onDraft={onDraft} />}
        <Card title={checked?.problems.length ? 'Problems' : 'Your changes'}>
          <Failure
            title="The policy could not be checked"
            error={check.error}
            onRetry={() => void check.refetch()}
          />
          <div aria-live="polite" className="stack">
            {checked?.problems.slice(0, 10).map(({ line, message }, index) => (
              <p key={index} className="policy-problem">
                {line && (
                  <button
                    type="button"
                    className="link-button"
                    onClick={() => input.current && selectLine(input.current, line)}
                  >
                    Line {line}
                  </button>
                )}{' '}
                <Prose text={message} />
              </p>
            ))}
            {!checked && !check.error && <p className="muted">Checking…</p>}
          </div>
          {checked?.problems.length === 0 &&
            (checked.changes.length > 0 ? (
              <PolicyChanges label="Your changes" changes={checked.changes} />
            ) : (
              <p className="muted">No rule changes.</p>
            ))}
          {checked?.notes.map((note) => (
            <p key={note} className="flips-caveat small">
              <Prose text={note} />
            </p>
          ))}
        </Card>
        <Examples isDisabled={text !== draft.text || read.problems.length > 0} onAdd={addExample} />
      </div>
    </Columns>
  );
}

function DiscardButton({ isChanged, onDiscard }: { isChanged: boolean; onDiscard: () => void }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <Button
      variant={isAsking ? 'light' : 'default'}
      color="red"
      onBlur={() => setAsking(false)}
      // The second click of a double-click is no answer.
      onClick={({ detail }) => (!isChanged || (isAsking && detail < 2) ? onDiscard() : setAsking(true))}
    >
      {isAsking ? 'Really discard the draft?' : 'Discard'}
    </Button>
  );
}

function Examples({
  isDisabled,
  onAdd,
}: {
  isDisabled: boolean;
  onAdd: (kind: RuleKind, tree: string) => void;
}): ReactNode {
  const trees = useApi(TREES, {}).data?.treeNames ?? [];
  const [chosen, setChosen] = useState<string>();
  const tree = chosen ?? trees[0] ?? '';
  const offer = (kind: RuleKind, label: string, purpose: string): ReactNode => (
    <div className="policy-example">
      <span className="muted small">{purpose}</span>
      <Button
        variant="default"
        size="xs"
        disabled={isDisabled || (!SECTIONS_OF[kind] && !tree)}
        onClick={() => onAdd(kind, tree)}
      >
        {label}
      </Button>
    </div>
  );
  return (
    <Card title="Start from an example" description="It is added to your draft, for you to adapt.">
      {offer('tier', 'Add a tier', 'Proposals that need a monitor or a reviewer')}
      {offer('confirmation', 'Add a confirmation', 'Calls that need a yes from the user')}
      {offer('budget', 'Add a budget', 'A limit on a total or a count, over time')}
      {offer('memory', 'Add a memory', 'What a session keeps for later rules to read')}
      {offer('schema', 'Add a schema', 'The shape of the values in a tree')}
      {offer('invariant', 'Add an invariant', 'What must hold of each change to a tree')}
      {trees.length > 1 && (
        <NativeSelect
          label="For the tree"
          size="xs"
          data={trees}
          value={tree}
          onChange={({ target }) => setChosen(target.value)}
        />
      )}
      {!tree && <p className="muted small">A schema or an invariant needs a tree, so create one first.</p>}
    </Card>
  );
}

/** The server is the judge, through a dry run. `at` is when the draft's own starting point was in force. */
async function checkDraft({ document, problems, locate }: PolicyText, at: Moment): Promise<Checked> {
  if (problems.length > 0) return { problems, changes: [], notes: [] };
  try {
    const { notes } = (await request(CHECK, { manifest: { policy: document } })).apply;
    const { policyChanges } = await request(POLICY_CHANGES, { document, at });
    // The others are about the manifest that stands in for the draft.
    return { problems, changes: policyChanges, notes: notes.filter((note) => !note.includes('manifest')) };
  } catch (error) {
    if (!(error instanceof ApiError && ['BAD_INPUT', 'TOO_LARGE'].includes(error.code))) throw error;
    return { problems: locate(error), changes: [], notes: [] };
  }
}
