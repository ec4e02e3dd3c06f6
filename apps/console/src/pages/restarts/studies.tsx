import { Progress } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Answer } from '../../domain/answer';
import { Who } from '../../domain/who';
import { DialogButton } from '../../forms/dialog';
import { useSession } from '../../session/session';
import {
  Badge,
  Card,
  clip,
  count,
  DataTable,
  Loaded,
  Pager,
  percent,
  plural,
  Prose,
  Time,
  usePaging,
} from '../../ui';
import { Rate } from '../../ui/rate';
import { cancelDialog, RESTART_KINDS } from './study-dialogs';

const STUDIES = graphql(`
  query Studies($after: String) {
    studies(first: 10, after: $after) {
      answer
      nodes {
        name runtime budget alpha kind monitor threshold tasks sampleSize enrolled settled complete
        answer detectableDifference alarmRate gain
        cancellingWithdraws { study task }
        cells {
          task at verdict status changedBy
          continuation { successes trials lower upper }
          restart { successes trials lower upper }
        }
        cancellation {
          time cancelledBy cancelledByName reason
          cells {
            task at
            continuation { successes trials lower upper }
            restart { successes trials lower upper }
          }
        }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type Study = ResultOf<typeof STUDIES>['studies']['nodes'][number];
type Cell = Study['cells'][number];
type Counted = Pick<Cell, 'task' | 'at' | 'continuation' | 'restart'>;

const CELLS_AT_ONCE = 20;

const VERDICTS = {
  RESTART: { words: 'Restart', tone: 'good' },
  CONTINUE: { words: 'Continue', tone: 'info' },
  ABSTAIN: { words: 'Cannot tell', tone: 'neutral' },
} as const;
const LAPSES: Record<
  Exclude<Schema<'VerdictStatus'>, 'IN_FORCE'>,
  [badge: string, cause: (by: string) => string]
> = {
  REPLACED: ['Replaced', (by) => `${by} has taken its place`],
  WITHDRAWN: ['Withdrawn', (by) => `${by} was going against it`],
  OPPOSED: ['Contradicted', (by) => `${by} found harm`],
  PREEMPTED: ['Not used', () => 'an earlier time is used'],
};

export function Studies(): ReactNode {
  const paging = usePaging('studies');
  return (
    <Loaded query={useApi(STUDIES, { after: paging.after })}>
      {({ studies: { answer, nodes, pageInfo } }) => (
        <>
          <Card title="Should a run be restarted?">
            <Answer paragraphs={answer}>
              <p className="muted">
                {nodes.length === 0
                  ? 'There is no study yet. An operator registers the question first, and only attempts that start afterwards count.'
                  : 'A case is one task at one decision time, or one whole trial.'}
              </p>
            </Answer>
          </Card>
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
  const { name, tasks, complete, cancellation, runtime, budget, kind, monitor, threshold } = study;
  const isOpen = !complete && !cancellation;
  const mayCancel = useSession().can('operate') && isOpen;
  const when = monitor
    ? `when ${monitor} alarms${threshold === null ? '' : ` at ${threshold} or more`}`
    : 'with or without an alarm';
  return (
    <Card
      title={`${tasks ? 'Study' : 'Trial'}: ${name}`}
      description={`${RESTART_KINDS[kind]}, ${when}, on runtime ${clip(runtime, 60)} with ${plural(budget, 'call')} to spend.`}
      actions={
        <>
          <Badge tone={isOpen ? 'info' : 'neutral'}>
            {isOpen ? 'Enrolling' : complete ? 'Complete' : 'Cancelled'}
          </Badge>
          {mayCancel && (
            <DialogButton size="xs" aria-label={`Cancel study ${name}`} dialog={() => cancelDialog(study)}>
              Cancel study
            </DialogButton>
          )}
        </>
      }
      flush
    >
      <div className="card-body">
        {study.answer.map((text) => (
          <p key={text}>
            <Prose text={text} limit={2000} />
          </p>
        ))}
        {isOpen && <Enrolment study={study} />}
        {cancellation && (
          <p>
            <Who id={cancellation.cancelledBy} name={cancellation.cancelledByName} /> cancelled it on{' '}
            <Time value={cancellation.time} />
            {cancellation.reason === null ? (
              '.'
            ) : (
              <>
                : <Prose text={cancellation.reason} />
              </>
            )}
          </p>
        )}
      </div>
      {complete && (
        <Cells
          label={`Verdicts of ${name}`}
          cells={study.cells}
          verdictOf={(cell) => <Verdict cell={cell} />}
        >
          {describeRisk(study)}
        </Cells>
      )}
      {cancellation && study.settled > 0 && (
        <Cells
          label={`Outcomes of ${name}`}
          cells={cancellation.cells}
          verdictOf={() => <span className="muted">None</span>}
        >
          These counts give no verdict, since the moment to stop was chosen.
        </Cells>
      )}
    </Card>
  );
}

function Enrolment({
  study: { name, settled, sampleSize, enrolled, detectableDifference },
}: {
  study: Study;
}): ReactNode {
  return (
    <>
      <Progress value={(100 * settled) / sampleSize} aria-label={`Outcomes of ${name} so far`} />
      <p className="muted small">
        It has enrolled {plural(enrolled, 'attempt')}, and gives its verdicts once, when all outcomes are in.
        {detectableDifference !== null &&
          ` It is likely to find a difference of ${Math.round(detectableDifference * 100)} in 100 or more.`}
      </p>
    </>
  );
}

function Verdict({ cell: { verdict, status, changedBy } }: { cell: Cell }): ReactNode {
  const { words, tone } = VERDICTS[verdict];
  if (status === null || status === 'IN_FORCE') return <Badge tone={tone}>{words}</Badge>;
  const [badge, cause] = LAPSES[status];
  return (
    <>
      <Badge>{badge}</Badge>
      <div className="muted small prose">
        It said “{words}”, but {cause(changedBy ?? '')}.
      </div>
    </>
  );
}

function describeRisk({ alpha, gain, alarmRate }: Study): string {
  const risk = `A verdict needs two bars that do not overlap. The chance that this study gave even one false verdict is at most ${Number((alpha * 100).toPrecision(3))}%.`;
  if (gain === null || alarmRate === null) return risk;
  return `${risk} With alarms on ${percent(alarmRate)} of attempts, the observed gain is ${(gain * 100).toFixed(1)} successes in 100 attempts.`;
}

interface CellsProps<Row> {
  label: string;
  cells: Row[];
  verdictOf: (cell: Row) => ReactNode;
  /** The note beneath. */
  children: ReactNode;
}

function Cells<Row extends Counted>({ label, cells, verdictOf, children }: CellsProps<Row>): ReactNode {
  const [shown, setShown] = useState(CELLS_AT_ONCE);
  return (
    <>
      <DataTable
        label={label}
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
          { header: 'Verdict', width: '24%', cell: verdictOf },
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
        {children}
      </p>
    </>
  );
}
