import { NativeSelect, Progress } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Schema } from '../../api/graphql';
import { replay } from '../../api/replay';
import { ApiError } from '../../api/request';
import { Failure, Loading } from '../../ui';
import { FlipList } from './flip-list';
import { PolicyChanges, type PolicyChange } from './policy-changes';
import './flips.css';

const DAY_MS = 86_400_000;
const DAYS: Record<string, number> = { 'The last day': 1, 'The last 7 days': 7, 'The last 30 days': 30 };

interface PreviewProps {
  whatIf: Schema<'WhatIf'>;
  title?: string;
  /** The rules that it changes, if they are known before the preview is. */
  changes?: PolicyChange[];
  /** Tells whether it has shown the refusal beside the fields. */
  onRefused?: (error: Error) => boolean;
}

/** What saving a change would do: past proposals are decided under today's rules, with it and without it. */
export function FlipPreview({
  whatIf,
  title = 'What this would change',
  changes = [],
  onRefused,
}: PreviewProps): ReactNode {
  const [period, setPeriod] = useState('The last 30 days');
  const [progress, setProgress] = useState<number>();
  const [placedError, setPlacedError] = useState<Error>();
  const { data, error, refetch } = useQuery({
    queryKey: ['flips', whatIf, period],
    queryFn({ signal }) {
      setProgress(undefined);
      const days = DAYS[period];
      const from = days ? { time: new Date(Date.now() - days * DAY_MS).toISOString() } : undefined;
      const question = { from, whatIf: { ...whatIf, against: 'TODAY' as const } };
      return replay(question, ({ done, total }) => setProgress(total ? done / total : 0), signal).catch(
        (refusal: Error) => {
          if (!signal.aborted && onRefused?.(refusal)) setPlacedError(refusal);
          throw refusal;
        },
      );
    },
    gcTime: 0,
  });
  const changed = data?.policyChanges ?? changes.map(({ action, rule }) => ({ action, rule }));
  const rules = changed.length > 0 && <PolicyChanges label="Rules that this changes" changes={changed} />;
  return (
    <section className="flips" aria-label="Preview">
      <div className="flips-header">
        <h3>{title}</h3>
        <NativeSelect
          aria-label="Past decisions to try it on"
          size="xs"
          data={[...Object.keys(DAYS), 'All history']}
          value={period}
          onChange={({ target }) => setPeriod(target.value)}
        />
      </div>
      {!data && rules}
      {data ? (
        <FlipList findings={data}>{rules}</FlipList>
      ) : error && error === placedError ? (
        <p>Correct the marked field to see a preview.</p>
      ) : error ? (
        <Failure
          title="This could not be previewed"
          error={withoutPlaces(error)}
          onRetry={() => void refetch()}
        />
      ) : progress === undefined ? (
        <Loading rows={2} />
      ) : (
        <Progress value={progress * 100} aria-label="Deciding again" />
      )}
    </section>
  );
}

/** The places are those of the API's input, which the person never saw. */
function withoutPlaces(error: Error): Error {
  const issues = error instanceof ApiError ? error.issues : [];
  return issues.length > 0 ? new Error(issues.map(({ message }) => message).join(' ')) : error;
}
