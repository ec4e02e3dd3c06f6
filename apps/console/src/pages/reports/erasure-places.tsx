import type { ReactNode } from 'react';
import { Badge, Card, clip, count, DataTable, Pager, plural, usePaging, words } from '../../ui';
import type { Erasure } from './erasure';

const PAGE = 50;

const KEPT_AS = {
  DATA: 'It is in an id or another name, a grant or the policy, which are signed.',
  NUMBER: "It is a fraction or a short number, which may be anyone's amount or count.",
  SYNTAX: 'It is part of the way that a place in a tree is written, such as a number in a list.',
  STATE: 'It is in a tree or a patch, which are stored as they were sent.',
  HELD: 'Its event is under a legal hold.',
};

/** `typed` is absent once the texts are erased, and each then goes by its number. */
export function ErasureTexts({ found, typed }: { found: Erasure['texts']; typed?: string[] }): ReactNode {
  return (
    <Card title="Each text" flush>
      <DataTable
        label="Each text"
        rows={found}
        rowKey={({ index }) => index}
        columns={[
          {
            header: 'Text',
            cell: ({ index }) => (
              <bdi className="prose">{clip(typed?.[index] ?? `Text ${index + 1}`, 200)}</bdi>
            ),
          },
          {
            header: typed ? 'Would be erased from' : 'Erased from',
            cell: ({ placeCount, keptCount }) =>
              placeCount + keptCount === 0 ? (
                <Badge tone="bad">Matched nothing</Badge>
              ) : (
                plural(placeCount, 'place')
              ),
          },
          { header: 'Stays in', cell: ({ keptCount }) => plural(keptCount, 'place') },
          {
            header: 'Left alone in',
            cell: ({ sparedCount, longerWords }) => (
              <>
                {plural(sparedCount, 'longer word')}
                <div className="muted small">
                  <bdi className="prose">{clip(longerWords.join(', '), 600)}</bdi>
                </div>
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function ErasurePlaces({
  title,
  places,
  total,
}: {
  title: string;
  places: Erasure['places'];
  total: number;
}): ReactNode {
  const paging = usePaging(title, total);
  const start = Number(paging.after ?? 0);
  return (
    <Card
      title={`${title}: ${plural(total, 'place')}`}
      description={total > places.length ? `The first ${count(places.length)} are listed.` : undefined}
      flush
    >
      <DataTable
        label={title}
        rows={places.slice(start, start + PAGE)}
        rowKey={(_, index) => index}
        columns={[
          {
            header: 'Event',
            cell: ({ position, type }) => (
              <>
                <span className="muted">{position}</span> {words(type)}
              </>
            ),
          },
          { header: 'Where', secondary: true, cell: ({ path }) => <code>{clip(path, 200)}</code> },
          {
            header: 'Text',
            cell: ({ excerpt, keptAs }) => (
              <>
                <bdi className="prose">{clip(excerpt, 1200)}</bdi>
                {keptAs && <div className="muted small">{KEPT_AS[keptAs]}</div>}
              </>
            ),
          },
        ]}
      />
      <Pager
        paging={paging}
        pageInfo={{ hasNextPage: start + PAGE < places.length, endCursor: String(start + PAGE) }}
      />
    </Card>
  );
}
