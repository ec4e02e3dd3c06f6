import { HISTORIANS, type Fields } from './audiences';

export const QUERIES: Fields = {
  activity: [HISTORIANS, '{ totalCount }'],
  job: [HISTORIANS, '(id: "none") { id }'],
  proposalCounts: [HISTORIANS, '{ total }'],
  treeHistory: [HISTORIANS, '(tree: "t") { nodes { changedBy } }'],
  lastChange: [HISTORIANS, '(tree: "t") { changedBy }'],
  whoCould: [HISTORIANS, '(resource: "tool:x") { nodes { access } }'],
  wouldPass: [HISTORIANS, '(input: { tool: "x" }) { status }'],
  unusedGrants: [HISTORIANS, '{ nodes { lastUsedAt } }'],
  jobs: [HISTORIANS, '{ id }'],
};
export const MUTATIONS: Fields = {
  startExport: [HISTORIANS, '(input: {}) { id }'],
  startReplay: [HISTORIANS, '(to: {}) { id }'],
  cancelJob: [HISTORIANS, '(id: "none") { id }'],
};
