import { NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { clip } from '../../ui';
import type { GainInputs } from '../../../../../libs/stats/src/gain';

const QUESTIONS = graphql(`
  query StudiedQuestions { studies(first: 200) { nodes { name runtime budget at threshold cancellation { time } } } }
`);

const ESTIMATES = graphql(`
  query MeasuredChances($budget: Int!, $at: Int!, $threshold: Float, $runtime: String!) {
    restartEstimates(budget: $budget, at: $at, threshold: $threshold, where: { runtime: $runtime }) {
      task
      p { trials }
      monitors { monitor chances { running q p tau phi } }
    }
  }
`);

interface MeasuredProps {
  chosen: string;
  onChoose: (name: string, chances?: Required<GainInputs>) => void;
}

/** Offers what was observed at a decision time of a study, the latest first. */
export function MeasuredChances({ chosen, onChoose }: MeasuredProps): ReactNode {
  const [place, setPlace] = useState('');
  const questions = (useApi(QUESTIONS, {}, { live: false }).data?.studies.nodes ?? [])
    .filter(({ cancellation }) => !cancellation)
    .toReversed()
    .flatMap(({ at: times, ...study }) =>
      (times ?? []).map((at) => ({ ...study, at, label: `${study.name}, after ${at} calls` })),
    );
  const question = questions.find(({ label }) => label === place) ?? questions[0];
  const { runtime = '', budget = 0, at = 0, threshold } = question ?? {};
  const query = useApi(
    ESTIMATES,
    { runtime, budget, at, threshold },
    { live: false, enabled: question !== undefined },
  );
  if (!question) return null;
  const options = (query.data?.restartEstimates ?? []).flatMap(({ task, p, monitors }) =>
    monitors.flatMap(({ monitor, chances }) =>
      chances
        ? {
            value: JSON.stringify([task, monitor]),
            label: `${clip(task, 60)}, by ${monitor}`,
            chances,
            runs: p.trials,
          }
        : [],
    ),
  );
  const runs = options.find(({ value }) => value === chosen)?.runs;
  return (
    <>
      {questions.length > 1 && (
        <NativeSelect
          label="Study and decision time"
          data={questions.map(({ label }) => label)}
          value={question.label}
          onChange={({ target }) => {
            setPlace(target.value);
            onChoose('');
          }}
        />
      )}
      <NativeSelect
        label="Start from"
        description={
          runs &&
          `As observed in ${runs} runs on ${clip(runtime, 40)}, after ${at} of ${budget} calls, with no allowance for chance.`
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
    </>
  );
}
