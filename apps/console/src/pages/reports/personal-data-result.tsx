// What a gathering found, the files to send, and what the auditor should look at first.
import { Alert, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { download } from '../../api/download';
import { useTask } from '../../api/hooks';
import { useSession } from '../../session/session';
import { Card, count, DataTable, Facts, Failure, plural, Prose } from '../../ui';
import { Listing } from './erasure-person';
import { handedOver, linesIn, type TypedPerson } from './person-fields';
import type { Gathering } from './personal-data';

interface Props {
  gathering: Gathering & { job: string; typed: TypedPerson };
  onAddRecords: (records: string[]) => void;
}

export function Gathered({ gathering, onAddRecords }: Props): ReactNode {
  const { found, counts, job, typed, held, warnings, withheld, doubtful, related, relatedCount } = gathering;
  const saving = useTask(download);
  const files = {
    PDF: `/exports/personal-data/${job}.pdf`,
    HTML: `/exports/personal-data/${job}.html`,
    JSON: `/jobs/${job}/file`,
  };
  return (
    <>
      {warnings.map((warning, index) => (
        <Alert key={index} color="yellow">
          <Prose text={warning} />
        </Alert>
      ))}
      <Card
        title={found ? 'The files for the person' : 'Nothing was found on this person'}
        description={
          found
            ? 'Send the PDF or the HTML, with the JSON. Read them first: free text can describe someone without naming them. An erasure cannot reach a file that you have saved.'
            : 'The files say so. Check the spelling before you send them.'
        }
      >
        {found && (
          <Facts
            items={{
              Records: `${count(counts.records)}, with ${plural(counts.changes, 'change')}`,
              Conversations: `${count(counts.conversations)}, with ${plural(counts.messages, 'message')}`,
              'Actions for them': count(counts.actions),
              'Mentions elsewhere': count(counts.mentions),
              'Erased earlier': counts.erased > 0 && `Some or all of ${count(counts.erased)} of these`,
              'Under a legal hold':
                held.length > 0 &&
                held.map(({ incident, events }) => (
                  <div key={incident}>
                    {plural(events, 'event')}, by{' '}
                    <Link to={`/incidents/${incident}`}>incident {incident}</Link>
                  </div>
                )),
            }}
          />
        )}
        <Failure error={saving.error} />
        <div className="row">
          {Object.entries(files).map(([format, path]) => (
            <Button
              key={format}
              variant={format === 'PDF' ? 'filled' : 'default'}
              loading={saving.isPending && saving.variables === path}
              onClick={() => saving.mutate(path)}
            >
              Download {format}
            </Button>
          ))}
        </div>
      </Card>
      {withheld.length > 0 && <WithheldTable withheld={withheld} />}
      <Listing
        title="Withheld in doubt"
        description="Add any that is the person's own to their names, addresses and numbers, and gather again."
        lines={doubtful}
      />
      <Listing
        title="Other records that refer to the person"
        description="For the whole history of one, name it too, and gather again. Take out any that is someone else's."
        lines={related}
        total={relatedCount}
        actions={
          <Button variant="default" onClick={() => onAddRecords(related)}>
            Add to the records
          </Button>
        }
      />
      {found && <OnToErasure person={typed} namesakes={gathering.namesakes} />}
    </>
  );
}

function WithheldTable({ withheld }: Pick<Gathering, 'withheld'>): ReactNode {
  const saving = useTask(download);
  return (
    <Card
      title="What was withheld"
      description="The files tell the person how much, and why. The events are for you alone."
      flush
    >
      <Failure error={saving.error} />
      <DataTable
        label="What was withheld"
        rows={withheld}
        rowKey={({ cause }) => cause}
        columns={[
          { header: 'Why', cell: ({ explanation }) => explanation },
          { header: 'Details', cell: (row) => count(row.count) },
          {
            header: 'Where to look',
            cell: ({ positions }) =>
              positions.length === 0 ? (
                'In the record as it is now'
              ) : (
                <Button
                  variant="subtle"
                  size="compact-sm"
                  onClick={() => saving.mutate(`/evidence?positions=${positions.join()}`)}
                >
                  Download {plural(positions.length, 'event')}
                </Button>
              ),
          },
        ]}
      />
    </Card>
  );
}

function OnToErasure({ person, namesakes }: { person: TypedPerson; namesakes: string[] }): ReactNode {
  const mayErase = useSession().can('administer');
  const navigate = useNavigate();
  function goOn(): void {
    // A name that is erased as a text goes for every namesake too.
    const texts = linesIn(person.texts).filter((text) => !namesakes.includes(text));
    handedOver.person = { ...person, texts: texts.join('\n') };
    void navigate('/reports/erasure');
  }
  return (
    <Card
      title="If they also ask to be erased"
      actions={
        mayErase && (
          <Button variant="default" onClick={goOn}>
            Go on to erasure
          </Button>
        )
      }
    >
      <p>
        Save their files first, since an erasure deletes them here.{' '}
        {mayErase
          ? 'The next page begins with a dry run.'
          : 'An admin can then erase them, under Reports, by the same ids and records.'}
      </p>
      {namesakes.length > 0 && (
        <p>
          Someone else is also called <bdi>{namesakes.join(' or ')}</bdi>. Erasing that as a text would take
          it from them too, so
          {mayErase ? ' it is not carried over.' : ' leave it out.'}
        </p>
      )}
    </Card>
  );
}
