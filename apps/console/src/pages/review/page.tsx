import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { WAITING } from '../../domain/waiting-count';
import { Badge, count, Page, useUrlState } from '../../ui';
import { Queue } from './queue';
import { QUEUES } from './queues';
import './review.css';
import { useShortcuts } from './keyboard';

export default function ReviewPage(): ReactNode {
  const [{ queue }, setUrl] = useUrlState('queue', 'item');
  const kind = queue === 'labels' ? QUEUES.labels : QUEUES.reviews;
  const { data } = useApi(WAITING, {});
  const show = (name: string | null): void => {
    if (name !== kind.name) setUrl({ queue: name === 'labels' ? name : null, item: null });
  };
  useShortcuts({ 1: () => show('reviews'), 2: () => show('labels') });
  return (
    <Page
      title="Review"
      description="Decide what agents may not do alone, and check a sample of what they did."
    >
      <Tabs value={kind.name} onChange={show} keepMounted={false}>
        <Tabs.List mb="md">
          {(
            [
              [QUEUES.reviews, data?.reviewQueue],
              [QUEUES.labels, data?.labelQueue],
            ] as const
          ).map(([{ name, title }, waiting]) => (
            <Tabs.Tab
              key={name}
              value={name}
              rightSection={waiting && <Badge>{count(waiting.totalCount)}</Badge>}
            >
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.values(QUEUES).map((each) => (
          <Tabs.Panel key={each.name} value={each.name}>
            <Queue kind={each} />
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
