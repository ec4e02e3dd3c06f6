import { Alert, Button, Progress } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi, useTask } from '../../api/hooks';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { CheckboxField } from '../../forms/fields';
import { CheckedForm, showIssues, useFields } from '../../forms/form';
import { Card, clip, Empty, Failure, plural, Prose } from '../../ui';
import { awaitErasure, START_ERASURE, tryErasure, type Asked, type Erasure } from './erasure';
import { ErasureElsewhere, ErasureNames, ErasureStatement } from './erasure-person';
import { ErasurePlaces, ErasureTexts } from './erasure-places';
import { handedOver, linesIn, NOBODY, NOT_NAMED, PersonFields, type TypedPerson } from './person-fields';

const HOLDS = graphql(`
  query LegalHolds { incidents(where: { legalHold: true }, first: 10) { nodes { id title holdsWorkspace } } }
`);

/** The job cannot be asked about while the views' file is rewritten. */
const PATIENCE_MS = 5 * 60_000;

const EFFECTS = {
  onBehalfOf: 'The sessions and calls on their behalf lose their content.',
  records: 'Every value that the record ever held is erased.',
  texts: 'Each is found as whole words, however it is encoded, cased or accented, and whoever it refers to.',
};

/** The texts are personal, so they are never put in the address or in storage. */
export function ErasureTab(): ReactNode {
  const [done, setDone] = useState<Erasure>();
  const holds = useApi(HOLDS, {}).data?.incidents.nodes ?? [];
  const [progress, setProgress] = useState(0);
  const dryRun = useTask(async (asked: Asked) => ({ asked, found: await tryErasure(asked, setProgress) }));
  const form = useFields({
    initial: { ...(handedOver.person ?? NOBODY), secrets: false },
    // Only what was tried can be erased.
    onChange() {
      dryRun.reset();
      setDone(undefined);
    },
  });
  useEffect(() => void delete handedOver.person, []);
  const { asked, found } = dryRun.data ?? {};
  const { secrets } = form.values;
  const result = found ?? done;

  function tryOut({ texts, onBehalfOf, records }: TypedPerson): void {
    if (dryRun.isPending) return;
    const given = (typed: string): string[] => (secrets ? [] : linesIn(typed));
    if (!secrets && linesIn([texts, onBehalfOf, records].join('\n')).length === 0)
      return form.setErrors(NOT_NAMED);
    setProgress(0);
    dryRun.mutate(
      { texts: given(texts), onBehalfOf: given(onBehalfOf), records: given(records), secrets },
      { onError: (error) => showIssues(form, error) },
    );
  }

  function eraseDialog(tried: Asked, { fingerprint, placeCount, events }: Erasure): Dialog {
    return dialog({
      // So that starting again cannot lead to places that nobody has read.
      id: `erase ${fingerprint}`,
      title: tried.secrets ? 'Erase stored secrets' : 'Erase this person',
      description: `This rewrites just what the dry run showed: ${plural(placeCount, 'place')} in ${plural(events, 'event')}. It cannot be undone. Running jobs end, and stored exports are deleted.`,
      needsApproval: true,
      confirm: 'Erase for ever',
      danger: true,
      patienceMs: PATIENCE_MS,
      submit: async ({ reason }, send, onProgress) =>
        awaitErasure(await send(START_ERASURE, { ...tried, reason, dryRun: false, fingerprint }), onProgress),
      refresh: () => dryRun.mutateAsync(tried),
      onDone(erasure) {
        for (const field of ['texts', 'onBehalfOf', 'records'] as const) form.setFieldValue(field, '');
        dryRun.reset();
        setDone(erasure);
      },
    });
  }

  return (
    <>
      {holds.map(({ id, title, holdsWorkspace }) => (
        <Alert
          key={id}
          color="yellow"
          title={
            holdsWorkspace
              ? 'Nothing can be erased under this legal hold'
              : 'What a legal hold covers is not erased'
          }
        >
          <Link to={`/incidents/${id}`}>Incident {id}</Link>, “<bdi>{clip(title)}</bdi>”, is under a legal
          hold.{' '}
          {holdsWorkspace
            ? 'It covers the whole workspace until it is released.'
            : 'Its events stay whole, and everything else can be erased. The dry run shows whether it covers this person.'}
        </Alert>
      ))}
      {done && (
        <Alert
          color={done.keptCount > 0 ? 'yellow' : 'green'}
          title={`Erased from ${plural(done.placeCount, 'place')} in ${plural(done.events, 'event')}`}
        >
          {done.keptCount > 0 && `What stays, in ${plural(done.keptCount, 'place')}, is listed below. `}
          Backups and files that were downloaded are outside Docket, and still hold what was erased.
        </Alert>
      )}
      {done?.statement && <ErasureStatement statement={done.statement} />}
      {result?.held.map(({ incident, events }) => (
        <Alert key={incident} color="yellow">
          The legal hold of <Link to={`/incidents/${incident}`}>incident {incident}</Link> keeps{' '}
          {plural(events, 'event')} whole. Erase again once it is released.
        </Alert>
      ))}
      {result?.warnings.map((warning, index) => (
        <Alert key={index} color="yellow">
          <Prose text={warning} />
        </Alert>
      ))}
      <Card
        title="Erase a person"
        description="Name them in any of three ways. What is theirs goes from the past and the present. None of what you write is recorded, except that a request for approval holds it until it is decided. Evidence files still pass their check afterwards."
      >
        <CheckedForm form={form} onSubmit={tryOut}>
          {!secrets && <PersonFields form={form} textsLabel="Texts to erase" effects={EFFECTS} />}
          <CheckboxField
            form={form}
            name="secrets"
            label="Erase stored secrets instead"
            description="Keys, tokens and passwords that were recorded before Docket would have masked them."
          />
          {Object.keys(form.errors).length === 0 && <Failure error={dryRun.error} />}
          {dryRun.isPending && progress > 0 && <Progress value={progress * 100} aria-label="Progress" />}
          <div className="row">
            <Button type="submit" variant={found ? 'default' : 'filled'} loading={dryRun.isPending}>
              Dry run
            </Button>
            {asked && found && found.placeCount > 0 ? (
              <DialogButton
                variant="filled"
                color="red"
                disabled={holds.some(({ holdsWorkspace }) => holdsWorkspace)}
                dialog={() => eraseDialog(asked, found)}
              >
                Erase
              </DialogButton>
            ) : (
              <span className="muted">
                A dry run comes first. It shows what would be erased, and changes nothing.
              </span>
            )}
          </div>
        </CheckedForm>
      </Card>
      {result && <ErasureNames found={result} asked={asked} />}
      {result && result.texts.length > 0 && <ErasureTexts found={result.texts} typed={asked?.texts} />}
      {result && (
        <ErasureElsewhere
          found={result}
          onAdd={
            asked && ((more): void => form.setFieldValue('records', [...asked.records, ...more].join('\n')))
          }
        />
      )}
      {found &&
        (found.placeCount === 0 ? (
          <Card>
            <Empty title="Nothing would be erased">
              {found.held.length > 0
                ? 'All that was found is under a legal hold.'
                : secrets
                  ? 'No content holds a secret.'
                  : 'Nothing matched. Try other spellings.'}
            </Empty>
          </Card>
        ) : (
          <ErasurePlaces title="Would be erased" places={found.places} total={found.placeCount} />
        ))}
      {result && result.keptCount > 0 && (
        <ErasurePlaces title={found ? 'Would stay' : 'Stays'} places={result.kept} total={result.keptCount} />
      )}
    </>
  );
}
