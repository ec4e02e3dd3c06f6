// What an erasure found under a person's ids and records, and what it has to tell them.
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { save } from '../../api/download';
import { Badge, Card, clip, count, DataTable, plural } from '../../ui';
import type { Asked, Erasure } from './erasure';

const MAX_LISTED = 50;

/** `asked` is absent once the person is erased, and each id or record then goes by its number. */
export function ErasureNames({ found, asked }: { found: Erasure; asked?: Asked }): ReactNode {
  const rows = [
    ...found.onBehalfOf.map(({ index, sessions, proposals }) => ({
      name: asked?.onBehalfOf[index] ?? `Id ${index + 1}`,
      finding: sessions + proposals > 0 && `${plural(sessions, 'session')}, ${plural(proposals, 'proposal')}`,
    })),
    ...found.records.map(({ index, found: isFound, places }) => {
      const given = asked?.records[index];
      const whereabouts = places.length === 0 ? 'Found in the past' : `Now at ${places.join(' and ')}`;
      return {
        name: given ?? `Record ${index + 1}`,
        finding: isFound && (given === undefined || places.join() === given ? 'Found' : whereabouts),
      };
    }),
  ];
  if (rows.length === 0) return null;
  return (
    <Card title="Each id and record" flush>
      <DataTable
        label="Each id and record"
        rows={rows}
        rowKey={(_, index) => index}
        columns={[
          { header: 'Id or record', cell: ({ name }) => <bdi className="prose">{clip(name, 200)}</bdi> },
          {
            header: 'Found',
            cell: ({ finding }) => (finding ? clip(finding, 400) : <Badge tone="bad">Matched nothing</Badge>),
          },
        ]}
      />
    </Card>
  );
}

/** `onAdd` names those other records too. */
export function ErasureElsewhere({
  found,
  onAdd,
}: {
  found: Erasure;
  onAdd?: (records: string[]) => void;
}): ReactNode {
  const { distinctive, shared, related, relatedCount } = found;
  return (
    <>
      <Listing
        title="Other records that refer to the person"
        description="They lose only what points to the person, unless you name them too."
        lines={related}
        total={relatedCount}
        actions={
          onAdd && (
            <Button variant="default" onClick={() => onAdd(related)}>
              Add to the records
            </Button>
          )
        }
      />
      <Listing
        title="Values that point to the person alone"
        description="They would be erased wherever they stand."
        lines={distinctive}
      />
      <Listing
        title="Values that other records hold too"
        description="They would stay outside the person's records. Add any that is only theirs to the texts."
        lines={shared.map(({ value, place }) => `${value}, also in ${place}`)}
      />
    </>
  );
}

export function ErasureStatement({ statement }: { statement: string }): ReactNode {
  const download = (): void => save('erasure-statement.txt', new Blob([statement], { type: 'text/plain' }));
  return (
    <Card
      title="The statement for the person"
      description="It holds nobody's data. Save it before you leave this page."
      actions={
        <Button variant="default" onClick={download}>
          Download
        </Button>
      }
    >
      <p className="prose">{statement}</p>
    </Card>
  );
}

interface ListingProps {
  title: string;
  description: string;
  lines: string[];
  total?: number;
  actions?: ReactNode;
}

export function Listing({ lines, total = lines.length, ...card }: ListingProps): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Card {...card}>
      <ul>
        {lines.slice(0, MAX_LISTED).map((line, index) => (
          <li key={index}>
            <bdi className="prose">{clip(line, 300)}</bdi>
          </li>
        ))}
        {total > MAX_LISTED && <li className="muted">and {count(total - MAX_LISTED)} more</li>}
      </ul>
    </Card>
  );
}
