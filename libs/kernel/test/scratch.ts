import { readDocument } from '@docket/formats';
import { DEFAULT_GATE_LIMITS as limits, runTests, ScratchWorkspace } from '../src';

export const TODAY = '2027-06-01T00:00:00.000Z';

export function finish<T>(steps: Generator<void, T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export const yaml = (text: string): any => readDocument('docket.yaml', text).value;

/** What `docket test` does with one manifest. */
export function tested(manifest: unknown, time = TODAY) {
  const workspace = new ScratchWorkspace(time, limits);
  finish(workspace.apply(manifest));
  return finish(runTests(workspace.state, manifest, { time, limits }));
}
