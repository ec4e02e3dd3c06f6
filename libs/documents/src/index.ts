export * from './markup';
export * from './personal-data/draw';
export * from './personal-data/file';
export * from './report/draw';
export { clauseTable, damageIn, groundsOf, STATUSES, summarize } from './report/outline';
export { drawTable, STYLE } from './report/page';
export { codeOf, visible } from './report/visible';
export * from './show-time';
export { verifierPage } from './verifier-page';
