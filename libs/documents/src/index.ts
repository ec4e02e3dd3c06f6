export * from './markup';
export * from './report/draw';
export { damageIn, summarize } from './report/outline';
export { codeOf } from './report/visible';
export * from './show-time';
export { verifierPage } from './verifier-page';
