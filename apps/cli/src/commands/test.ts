import { Refusal, type Place } from '@docket/events';
import {
  DEFAULT_GATE_LIMITS,
  explainFailure,
  runTests,
  ScratchWorkspace,
  type TestFailure,
  type UnreachedRule,
} from '@docket/kernel';
import { EXIT, UsageError } from '../failure';
import { placeIn, readManifests, type ManifestFile } from '../manifest-file';
import { count, report, type ReportFlags } from '../output';

export interface TestFlags extends ReportFlags {
  with?: string[];
}

type Located<T> = T & { line?: number };

interface TestedFile {
  file: string;
  tests: Located<{ name: string; passed: boolean; failure?: Located<TestFailure> }>[];
  unreached: Located<UnreachedRule>[];
  notes: string[];
}

export async function test(paths: string[], flags: TestFlags): Promise<void> {
  const bases = await readManifests(flags.with ?? []);
  const files = (await readManifests(paths)).map((manifest) => testFile(manifest, bases));
  const tests = files.flatMap((each) => each.tests);
  const failed = tests.filter(({ passed }) => !passed).length;
  const passed = tests.length - failed;
  const ok = failed === 0 && passed > 0;
  report(flags, { ok, passed, failed, files }, () => [
    ...files.flatMap(describeFile),
    tests.length === 0
      ? 'There are no tests. Write them under "tests" in the manifest.'
      : `${count(tests.length, 'test')}: ${passed} passed, ${failed} failed.`,
  ]);
  if (!ok) process.exitCode = EXIT.checkFailed;
}

function testFile(manifest: ManifestFile, bases: ManifestFile[]): TestedFile {
  const [time, limits] = [new Date().toISOString(), DEFAULT_GATE_LIMITS];
  const workspace = new ScratchWorkspace(time, limits);
  for (const base of bases) finish(base, workspace.apply(base.value));
  const { file, value } = manifest;
  const idleRules = finish(manifest, workspace.apply(value));
  const { results, unreached, notes } = finish(manifest, runTests(workspace.state, value, { time, limits }));
  const located = <T extends { path: Place }>(item: T): Located<T> => ({
    ...item,
    line: manifest.lineOf([...item.path]),
  });
  return {
    file,
    tests: results.map(({ name, failure }, index) => ({
      name,
      line: manifest.lineOf(['tests', index]),
      passed: !failure,
      failure: failure && located(failure),
    })),
    unreached: unreached.map(located),
    notes: [...idleRules, ...notes],
  };
}

/** Runs the kernel's steps to their end, and gives a refusal its file and line. */
function finish<T>(manifest: ManifestFile, steps: Generator<void, T>): T {
  try {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new UsageError(`${placeIn(manifest, error.issues[0]?.path)}: ${error.message.replace(/\.$/, '')}.`);
  }
}

function describeFile({ file, tests, unreached, notes }: TestedFile): string[] {
  const lines = tests.flatMap(({ name, failure }) => {
    if (!failure) return `  ok    ${name}`;
    const [step, ...details] = explainFailure(failure);
    const indented = [`${file}, line ${failure.line}: ${step}`, ...details].map((line) => `        ${line}`);
    return [`  FAIL  ${name}`, ...indented];
  });
  if (tests.length === 0) lines.push('  It has no tests.');
  else if (unreached.length === 0) lines.push('  Every rule was reached.');
  else
    lines.push(
      `  No test reached ${count(unreached.length, 'rule')}:`,
      ...unreached.map(({ rule, line, never }) => `    line ${line}: ${rule} never ${never}`),
    );
  return [file, ...lines, ...notes.map((note) => `  ! ${note}`), ''];
}
