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
  query LatestTransitions($after: String) { events(where: { types: ["ObserverTransitioned"] }, order: NEWEST_FIRST, first: 100, after: $after) { nodes { position time data } pageInfo { hasNextPage endCursor } } }
`);
const HALTS = graphql(
  `query HaltsSince($since: DateTime!) { transitions(where: { subject: "$workspace", to: HALTED, since: $since }, first: 5) { nodes { ...TransitionInWords } } }`,
  [TRANSITION],
);

async function latestHalt(upTo = Infinity): Promise<ResultOf<typeof TRANSITION> | null> {
  for (let after: string | null = null; ;) {
    const { events }: ResultOf<typeof LATEST> = await request(LATEST, { after });
    const latest = events.nodes.find(
      ({ position, data }) => position <= upTo && textIn(data, 'subject') === '$workspace',
    );
    if (latest)
      return (
        (await request(HALTS, { since: latest.time })).transitions.nodes.findLast(
          ({ position }) => position <= upTo,
        ) ?? null
      );
    if (!events.pageInfo.hasNextPage) return null;
    after = events.pageInfo.endCursor;
  }
}

/** Who halted the workspace, when and why. The banner stands without it. `version` pins it to the halt that then held. */
export function HaltCause({ version }: { version?: number }): ReactNode {
  const { data: halt } = useQuery({
    queryKey: ['halt', version],
    queryFn: () => latestHalt(version),
    meta: { live: version === undefined },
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
