import { HISTORIANS, OPERATORS, PROPOSERS, type Fields } from './audiences';

export const QUERIES: Fields = {
  assignments: ['MONITOR', '{ cursor }'],
  reviewQueue: [`${HISTORIANS} REVIEWER`, '{ totalCount }'],
  labelQueue: [`${HISTORIANS} REVIEWER`, '{ totalCount }'],
  maturity: [`${HISTORIANS} REVIEWER OBSERVER AGENT`, '(agent: "SELF", tier: "t") { status }'],
  maturities: [`${HISTORIANS} REVIEWER OBSERVER`, '{ nodes { status } }'],
  monitorAssessment: [HISTORIANS, '(tier: "t") { verdict }'],
  caseKinds: [`${HISTORIANS} REVIEWER`, ''],
  failProne: [HISTORIANS, '(tier: "t") { slack }'],
};
export const MUTATIONS: Fields = {
  judge: ['MONITOR', '(proposal: "0", verdict: OK) { position }'],
  withdraw: [PROPOSERS, '(proposal: "0") { id }'],
  drill: [OPERATORS, '(agent: "nobody", input: { tool: "x" }, truth: BAD) { id }'],
  review: ['ADMIN REVIEWER', '(proposal: "0", approve: true, reason: "r") { id }'],
  label: ['ADMIN REVIEWER', '(proposal: "0", truth: BAD) { id }'],
  demote: [OPERATORS, '(agent: "nobody", tier: "t", reason: "r") { status }'],
};
export const SUBSCRIPTIONS = ['assignments'];
