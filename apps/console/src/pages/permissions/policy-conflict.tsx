import { Alert, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Json } from '../../../../../libs/json/src/value';
import { useApi } from '../../api/hooks';
import { useNames } from '../../domain/who';
import { clip, Loaded, Prose, Time } from '../../ui';
import { PolicyChanges } from './policy-changes';
import { mergePolicies } from './policy-merge';
import { POLICY_CHANGES, type Draft, type Policy } from './policy-query';
import { readPolicyText, toText } from './policy-text';

interface ConflictProps {
  /** As it is now. */
  policy: NonNullable<Policy>;
  draft: Draft;
  onDraft: (draft: Draft) => void;
}

/** Says who has changed the policy since a draft began, and how, and offers to bring that into the draft. */
export function PolicyConflict({ policy, draft: { base, text }, onDraft }: ConflictProps): ReactNode {
  const { document, savedBy, savedByName, savedAt, reason } = policy;
  const nameOf = useNames();
  const theirs = useApi(POLICY_CHANGES, { document, at: { position: base?.version ?? 0 } }, { live: false });
  const mine = readPolicyText(text).document as Json | undefined;
  const merged =
    mine === undefined ? undefined : mergePolicies((base?.document ?? {}) as Json, mine, document as Json);
  return (
    <Alert color="yellow" title="The policy has changed since you began">
      <div className="stack tight">
        <p>
          {nameOf(savedBy, savedByName)} last saved it, on <Time value={savedAt} />
          {reason ? (
            <>
              : <Prose text={reason} limit={300} />
            </>
          ) : (
            '.'
          )}
        </p>
        <Loaded query={theirs} rows={1}>
          {({ policyChanges }) => <PolicyChanges label="Changes since you began" changes={policyChanges} />}
        </Loaded>
        <p>Your draft is kept. It cannot be saved until it includes these changes.</p>
        {merged?.clashes.map((place) => (
          <p key={place} className="prose">
            You both changed <code>{clip(place, 200)}</code>. Your value will replace theirs there.
          </p>
        ))}
        <div>
          <Button
            variant="default"
            size="xs"
            disabled={!merged || !theirs.data}
            onClick={() => onDraft({ base: policy, text: toText(merged?.document) })}
          >
            Bring them into my draft
          </Button>
        </div>
      </div>
    </Alert>
  );
}
