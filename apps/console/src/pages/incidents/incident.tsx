import { Button, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { useApi } from '../../api/hooks';
import { EvidenceButton } from '../../domain/evidence';
import { Who } from '../../domain/who';
import { Badge, clip, Empty, Loaded, Page, Status, Time, useUrlState } from '../../ui';
import { INCIDENT } from './incident-query';
import { IncidentRecord } from './record';
import { Replay } from './replay';
import { IncidentUndo } from './undo';

const BACK = { to: '/incidents', label: 'Incidents' };

export function IncidentPage(): ReactNode {
  const { id = '' } = useParams();
  const [{ view }, setUrl] = useUrlState('view');
  const query = useApi(INCIDENT, { id });
  const incident = query.data?.incident;
  if (!incident) {
    return (
      <Page title={`Incident ${clip(id, 20)}`} back={BACK}>
        <Loaded query={query}>{() => <Empty title="There is no such incident" />}</Loaded>
      </Page>
    );
  }
  const { title, status, legalHold, notificationStatus, dueAt } = incident;
  return (
    <Page
      title={clip(title, 200)}
      back={BACK}
      badges={
        <>
          <Status value={status} />
          {legalHold && <Badge tone="info">Legal hold</Badge>}
        </>
      }
      description={
        <>
          Incident {id}, opened by <Who id={incident.openedBy} /> on <Time value={incident.openedAt} />.
          {dueAt && ['DUE', 'OVERDUE'].includes(notificationStatus) && (
            <>
              {' '}
              <Status value={notificationStatus} /> Notify the authority by <Time value={dueAt} />.
            </>
          )}
        </>
      }
      actions={
        <>
          <EvidenceButton of={{ incident: id }} />
          <Button component={Link} to={`/reports?incident=${id}`}>
            Make a report
          </Button>
        </>
      }
    >
      <Tabs
        value={view === 'record' || view === 'undo' ? view : 'replay'}
        onChange={(name) => setUrl({ view: name === 'replay' ? null : name })}
        keepMounted={false}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="replay">Replay</Tabs.Tab>
          <Tabs.Tab value="undo">Undo</Tabs.Tab>
          <Tabs.Tab value="record">Record and deadline</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="replay">
          <Replay key={id} incident={incident} />
        </Tabs.Panel>
        <Tabs.Panel value="undo">
          <IncidentUndo key={id} incident={id} />
        </Tabs.Panel>
        <Tabs.Panel value="record">
          <IncidentRecord key={id} incident={incident} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
