// An order on a tree is confirmed only beside the dry run of its very terms, and is sent with that dry run's plan.
import { Alert, Button } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { ApiError } from '../../api/request';
import { isSame } from '../../forms/dialog';
import type { Form, Values } from '../../forms/form';
import { Store, useStore } from '../../store';
import { Loading, Prose } from '../../ui';
import { FoldWarning } from '../../ui/folds';

const TYPING_PAUSE_MS = 400;
/** Among the form's checks and errors. */
const NAME = 'dryRun';
const UNREAD = 'Read what this would change, and then confirm.';
const OUTDATED =
  'Nothing was done. Someone has changed the tree or its rules, so this would no longer do just what you read.';

interface Tried<Terms, Answer> {
  terms: Terms;
  answer?: Answer;
  error?: Error;
}

interface Confirmation {
  reason: string;
  dryRun: false;
  expectedPlan: string;
}

/** One opening of a dialog has one. It does not follow the ledger, so what is being read never changes by itself. */
export class DryRun<Terms, Answer extends { plan: string }> {
  readonly latest = new Store<Tried<Terms, Answer> | undefined>(undefined);

  constructor(private readonly ask: (terms: Terms, signal: AbortSignal) => Promise<Answer>) {}

  async run(terms: Terms, signal: AbortSignal): Promise<void> {
    const outcome = await this.ask(terms, signal).then(
      (answer) => ({ answer }),
      (error: Error) => ({ error }),
    );
    if (!signal.aborted) this.latest.set({ terms, ...outcome });
  }

  async confirm<Result>(
    terms: Terms | string,
    reason: string,
    send: (order: Terms & Confirmation) => Promise<Result>,
  ): Promise<Result> {
    const tried = this.latest.get();
    if (!tried?.answer || !isSame(tried.terms, terms)) throw new Error(UNREAD);
    return send({ ...tried.terms, reason, dryRun: false, expectedPlan: tried.answer.plan }).catch(
      (error: unknown) => {
        // The same terms passed their dry run, and the next one shows what is different now.
        throw error instanceof ApiError && error.code === 'CONFLICT'
          ? new ApiError('CONFLICT', OUTDATED)
          : error;
      },
    );
  }
}

export const AS_DRY_RUN = { reason: 'Dry run', dryRun: true };

interface PreviewProps<V extends Values, Terms, Answer extends { plan: string }> {
  form: Form<V>;
  dryRun: DryRun<Terms, Answer>;
  /** Or what is still needed for them, in words. */
  terms: Terms | string;
  /** Why an order with this answer is not to be sent, if it is not. */
  objection?: (answer: Answer) => string | false;
  children: (answer: Answer) => ReactNode;
}

export function Preview<V extends Values, Terms extends object, Answer extends { plan: string }>({
  form,
  dryRun,
  terms,
  objection,
  children,
}: PreviewProps<V, Terms, Answer>): ReactNode {
  const key = typeof terms === 'string' ? undefined : JSON.stringify(terms);
  const latest = useStore(dryRun.latest);
  const tried = latest && isSame(latest.terms, terms) ? latest : undefined;
  const isDue = key !== undefined && !tried;
  const [firstKey] = useState(key);
  const pauseMs = key === firstKey ? 0 : TYPING_PAUSE_MS;
  useEffect(() => {
    if (!isDue) return undefined;
    const abort = new AbortController();
    const timer = setTimeout(() => void dryRun.run(JSON.parse(key) as Terms, abort.signal), pauseMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [dryRun, key, isDue, pauseMs]);

  const problem = tried?.answer
    ? objection?.(tried.answer)
    : isDue
      ? UNREAD
      : 'Nothing was sent, as there is no change to confirm.';
  useLayoutEffect(() => {
    form.checks.set(NAME, () => problem);
    return () => void form.checks.delete(NAME);
  });
  useDidUpdate(() => form.clearFieldError(NAME), [key, tried]);

  return (
    <section className="dry-run stack tight" aria-label="Dry run" data-path={NAME} tabIndex={-1}>
      <h3>What this would change</h3>
      {typeof terms === 'string' ? (
        <p className="muted">{terms}</p>
      ) : tried?.answer ? (
        <FoldWarning>{children(tried.answer)}</FoldWarning>
      ) : tried ? (
        <Refused error={tried.error as Error} onRetry={() => dryRun.latest.set(undefined)} />
      ) : (
        <Loading rows={2} />
      )}
      {form.errors[NAME] && (
        <p role="alert" className="dry-run-problem">
          {form.errors[NAME]}
        </p>
      )}
    </section>
  );
}

/** A conflict's issues are its causes, without the message's advice on what to give the API. */
function Refused({ error, onRetry }: { error: Error; onRetry: () => void }): ReactNode {
  const issues = error instanceof ApiError && error.code === 'CONFLICT' ? error.issues : [];
  return (
    <Alert color="red" className="failure" title="This cannot be done as it stands">
      <ul className="lines">
        {(issues.length > 0 ? issues : [error]).map(({ message }, index) => (
          <li key={index}>
            <Prose text={message} limit={2000} />
          </li>
        ))}
      </ul>
      <Button variant="default" size="xs" mt="xs" onClick={onRetry}>
        Check again
      </Button>
    </Alert>
  );
}
