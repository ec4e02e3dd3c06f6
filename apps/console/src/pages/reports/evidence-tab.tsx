import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { save } from '../../api/download';
import { graphql } from '../../api/graphql';
import { useApi, useTask } from '../../api/hooks';
import { HowToCheck, saveEvidence, VerifierLink, type EvidenceSubject } from '../../domain/evidence';
import { NumberField, SelectField, TextField } from '../../forms/fields';
import { CheckedForm, useFields } from '../../forms/form';
import { Card, Columns, Failure, Loaded, plural, Snippet } from '../../ui';
import { useIncidentChoices } from './incidents';

const CHECKPOINT = graphql(`
  query EvidenceCheckpoint { checkpoint { size note verifierKey } }
`);

const KINDS = [
  { value: 'whole', label: 'Everything recorded (the whole ledger)' },
  { value: 'proposal', label: 'One decision' },
  { value: 'positions', label: 'Chosen events' },
];
const RANGES = /^\s*\d+(\s*-\s*\d+)?\s*(,\s*\d+(\s*-\s*\d+)?\s*)*$/;

export function EvidenceTab(): ReactNode {
  return (
    <Columns>
      <EvidenceDownload />
      <Card
        title="Keep these apart from Docket"
        description="With them, anyone can check an evidence file without trusting this server."
      >
        <Loaded query={useApi(CHECKPOINT, {})}>
          {({ checkpoint: { size, note, verifierKey } }) => (
            <>
              <p>This public key shows that a file was signed by this workspace.</p>
              <Snippet label="the key" text={verifierKey} />
              <p>
                A checkpoint is a signed fingerprint of the {plural(size, 'event')} recorded so far. When a
                later file of the whole ledger is checked, give it as <code>--since</code> to show that none
                of them was rewritten.
              </p>
              <div>
                <Button variant="default" onClick={() => save(`checkpoint-${size}.txt`, new Blob([note]))}>
                  Download checkpoint
                </Button>
              </div>
              <p>
                For someone who does not have Docket, <VerifierLink />. It is one page that checks an evidence
                file in a browser, offline.
              </p>
            </>
          )}
        </Loaded>
      </Card>
    </Columns>
  );
}

function EvidenceDownload(): ReactNode {
  const saving = useTask(saveEvidence);
  const form = useFields({
    initial: { of: 'whole', proposal: '', positions: '' },
    onChange: () => saving.reset(),
  });
  const options = [...KINDS, ...useIncidentChoices()];
  const { of } = form.values;
  return (
    <Card
      title="Download an evidence file"
      description="Recorded events, with the signature that proves them unchanged."
    >
      <CheckedForm
        form={form}
        onSubmit={(values) => {
          if (!saving.isPending) saving.mutate(subjectOf(values));
        }}
      >
        <SelectField form={form} name="of" label="Of" options={options} />
        {of === 'proposal' && (
          <NumberField form={form} name="proposal" label="Decision number" whole min={0} />
        )}
        {of === 'positions' && (
          <TextField
            form={form}
            name="positions"
            label="Event numbers"
            description="As an incident's steps and a report's figures give them."
            placeholder="3, 10-20"
            check={(text) => !RANGES.test(text) && 'Write numbers and ranges, such as 3, 10-20.'}
          />
        )}
        <p className="muted">
          {of === 'whole'
            ? 'It proves that these events, and no others, are what this workspace signed.'
            : 'It proves that its events were recorded, but not that none is left out. It comes with any others that are needed to check it.'}{' '}
          The file quotes what people and agents wrote, and an erasure cannot reach it, so read it before you
          hand it over.
        </p>
        <Failure error={saving.error} />
        <div>
          <Button type="submit" loading={saving.isPending}>
            Download evidence
          </Button>
        </div>
      </CheckedForm>
      {saving.data && <HowToCheck file={saving.data} />}
    </Card>
  );
}

function subjectOf({
  of,
  proposal,
  positions,
}: Record<'of' | 'proposal' | 'positions', string>): EvidenceSubject {
  if (of === 'whole') return {};
  if (of === 'proposal') return { proposal: String(Number(proposal)) };
  return of === 'positions' ? { positions } : { incident: of };
}
