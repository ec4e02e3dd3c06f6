import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql';
import { request } from '../api/request';
import { textIn } from '../domain/event-fields';
import { causeOf, TRANSITION } from '../domain/transitions';
import { useNames } from '../domain/who';
import { Prose, Time } from '../ui';

const SHORT_REASON_LENGTH = 140;
/** Far past any reason that is typed. The rest of a longer one opens on a click. */
const MAX_REASON_LENGTH = 20_000;

// Transitions are listed oldest first only, so the latest is found among the events.
const LATEST = graphql(`
  query LatestTransitions($after: String) { events(where: { types: ["ObserverTransitioned"] }, order: NEWEST_FIRST, first: 100, after: $after) { nodes { time data } pageInfo { hasNextPage endCursor } } }
`);
const HALTS = graphql(
  `query HaltsSince($since: DateTime!) { transitions(where: { subject: "$workspace", to: HALTED, since: $since }, first: 5) { nodes { ...TransitionInWords } } }`,
  [TRANSITION],
);

async function latestHalt(): Promise<ResultOf<typeof TRANSITION> | null> {
  for (let after: string | null = null; ;) {
    const { events }: ResultOf<typeof LATEST> = await request(LATEST, { after });
    const latest = events.nodes.find(({ data }) => textIn(data, 'subject') === '$workspace');
    if (latest) return (await request(HALTS, { since: latest.time })).transitions.nodes.at(-1) ?? null;
    if (!events.pageInfo.hasNextPage) return null;
    after = events.pageInfo.endCursor;
  }
}

/** Who halted the workspace, when and why. The banner stands without it. */
export function HaltCause(): ReactNode {
  const { data: halt } = useQuery({
    queryKey: ['halt'],
    queryFn: latestHalt,
    meta: { live: true },
    gcTime: 0,
  });
  const nameOf = useNames();
  if (!halt) return null;
  const { order, why } = causeOf(halt);
  return (
    <>
      {' '}
      Halted {order ? `by ${nameOf(order.actor, order.actorName)}` : 'automatically'} on{' '}
      <Time value={halt.time} />
      {why ? ': ' : '.'}
      {why && (
        <span
          className="halt-reason"
          data-long={why.length > SHORT_REASON_LENGTH || why.includes('\n') || undefined}
        >
          <Prose text={why} limit={MAX_REASON_LENGTH} />
        </span>
      )}
    </>
  );
}
