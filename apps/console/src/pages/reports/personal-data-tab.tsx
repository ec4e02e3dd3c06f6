import { Button, Progress } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useTask } from '../../api/hooks';
import { dialog, useDialog } from '../../forms/dialog';
import { CheckedForm, useFields } from '../../forms/form';
import { Card, Failure } from '../../ui';
import { linesIn, NOBODY, NOT_NAMED, PersonFields, type TypedPerson } from './person-fields';
import { awaitGathering, cancel, START_GATHERING } from './personal-data';
import { Gathered } from './personal-data-result';

const EFFECTS = {
  onBehalfOf: 'It finds their conversations, and the calls that were made for them.',
  records: 'Each is gathered with its history.',
  texts: "They find mentions elsewhere, and tell the person's own details from other people's.",
};

/** What names the person is never put in the address or in storage. */
export function PersonalDataTab(): ReactNode {
  const [progress, setProgress] = useState(0);
  const gathering = useTask(async (started: { job: string; typed: TypedPerson }) => ({
    ...started,
    ...(await awaitGathering(started.job, setProgress)),
  }));
  const cancelling = useTask(cancel);
  const form = useFields({
    initial: NOBODY,
    // So that one person's files are never offered under another's name.
    onChange: () => gathering.reset(),
  });
  const confirm = useDialog((typed: TypedPerson) =>
    dialog({
      id: "gather a person's data",
      title: "Gather this person's data",
      description:
        'The search is recorded under your name, with whom it was for. Erasing the person erases that too.',
      confirm: 'Gather data',
      submit({ reason }, send) {
        const person = {
          texts: linesIn(typed.texts),
          onBehalfOf: linesIn(typed.onBehalfOf),
          records: linesIn(typed.records),
        };
        return send(START_GATHERING, { person, reason });
      },
      onDone({ startGathering }) {
        setProgress(0);
        gathering.mutate({ job: startGathering.id, typed });
      },
    }),
  );

  function submit(typed: TypedPerson): void {
    if (linesIn(Object.values(typed).join('\n')).length === 0) form.setErrors(NOT_NAMED);
    else if (!gathering.isPending) confirm(typed);
  }

  return (
    <>
      <Card
        title="Gather a person's data"
        description="For someone who asks what you hold on them. Name them in every way that you can. Other people's details are left out."
      >
        <CheckedForm form={form} onSubmit={submit}>
          <fieldset className="bare-fields" disabled={gathering.isPending}>
            <PersonFields form={form} textsLabel="Their names, addresses and numbers" effects={EFFECTS} />
          </fieldset>
          <Failure error={gathering.error ?? cancelling.error} />
          {gathering.isPending && <Progress value={progress * 100} aria-label="Progress" />}
          <div className="row">
            <Button
              type="submit"
              aria-haspopup="dialog"
              variant={gathering.data ? 'default' : 'filled'}
              loading={gathering.isPending}
            >
              Gather
            </Button>
            {gathering.isPending && (
              <Button
                variant="default"
                loading={cancelling.isPending}
                onClick={() => cancelling.mutate(gathering.variables.job)}
              >
                Cancel
              </Button>
            )}
          </div>
        </CheckedForm>
      </Card>
      {gathering.data && (
        <Gathered
          gathering={gathering.data}
          onAddRecords={(more) =>
            form.setFieldValue('records', [...linesIn(form.values.records), ...more].join('\n'))
          }
        />
      )}
    </>
  );
}
