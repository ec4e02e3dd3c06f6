import { Alert, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi, useTask } from '../../api/hooks';
import { request } from '../../api/request';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { NumberField } from '../../forms/fields';
import { CheckedForm, useFields } from '../../forms/form';
import { Card, count, DataTable, Empty, Failure, Loaded, plural, Time, words } from '../../ui';

const RETENTION = graphql(
  `query RetentionInForce { retention { days setAt holds warning } workspace { version } }`,
);
const TRY = graphql(`
  mutation TryRetention($days: Int!) { applyRetention(dryRun: true, days: $days) { events olderThan warning types { type events } held { incident events } } }
`);
const SET = graphql(
  `mutation SetRetention($days: Int, $reason: String!, $version: Position) { setRetention(days: $days, reason: $reason, expectedVersion: $version) { days } }`,
);

type InForce = ResultOf<typeof RETENTION>;

export function RetentionTab(): ReactNode {
  const query = useApi(RETENTION, {});
  const dryRun = useTask(async (days: number) => ({
    days,
    ...(await request(TRY, { days })).applyRetention,
  }));
  // Only what was tried can be set.
  const form = useFields({ initial: { days: '' }, onChange: () => dryRun.reset() });
  const [inForce, tried] = [query.data, dryRun.data];
  return (
    <>
      <Card
        title="Retention"
        description="Once a day, old content is dropped: calls' arguments, explanations, reasons and traces. Decisions and trees stay, and evidence files still pass their check."
      >
        <Loaded query={query} rows={1}>
          {(loaded) => <Period inForce={loaded} />}
        </Loaded>
        <CheckedForm form={form} onSubmit={({ days }) => dryRun.mutate(Number(days))}>
          <NumberField
            form={form}
            name="days"
            label="Days to keep content"
            whole
            min={1}
            max={36_500}
            maw={280}
          />
          <Failure error={dryRun.error} />
          <div className="row">
            <Button type="submit" variant={tried ? 'default' : 'filled'} loading={dryRun.isPending}>
              Dry run
            </Button>
            {tried && inForce ? (
              <DialogButton
                variant="filled"
                dialog={() => setDialog(inForce, tried.days, () => form.setFieldValue('days', ''))}
              >
                Set period
              </DialogButton>
            ) : (
              <span className="muted">
                A dry run comes first. It shows what would be dropped, and changes nothing.
              </span>
            )}
          </div>
        </CheckedForm>
      </Card>
      {tried && <Sweep sweep={tried} />}
    </>
  );
}

function Period({ inForce }: { inForce: InForce }): ReactNode {
  const { retention } = inForce;
  if (!retention) {
    return (
      <p>
        <strong>Retention is off</strong>, so all content is kept.
      </p>
    );
  }
  return (
    <>
      <div className="row">
        <p>
          <strong>Content is kept for {plural(retention.days, 'day')}</strong>, as set on{' '}
          <Time value={retention.setAt} />.
        </p>
        <DialogButton size="xs" dialog={() => turnOffDialog(inForce)}>
          Turn off
        </DialogButton>
      </div>
      {retention.warning && <Alert color="yellow">{retention.warning}</Alert>}
      {retention.holds.map((id) => (
        <Alert key={id} color="yellow">
          What the legal hold of <Link to={`/incidents/${id}`}>incident {id}</Link> covers is kept for longer.
        </Alert>
      ))}
    </>
  );
}

function presently({ retention }: InForce): string {
  return retention
    ? `At present it is kept for ${plural(retention.days, 'day')}.`
    : 'At present it is kept for ever.';
}

function setDialog(inForce: InForce, days: number, onDone: () => void): Dialog {
  return dialog({
    id: 'set retention',
    title: `Keep content for ${plural(days, 'day')}?`,
    description: `${presently(inForce)} Older content is first dropped a day from now, and cannot be brought back.`,
    needsApproval: true,
    confirm: 'Set period',
    danger: true,
    submit: ({ reason }, send) => send(SET, { days, reason, version: inForce.workspace.version }),
    onDone,
  });
}

function turnOffDialog(inForce: InForce): Dialog {
  return dialog({
    id: 'turn off retention',
    title: 'Keep all content from now on?',
    description: presently(inForce),
    needsApproval: true,
    confirm: 'Turn off',
    submit: ({ reason }, send) => send(SET, { reason, version: inForce.workspace.version }),
  });
}

function Sweep({ sweep }: { sweep: ResultOf<typeof TRY>['applyRetention'] }): ReactNode {
  return (
    <>
      {sweep.warning && <Alert color="yellow">{sweep.warning}</Alert>}
      {sweep.held.map(({ incident, events }) => (
        <Alert key={incident} color="yellow">
          The legal hold of <Link to={`/incidents/${incident}`}>incident {incident}</Link> keeps back{' '}
          {plural(events, 'event')}.
        </Alert>
      ))}
      <Card
        title={`Today it would drop the content of ${plural(sweep.events, 'event')}`}
        description={
          <>
            It looks at those from before <Time value={sweep.olderThan} />.
          </>
        }
        flush
      >
        <DataTable
          label="Would be dropped"
          rows={sweep.types}
          rowKey={({ type }) => type}
          empty={<Empty title="Nothing that old can be dropped" />}
          columns={[
            { header: 'Kind of event', cell: ({ type }) => words(type) },
            { header: 'Events', right: true, cell: ({ events }) => count(events) },
          ]}
        />
      </Card>
    </>
  );
}
