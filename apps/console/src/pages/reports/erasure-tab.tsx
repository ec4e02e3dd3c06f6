import { Alert, Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi, useTask } from '../../api/hooks';
import { request } from '../../api/request';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { CheckboxField, LongTextField } from '../../forms/fields';
import { CheckedForm, showIssues, useFields } from '../../forms/form';
import { Card, clip, Empty, Failure, plural, Prose } from '../../ui';
import { ERASE, type Erasure } from './erasure';
import { ErasurePlaces, ErasureTexts } from './erasure-places';

const HOLDS = graphql(`
  query LegalHolds { incidents(where: { legalHold: true }, first: 10) { nodes { id title } } }
`);

/** An erasure reads the whole ledger. */
const PATIENCE_MS = 30 * 60_000;

interface Asked {
  texts: string[];
  secrets: boolean;
}

function textsIn(typed: string): string[] {
  return typed
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** The texts are personal, so they are never put in the address or in storage. */
export function ErasureTab(): ReactNode {
  const [done, setDone] = useState<Erasure>();
  const holds = useApi(HOLDS, {}).data?.incidents.nodes ?? [];
  const dryRun = useTask(async (asked: Asked) => ({
    asked,
    found: (await request(ERASE, { ...asked, reason: 'Dry run', dryRun: true })).erase,
  }));
  const form = useFields({
    initial: { texts: '', secrets: false },
    // Only what was tried can be erased.
    onChange() {
      dryRun.reset();
      setDone(undefined);
    },
  });
  const { asked, found } = dryRun.data ?? {};
  const { secrets } = form.values;
  const result = found ?? done;

  function tryOut({ texts }: { texts: string }): void {
    if (dryRun.isPending) return;
    dryRun.mutate(
      { texts: secrets ? [] : textsIn(texts), secrets },
      { onError: (error) => showIssues(form, error) },
    );
  }

  function eraseDialog(tried: Asked, { fingerprint, placeCount, events }: Erasure): Dialog {
    return dialog({
      // So that starting again cannot lead to places that nobody has read.
      id: `erase ${fingerprint}`,
      title: tried.secrets ? 'Erase stored secrets' : `Erase ${plural(tried.texts.length, 'text')}`,
      description: `This rewrites just what the dry run showed: ${plural(placeCount, 'place')} in ${plural(events, 'event')}. It cannot be undone. Running jobs end, and stored exports are deleted.`,
      needsApproval: true,
      confirm: 'Erase for ever',
      danger: true,
      patienceMs: PATIENCE_MS,
      submit: ({ reason }, send) => send(ERASE, { ...tried, reason, dryRun: false, fingerprint }),
      refresh: () => dryRun.mutateAsync(tried),
      onDone({ erase }) {
        form.setFieldValue('texts', '');
        dryRun.reset();
        setDone(erase);
      },
    });
  }

  return (
    <>
      {holds.map(({ id, title }) => (
        <Alert key={id} color="yellow" title="Nothing can be erased under a legal hold">
          <Link to={`/incidents/${id}`}>Incident {id}</Link> has one: {clip(title)}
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
      {result?.warnings.map((warning, index) => (
        <Alert key={index} color="yellow">
          <Prose text={warning} />
        </Alert>
      ))}
      <Card
        title="Erase a person"
        description="Each text is replaced by a random placeholder wherever it stands, past and present. Evidence files still pass their check afterwards."
      >
        <CheckedForm form={form} onSubmit={tryOut}>
          {!secrets && (
            <LongTextField
              form={form}
              name="texts"
              label="Texts to erase"
              placeholder={'A name\nAn email address'}
              description="One to a line. Each is found as whole words, however it is encoded, cased or accented. The texts are never recorded, except that a request for approval holds them until it is decided."
              autoComplete="off"
              spellCheck={false}
              check={(typed) => textsIn(typed).length === 0 && 'Write at least one name, address or number.'}
            />
          )}
          <CheckboxField
            form={form}
            name="secrets"
            label="Erase stored secrets instead"
            description="Keys, tokens and passwords that were recorded before Docket would have masked them."
          />
          {!form.errors.texts && <Failure error={dryRun.error} />}
          <div className="row">
            <Button type="submit" variant={found ? 'default' : 'filled'} loading={dryRun.isPending}>
              Dry run
            </Button>
            {asked && found && found.placeCount > 0 ? (
              <DialogButton
                variant="filled"
                color="red"
                disabled={holds.length > 0}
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
      {result && !secrets && <ErasureTexts found={result.texts} typed={asked?.texts} />}
      {found &&
        (found.placeCount === 0 ? (
          <Card>
            <Empty title="Nothing would be erased">
              {secrets ? 'No content holds a secret.' : 'No content holds these texts. Try other spellings.'}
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
