// Acts of governance in the server's sentences, for the Activity page and for the page of whatever they concern.
import './activity.css';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf, type Schema } from '../api/graphql';
import { useApi } from '../api/hooks';
import { useSession } from '../session/session';
import { Card, count, Empty, Loaded, Pager, plural, Prose, Time, usePaging } from '../ui';
import { useNames } from './who';

export const ACTIVITY = graphql(`
  query Activity($where: ActivityFilter!, $first: Int!, $after: String) {
    activity(where: $where, first: $first, after: $after) {
      nodes { position time kind type sentence reason erased subjects changes { what before after } changeCount filters count }
      pageInfo { hasNextPage endCursor }
      totalCount
    }
  }
`);

type Act = ResultOf<typeof ACTIVITY>['activity']['nodes'][number];
export type ActKind = Act['kind'];

const CAPTIONS: Record<string, string> = {
  AccessReviewStarted: 'Title',
  IncidentOpened: 'Title',
  IncidentNoted: 'Note',
  IncidentClosed: 'Resolution',
};
const PAGES: Record<string, string> = {
  grant: '/permissions/grants',
  incident: '/incidents',
  tree: '/trees',
  'access-review': '/access-reviews',
};
/** Far past any reason that is typed. The rest of a longer one opens on a click. */
const MAX_REASON_LENGTH = 20_000;
const FIRST_CHANGES = 4;
const CARD_ACTS = 8;

export function activityPath(filters: Record<string, string | undefined>): string {
  const given = Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `/activity?${new URLSearchParams(given)}`;
}

interface ActivityCardProps {
  /** A principal's id, `grant:12`, `incident:40` and so on. */
  subject?: string;
  person?: string;
  kind?: ActKind;
  title?: string;
  /** Shows only this many, and nothing at all if there are none. */
  latest?: number;
}

/** One part of Activity. It is left out for those who may not read it. */
export function ActivityCard({
  subject,
  person,
  kind,
  title = 'Activity',
  latest,
}: ActivityCardProps): ReactNode {
  const mayRead = useSession().can('investigate');
  const where: Schema<'ActivityFilter'> = { subject, person, kinds: kind && [kind] };
  const paging = usePaging(title, where);
  const query = useApi(
    ACTIVITY,
    { where, first: latest ?? CARD_ACTS, after: paging.after },
    { enabled: mayRead },
  );
  if (!mayRead || (latest && (query.isPending || query.data?.activity.totalCount === 0))) return null;
  return (
    <Card title={title} actions={<Link to={activityPath({ subject, person, kind })}>See all</Link>} flush>
      <Loaded query={query} rows={3}>
        {({ activity }) =>
          activity.nodes.length === 0 ? (
            <Empty title="Nothing yet" />
          ) : (
            <>
              <Acts acts={activity.nodes} subject={subject} />
              {!latest && <Pager paging={paging} pageInfo={activity.pageInfo} />}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

/** `subject` is the one that they were filtered by. */
export function Acts({ acts, subject }: { acts: Act[]; subject?: string }): ReactNode {
  return (
    <ol className="acts">
      {acts.map((act) => (
        <li key={act.position}>
          <Prose text={act.sentence} />
          {act.reason ? (
            <div className="quote">
              <span className="muted">{CAPTIONS[act.type] ?? 'Why'}: </span>
              <Prose text={act.reason} limit={MAX_REASON_LENGTH} />
            </div>
          ) : (
            act.erased && <span className="muted small">Its content has been erased.</span>
          )}
          <Changes act={act} />
          <Filters filters={act.filters} />
          <div className="row muted small">
            <Time value={act.time} />
            {act.count > 1 && (
              <Link to={activityPath({ subject, batch: String(act.position) })}>
                List all {count(act.count)}
              </Link>
            )}
            {act.subjects.map((each) => each !== subject && <SubjectLink key={each} subject={each} />)}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** To its own page, or else to its part of Activity. */
function SubjectLink({ subject }: { subject: string }): ReactNode {
  const nameOf = useNames();
  const [kind = '', name] = subject.split(':');
  if (subject.startsWith('$') || name === '*') return null;
  if (name === undefined) return <Link to={`/agents/${encodeURIComponent(subject)}`}>{nameOf(subject)}</Link>;
  return (
    <Link to={PAGES[kind] ? `${PAGES[kind]}/${name}` : activityPath({ subject })}>
      {kind.replace('-', ' ')} {name}
    </Link>
  );
}

function Filters({ filters }: { filters: string[] }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (filters.length === 0) return null;
  const shown = isWhole ? filters : filters.slice(0, FIRST_CHANGES);
  return (
    <ul className="act-changes">
      {shown.map((filter, index) => (
        <li key={index}>
          <span className="muted">Filter: </span>
          <Prose text={filter} limit={400} />
        </li>
      ))}
      {shown.length < filters.length && (
        <li>
          <button type="button" className="link-button" onClick={() => setWhole(true)}>
            Show {plural(filters.length - shown.length, 'more filter')}
          </button>
        </li>
      )}
    </ul>
  );
}

function Changes({ act: { changes, changeCount } }: { act: Act }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (changeCount === 0) return null;
  const shown = isWhole ? changes : changes.slice(0, FIRST_CHANGES);
  const left = plural(changeCount - shown.length, 'more change');
  return (
    <ul className="act-changes">
      {shown.map(({ what, before, after }, index) => (
        <li key={index}>
          <strong>
            <Prose text={what} limit={200} />
          </strong>
          {after === null ? ' was removed' : before === null ? ' (new): ' : ': '}
          {after !== null && (
            <ins>
              <Prose text={after} limit={400} />
            </ins>
          )}
          {before !== null && (
            <>
              <span className="muted">. Before: </span>
              <del>
                <Prose text={before} limit={400} />
              </del>
            </>
          )}
        </li>
      ))}
      {shown.length < changeCount && (
        <li className="muted">
          {shown.length < changes.length ? (
            <button type="button" className="link-button" onClick={() => setWhole(true)}>
              Show {left}
            </button>
          ) : (
            `And ${left}, not listed here.`
          )}
        </li>
      )}
    </ul>
  );
}
