import type { ReactNode } from 'react';
import { Badge, Card, clip, DataTable, words } from '../../ui';
import { Rate } from '../../ui/rate';
import type { Estimate } from './estimate';

export function ErrorRates({
  estimate: { monitors, badItems, goodItems },
}: {
  estimate: Estimate;
}): ReactNode {
  return (
    <Card
      title="Each monitor on its own"
      description="Each bar is the range in which the true rate probably lies (95%), and is too narrow where the kinds of case are few. Silence past the deadline counts as blocking."
      flush
    >
      <DataTable
        label="Each monitor's errors"
        rows={monitors}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Monitor',
            cell: ({ id, unavailable }) => (
              <>
                {id} {unavailable && <Badge tone="bad">{words(unavailable)}</Badge>}
              </>
            ),
          },
          { header: 'Reads', secondary: true, cell: ({ source }) => clip(source ?? '–') },
          { header: 'Model family', secondary: true, cell: ({ family }) => clip(family ?? '–') },
          {
            header: 'Bad let through',
            cell: (each) => (
              <Rate tone="bad" successes={each.approvedBad} trials={badItems} {...each.approvedBadRate} />
            ),
          },
          {
            header: 'Good blocked',
            cell: (each) => (
              <Rate tone="warn" successes={each.blockedGood} trials={goodItems} {...each.blockedGoodRate} />
            ),
          },
        ]}
      />
    </Card>
  );
}
