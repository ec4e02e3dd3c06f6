import { Button, Modal } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { download } from '../../api/download';
import { graphql } from '../../api/graphql';
import { useTask } from '../../api/hooks';
import { awaitJob, type Job } from '../../api/jobs';
import { dialog, DialogButton } from '../../forms/dialog';
import { NumberField, TextField } from '../../forms/fields';
import { Failure, plural, Snippet } from '../../ui';
import { PeriodFields, periodProblems } from './period-fields';

const START = graphql(`
  mutation StartAuditPackage($input: AuditPackageInput!) { startAuditPackage(input: $input) { id } }
`);

interface Made {
  report: string;
  verifierKey: string;
  rows: { decisions: number; sample: number };
  notes: string[];
}

export function AuditPackageButton(): ReactNode {
  const [job, setJob] = useState<Job>();
  const describe = (): ReturnType<typeof dialog> =>
    dialog({
      id: 'make an audit package',
      title: 'Make an audit package',
      description:
        'One archive for an auditor: a report, which is issued under your name; tables of access, changes, stops, incidents and exports; every decision, with a sample; and the evidence.',
      confirm: 'Make package',
      reason: false,
      initial: { since: '', until: '', seed: '', sampleSize: '25' },
      fields: (form) => (
        <>
          <PeriodFields form={form} />
          <TextField
            form={form}
            name="seed"
            label="Seed"
            description="Any text that the auditor chooses. With it, they can draw the same sample themselves."
            maxLength={100}
            optional
          />
          <NumberField
            form={form}
            name="sampleSize"
            label="Decisions in the sample"
            whole
            min={1}
            max={10_000}
          />
        </>
      ),
      validate: periodProblems,
      async submit({ since, until, seed, sampleSize }, send, onProgress) {
        const period = { since: since || undefined, until: until || undefined };
        const input = { ...period, seed: seed.trim() || undefined, sampleSize: Number(sampleSize) };
        const { startAuditPackage } = await send(START, { input });
        return awaitJob(startAuditPackage.id, ({ done, total }) => onProgress(total ? done / total : 0));
      },
      onDone: setJob,
    });
  return (
    <>
      <DialogButton dialog={describe}>Audit package</DialogButton>
      <Modal
        opened={job !== undefined}
        size="lg"
        title="The audit package is ready"
        onClose={() => setJob(undefined)}
      >
        {job?.file && <Ready made={job.result as Made} file={job.file} />}
      </Modal>
    </>
  );
}

function Ready({ made, file }: { made: Made; file: NonNullable<Job['file']> }): ReactNode {
  const { report, verifierKey, rows, notes } = made;
  const saving = useTask(download);
  return (
    <div className="stack tight">
      <p>
        It holds report {report}, and a sample of {rows.sample.toLocaleString('en-US')} from{' '}
        {plural(rows.decisions, 'decision')}. {notes.join(' ')}
      </p>
      <p>
        It also holds the whole ledger, with all that people and agents wrote. An erasure cannot reach a file
        that you have saved. The download is recorded under your name.
      </p>
      <Failure error={saving.error} />
      <div>
        <Button loading={saving.isPending} onClick={() => saving.mutate(file.path)}>
          Download the package
        </Button>
      </div>
      <p>
        The auditor opens <code>README.html</code> in it first. This checks it, with no server or account:
      </p>
      <Snippet label="the command" text={`docket verify ${file.name} --key '${verifierKey}'`} />
      <p className="muted small">
        Send them the key by another route than the file: a key that arrives with a file proves nothing about
        who made it.
      </p>
    </div>
  );
}
