import { Tabs } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { WAITING } from '../../domain/waiting-count';
import { Badge, count, Page, useUrlState } from '../../ui';
import { isDialogOpen, LabelQueue, ReviewQueue } from './queues';

export default function ReviewPage(): ReactNode {
  const [{ queue }, setUrl] = useUrlState('queue');
  const { data } = useApi(WAITING, {});
  const show = (name: string | null): void => setUrl({ queue: name === 'labels' ? name : null });
  useHotkeys([
    ['1', () => isDialogOpen() || show('reviews')],
    ['2', () => isDialogOpen() || show('labels')],
  ]);
  return (
    <Page
      title="Review"
      description="Decide what agents may not do alone, and check a sample of what they did."
    >
      <Tabs value={queue === 'labels' ? queue : 'reviews'} onChange={show} keepMounted={false}>
        <Tabs.List mb="md">
          <Tabs.Tab
            value="reviews"
            rightSection={data && <Badge>{count(data.reviewQueue.totalCount)}</Badge>}
          >
            To approve
          </Tabs.Tab>
          <Tabs.Tab value="labels" rightSection={data && <Badge>{count(data.labelQueue.totalCount)}</Badge>}>
            To label
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="reviews">
          <ReviewQueue />
        </Tabs.Panel>
        <Tabs.Panel value="labels">
          <LabelQueue />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
