import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { clip } from '../../ui';
import type { GainInputs } from '../../../../../libs/stats/src/gain';

const QUESTIONS = graphql(`
  query StudiedQuestions { studies(first: 200) { nodes { runtime budget at threshold } } }
`);

const ESTIMATES = graphql(`
  query MeasuredChances($budget: Int!, $at: Int!, $threshold: Float, $runtime: String!) {
    restartEstimates(budget: $budget, at: $at, threshold: $threshold, where: { runtime: $runtime }) {
      task
      q { successes trials }
      p { successes trials }
      monitors { monitor tau { successes trials } phi { successes trials } }
    }
  }
`);

interface MeasuredProps {
  chosen: string;
  onChoose: (name: string, chances: GainInputs | undefined) => void;
}

/** Offers what was measured under the question of the latest study that has a decision time. */
export function MeasuredChances({ chosen, onChoose }: MeasuredProps): ReactNode {
  const study = useApi(QUESTIONS, {}, { live: false }).data?.studies.nodes.findLast(({ at }) => at?.length);
  const { runtime = '', budget = 0, threshold } = study ?? {};
  const at = study?.at?.[0] ?? 0;
  const query = useApi(
    ESTIMATES,
    { runtime, budget, at, threshold },
    { live: false, enabled: study !== undefined },
  );
  if (!study) return null;
  const options = (query.data?.restartEstimates ?? [])
    .filter(({ q, p }) => q.trials > 0 && p.trials > 0)
    .flatMap(({ task, q, p, monitors }) =>
      monitors.map(({ monitor, tau, phi }) => ({
        value: JSON.stringify([task, monitor]),
        label: `${clip(task, 60)}, by ${monitor}`,
        chances: { q: rateOf(q), p: rateOf(p), tau: rateOf(tau), phi: rateOf(phi) },
      })),
    );
  return (
    <NativeSelect
      label="Start from"
      description={
        chosen &&
        `As observed on ${clip(runtime, 40)} after ${at} of ${budget} calls, with no allowance for chance.`
      }
      error={query.error?.message}
      data={[
        { value: '', label: 'Figures of your own' },
        ...options.map(({ value, label }) => ({ value, label })),
      ]}
      value={chosen}
      onChange={({ target }) =>
        onChoose(target.value, options.find(({ value }) => value === target.value)?.chances)
      }
    />
  );
}

/** tau has no cases where q is 1, and phi none where q is 0; the formula then gives it no weight. */
function rateOf({ successes, trials }: { successes: number; trials: number }): number {
  return trials === 0 ? 0 : successes / trials;
}
