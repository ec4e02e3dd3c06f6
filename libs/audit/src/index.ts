export * from './manifest';
export { overviewPage, criteriaCsv, gapsInWords, type Overview } from './pages/overview';
export { verifyingPage } from './pages/verifying';
export { TABLES, type TableName } from './tables';
export { MAX_SAMPLE_SIZE, problemWithSeed } from './tables/sample';
export { factsOf, headingsOf, type Row, type Scope, type Table, type Tabulator } from './tables/table';
