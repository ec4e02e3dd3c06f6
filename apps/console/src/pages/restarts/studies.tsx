import { Progress } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import {
  Badge,
  Card,
  clip,
  count,
  DataTable,
  Empty,
  Loaded,
  Pager,
  percent,
  plural,
  usePaging,
  words,
} from '../../ui';
import { Rate } from '../../ui/rate';

const STUDIES = graphql(`
  query Studies($after: String) {
    studies(first: 10, after: $after) {
      nodes {
        name runtime budget alpha kind monitor threshold tasks sampleSize enrolled settled complete
        fewestRunsToCertify detectableDifference alarmRate gain
        cells {
          task at verdict
          continuation { successes trials lower upper }
          restart { successes trials lower upper }
        }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type Study = ResultOf<typeof STUDIES>['studies']['nodes'][number];

const CELLS_AT_ONCE = 20;

const VERDICTS = {
  RESTART: <Badge tone="good">Restart</Badge>,
  CONTINUE: <Badge tone="info">Continue</Badge>,
  ABSTAIN: <Badge>Cannot tell</Badge>,
};

export function Studies(): ReactNode {
  const paging = usePaging('studies');
  return (
    <Loaded query={useApi(STUDIES, { after: paging.after })}>
      {({ studies: { nodes, pageInfo } }) => (
        <>
          {nodes.length === 0 && (
            <Card title="Studies">
              <Empty title="No study yet">
                Until one gives a verdict, every harness is advised to continue. An operator registers the
                question first, and only attempts that start afterwards count.
              </Empty>
            </Card>
          )}
          {nodes.map((study) => (
            <StudyCard key={study.name} study={study} />
          ))}
          <Pager paging={paging} pageInfo={pageInfo} />
        </>
      )}
    </Loaded>
  );
}

function StudyCard({ study }: { study: Study }): ReactNode {
  const { name, tasks, complete, runtime, budget, kind, monitor, threshold } = study;
  const when = monitor
    ? `when ${monitor} alarms${threshold === null ? '' : ` at ${threshold} or more`}`
    : 'with or without an alarm';
  return (
    <Card
      title={`${tasks ? 'Study' : 'Trial'}: ${name}`}
      description={`A ${words(kind).toLowerCase()} restart ${when}, on runtime ${clip(runtime, 60)} with ${plural(budget, 'call')} to spend.`}
      actions={<Badge tone={complete ? 'good' : 'info'}>{complete ? 'Complete' : 'Enrolling'}</Badge>}
      flush={complete}
    >
      {complete ? <Verdicts study={study} /> : <Enrolment study={study} />}
    </Card>
  );
}

function Enrolment({ study }: { study: Study }): ReactNode {
  const { settled, sampleSize, enrolled, tasks, fewestRunsToCertify, detectableDifference } = study;
  return (
    <>
      <Progress value={(100 * settled) / sampleSize} aria-label="Outcomes so far" />
      <p>
        {count(settled)} of {plural(sampleSize, 'outcome')}, from {plural(enrolled, 'enrolled attempt')}.{' '}
        <span className="muted">
          It gives its verdicts once, when the sample is complete.{' '}
          {tasks
            ? `A verdict needs at least ${plural(fewestRunsToCertify, 'run')} on each side.`
            : detectableDifference === null
              ? 'It is too small to find any difference.'
              : `It is likely to find a difference of ${Math.round(detectableDifference * 100)} in 100 or more.`}
        </span>
      </p>
    </>
  );
}

function Verdicts({ study: { name, cells, alpha, gain, alarmRate } }: { study: Study }): ReactNode {
  const [shown, setShown] = useState(CELLS_AT_ONCE);
  return (
    <>
      <DataTable
        label={`Verdicts of ${name}`}
        rows={cells.slice(0, shown)}
        rowKey={(_, index) => index}
        columns={[
          {
            header: 'Task',
            width: '24%',
            cell: ({ task, at }) => (
              <>
                {clip(task ?? 'Any task')}
                <div className="muted small">
                  {at === null ? 'at its first alarm' : `after ${plural(at, 'call')}`}
                </div>
              </>
            ),
          },
          {
            header: 'How often it succeeds',
            cell: ({ continuation, restart }) => (
              <div className="arms">
                <span className="muted">Left alone</span>
                <Rate {...continuation} tone="neutral" />
                <span className="muted">Restarted</span>
                <Rate {...restart} />
              </div>
            ),
          },
          { header: 'Verdict', width: 100, cell: ({ verdict }) => VERDICTS[verdict] },
        ]}
      />
      <p className="muted small card-note">
        {cells.length > shown && (
          <>
            <button type="button" className="link-button" onClick={() => setShown(shown + 5 * CELLS_AT_ONCE)}>
              Show more ({count(cells.length - shown)} left).
            </button>{' '}
          </>
        )}
        A verdict needs two intervals that do not overlap. The chance of even one false verdict is at most{' '}
        {Number((alpha * 100).toPrecision(3))}%.
        {gain !== null &&
          alarmRate !== null &&
          ` With alarms on ${percent(alarmRate)} of attempts, the observed gain is ${(gain * 100).toFixed(1)} successes in 100 attempts.`}
      </p>
    </>
  );
}
