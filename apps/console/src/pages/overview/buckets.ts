import { useInterval } from '@mantine/hooks';
import { useState } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { useSession } from '../../session/session';

const ENDS = graphql(`
  query EndsOfActivity($since: DateTime!) {
    earliest: proposals(where: { since: $since }, first: 1) { nodes { time } }
    latest: proposals(where: { since: $since }, order: NEWEST_FIRST, first: 1) { nodes { time } }
  }
`);

export const LENGTHS_MS = { SECOND: 1000, MINUTE: 60_000, HOUR: 3_600_000, DAY: 86_400_000 };
const MAX_BARS = 120;

export const RANGES = [
  { value: 'day', label: 'Last day', per: 'HOUR', bars: 24 },
  { value: 'week', label: '7 days', per: 'DAY', bars: 7 },
  { value: 'month', label: '30 days', per: 'DAY', bars: 30 },
] as const;

export interface Buckets {
  per: keyof typeof LENGTHS_MS;
  /** The starts of the first and the last. */
  firstMs: number;
  lastMs: number;
}

/** Where a day's proposals all came in a short burst, the chart closes in on it. Undefined until that is known. */
export function useBuckets({ per, bars }: (typeof RANGES)[number]): Buckets | undefined {
  const [nowMs, setNowMs] = useState(Date.now);
  useInterval(() => setNowMs(Date.now()), LENGTHS_MS.MINUTE, { autoInvoke: true });
  // The bars follow the ledger's time, which has a gap before a correction of the clock.
  const { offsetMs, correctedAt } = useSession().clock;
  const lastMs = nowMs + offsetMs;
  const firstMs = Math.max(lastMs - (bars - 1) * LENGTHS_MS[per], correctedAt ? Date.parse(correctedAt) : 0);
  const whole = covering(per, Math.min(firstMs, lastMs), lastMs);
  const ends = useApi(
    ENDS,
    { since: new Date(whole.firstMs).toISOString() },
    { enabled: per === 'HOUR', keepPrevious: true },
  );
  if (per !== 'HOUR') return whole;
  if (ends.isPending) return undefined;
  const [fromMs = NaN, toMs = NaN] = [ends.data?.earliest, ends.data?.latest].map((end) =>
    Date.parse(end?.nodes[0]?.time ?? ''),
  );
  const finer = (['SECOND', 'MINUTE'] as const).find((each) => toMs - fromMs < MAX_BARS * LENGTHS_MS[each]);
  return finer ? covering(finer, fromMs, toMs) : whole;
}

function covering(per: Buckets['per'], fromMs: number, toMs: number): Buckets {
  return { per, firstMs: fromMs - (fromMs % LENGTHS_MS[per]), lastMs: toMs - (toMs % LENGTHS_MS[per]) };
}
