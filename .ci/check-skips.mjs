// Reads Jest's results. It names every test that did not run, and fails if one should have read the shared data.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const { testResults } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const testsIn = new Map(testResults.map((file) => [relative('.', file.name), file.assertionResults]));
const hasRun = ({ status }) => status === 'passed' || status === 'failed';

for (const [file, tests] of testsIn) {
  for (const { fullName } of tests.filter((test) => !hasRun(test)))
    console.log(`Skipped in ${file}: ${fullName}`);
}

if (process.env.DOCKET_TEST_SHARED || existsSync('../shared')) {
  // Found on disk, so that a file which Jest never picked up counts too.
  const unrun = ['apps', 'libs', 'test']
    .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => join(top, path)))
    .filter(
      (file) => file.endsWith('.spec.ts') && / from '@test\/shared';$/m.test(readFileSync(file, 'utf8')),
    )
    .filter((file) => !testsIn.get(file)?.length || !testsIn.get(file).every(hasRun));
  for (const file of unrun) console.error(`The shared data is here, but not every test in ${file} ran.`);
  if (unrun.length > 0) process.exitCode = 1;
}
