import { Alert, Button } from '@mantine/core';
import { useDebouncedValue, useWindowEvent } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { mutate } from '../../api/hooks';
import { ApiError, request } from '../../api/request';
import { Card, changesBetween, Columns, Difference, Failure, Prose, ReasonDialog } from '../../ui';
import { CodeArea, selectLine } from './code-area';
import { FlipPreview } from './flips';
import { readPolicyText, type PolicyText, type Problem } from './policy-text';
import { SET_POLICY } from './set-policy';

const CHECK = graphql(`
  mutation CheckPolicy($manifest: JSON!) { apply(manifest: $manifest, reason: "Check", dryRun: true, prune: true) { notes } }
`);

export type Policy = { version: number; document: unknown } | null;

export interface Draft {
  text: string;
  /** The policy that it began from. */
  base: Policy;
}

interface EditorProps {
  /** As it is now. */
  policy: Policy;
  draft: Draft;
  onDraft: (draft: Draft | null) => void;
}

export function PolicyEditor({ policy, draft, onDraft }: EditorProps): ReactNode {
  const input = useRef<HTMLTextAreaElement>(null);
  const [text] = useDebouncedValue(draft.text, 400);
  const read = useMemo(() => readPolicyText(text), [text]);
  const check = useQuery({ queryKey: ['policy check', text], queryFn: () => problemsOf(read), gcTime: 0 });
  const problems = text === draft.text ? check.data : undefined;
  const { base } = draft;
  const changes = useMemo(() => changesBetween(base?.document ?? {}, read.document ?? {}), [base, read]);
  const isOutdated = policy?.version !== base?.version;
  const [isSaving, setSaving] = useState(false);
  useWindowEvent('beforeunload', (event) => changes.length > 0 && event.preventDefault());

  return (
    <Columns layout="wide-narrow">
      <Card
        title="Edit the policy"
        description="YAML or JSON. Comments are not kept."
        actions={
          <>
            <Button variant="default" onClick={() => onDraft(null)}>
              Discard
            </Button>
            <Button
              disabled={problems?.length !== 0 || changes.length === 0 || isOutdated}
              onClick={() => setSaving(true)}
            >
              Preview and save
            </Button>
          </>
        }
        flush
      >
        <CodeArea
          label="Policy"
          text={draft.text}
          problems={problems}
          input={input}
          onChange={(next) => onDraft({ base, text: next })}
        />
      </Card>
      <Card title={problems?.length ? 'Problems' : 'Your changes'}>
        {isOutdated && (
          <Alert color="yellow" title="Someone has changed the policy since you began">
            <p>Saving your text would undo their change, unless you make it too.</p>
            <Button variant="default" size="xs" mt="xs" onClick={() => onDraft({ ...draft, base: policy })}>
              Compare with version {policy?.version}
            </Button>
          </Alert>
        )}
        <Failure
          title="The policy could not be checked"
          error={check.error}
          onRetry={() => void check.refetch()}
        />
        <div aria-live="polite" className="stack">
          {problems?.slice(0, 10).map(({ line, message }, index) => (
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
          {!problems && !check.error && <p className="muted">Checking…</p>}
        </div>
        {problems?.length === 0 && (
          <Difference changes={changes.map((change) => ({ ...change, path: spelledOut(change.path) }))} />
        )}
      </Card>
      {isSaving && (
        <ReasonDialog
          title="Save the policy"
          description="It holds from the next proposal on. Past decisions stay as they are."
          confirm="Save policy"
          size="xl"
          onConfirm={async (reason) => {
            await mutate(SET_POLICY, {
              document: read.document,
              reason,
              expectedVersion: base?.version ?? 0,
            });
            onDraft(null);
          }}
          onClose={() => setSaving(false)}
        >
          <FlipPreview whatIf={{ policy: read.document }} policy={base} />
        </ReasonDialog>
      )}
    </Columns>
  );
}

/** The server is the judge, through a dry run. */
async function problemsOf({ document, problems, locate }: PolicyText): Promise<Problem[]> {
  if (problems.length > 0) return problems;
  try {
    await request(CHECK, { manifest: { policy: document } });
    return [];
  } catch (error) {
    if (error instanceof ApiError && ['BAD_INPUT', 'TOO_LARGE'].includes(error.code)) return locate(error);
    throw error;
  }
}

/** A policy's keys are often paths themselves, which a JSON Pointer would garble. */
function spelledOut(pointer: string): string {
  return pointer.slice(1).replaceAll('/', ' › ').replaceAll('~1', '/').replaceAll('~0', '~');
}
