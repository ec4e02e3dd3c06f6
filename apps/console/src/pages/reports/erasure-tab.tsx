import { Alert, Button, Checkbox, Textarea } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { mutate, useApi, useTask } from '../../api/hooks';
import { request } from '../../api/request';
import { Card, clip, Empty, Failure, plural, Prose, ReasonButton } from '../../ui';
import { ERASE, type Erasure } from './erasure';
import { ErasurePlaces, ErasureTexts } from './erasure-places';

const HOLDS = graphql(`
  query LegalHolds { incidents(where: { legalHold: true }, first: 10) { nodes { id title } } }
`);

/** The texts are personal, so they are never put in the address or in storage. */
export function ErasureTab(): ReactNode {
  const [typed, setTyped] = useState('');
  const [secrets, setSecrets] = useState(false);
  const [done, setDone] = useState<Erasure>();
  const holds = useApi(HOLDS, {}).data?.incidents.nodes ?? [];
  const texts = (secrets ? '' : typed)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const dryRun = useTask(
    async () => (await request(ERASE, { texts, secrets, reason: 'Dry run', dryRun: true })).erase,
  );
  const found = dryRun.data;
  const result = found ?? done;

  /** Only what was tried can be erased. */
  function startOver(): void {
    dryRun.reset();
    setDone(undefined);
  }

  async function erase(reason: string): Promise<void> {
    setDone((await mutate(ERASE, { texts, secrets, reason, dryRun: false })).erase);
    setTyped('');
    dryRun.reset();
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
        description="Each text is replaced by a random token wherever it stands, past and present. The ledger still verifies afterwards."
      >
        <Textarea
          label="Texts to erase"
          placeholder={'A name\nAn email address'}
          description="One to a line. Each is found as whole words, however it is encoded, cased or accented. The texts are never recorded."
          rows={3}
          autoComplete="off"
          spellCheck={false}
          disabled={secrets}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            startOver();
          }}
        />
        <Checkbox
          label="Erase stored secrets instead"
          description="Keys, tokens and passwords that were recorded before redaction would have caught them."
          checked={secrets}
          onChange={({ target }) => {
            setSecrets(target.checked);
            startOver();
          }}
        />
        <Failure error={dryRun.error} />
        <div className="row">
          <Button
            variant={found ? 'default' : 'filled'}
            disabled={!secrets && texts.length === 0}
            loading={dryRun.isPending}
            onClick={() => dryRun.mutate()}
          >
            Dry run
          </Button>
          {found && found.placeCount > 0 ? (
            <ReasonButton
              label="Erase"
              title={secrets ? 'Erase stored secrets' : `Erase ${plural(texts.length, 'text')}`}
              description={`This rewrites ${plural(found.placeCount, 'place')} in ${plural(found.events, 'event')}, and any that have come since the dry run. It cannot be undone. Running jobs end, and stored exports are deleted.`}
              confirm="Erase for ever"
              danger
              button={{ variant: 'filled', color: 'red', disabled: holds.length > 0 }}
              onConfirm={erase}
            />
          ) : (
            <span className="muted">A dry run changes nothing, and comes first.</span>
          )}
        </div>
      </Card>
      {result && !secrets && <ErasureTexts found={result.texts} typed={found && texts} />}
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
