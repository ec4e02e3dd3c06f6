export type { UnreachedRule } from './coverage';
export { runTests, ScratchWorkspace, type TestReport, type TestResult } from './run-tests';
export { explainFailure, type TestFailure } from './failure';
