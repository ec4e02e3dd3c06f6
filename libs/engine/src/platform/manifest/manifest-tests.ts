import { Refusal } from '@docket/events';
import { explainFailure, runTests, type WorkspaceState } from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import type { Limits } from '../../core/config/limits';

/** The workspace's own writes wait for its tests, all but the urgent ones. */
const MAX_TEST_SECONDS = 10;
const MAX_FAILURES_SHOWN = 5;

/** `applied` is the state as the manifest would leave it. */
export function* refuseIfTestsFail(
  applied: WorkspaceState,
  manifest: unknown,
  time: string,
  limits: Limits,
): Steps<void> {
  const { results, notes } = yield* inLimitedTime(runTests(applied, manifest, { time, limits }));
  const failed = results.flatMap(({ name, failure }) =>
    failure
      ? { path: failure.path, message: `${JSON.stringify(name)}, ${explainFailure(failure).join('\n  ')}` }
      : [],
  );
  if (failed.length === 0) return;
  const issues = failed.slice(0, MAX_FAILURES_SHOWN);
  const heading = `${failed.length} of the manifest's ${results.length} tests failed, under the rules that the workspace would have.`;
  const lines = [heading, ...issues.map(({ message }) => message), ...notes];
  throw new Refusal('BAD_INPUT', lines.join('\n'), { issues });
}

/** Only their own time counts, so that a busy server refuses nothing that an idle one would take. */
function* inLimitedTime<T>(steps: Steps<T>): Steps<T> {
  for (let spentMs = 0; spentMs < MAX_TEST_SECONDS * 1000;) {
    const startMs = performance.now();
    const step = steps.next();
    if (step.done) return step.value;
    spentMs += performance.now() - startMs;
    yield;
  }
  const problem = `they take over ${MAX_TEST_SECONDS} seconds. Move some to another file, and run that with "docket test --with"`;
  throw new Refusal('TOO_LARGE', problem).within(['tests']);
}
