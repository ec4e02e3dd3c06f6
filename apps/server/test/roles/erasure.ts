import { ANYONE, HISTORIANS, type Fields } from './audiences';

export const QUERIES: Fields = {
  inclusionProof: [HISTORIANS, '(position: 0) { proof }'],
  lastErasure: [ANYONE, ''],
  retention: [HISTORIANS, '{ days }'],
};
export const MUTATIONS: Fields = {
  erase: ['ADMIN', '(texts: ["nobody at all"], reason: "r", dryRun: true) { events }'],
  startErasure: ['ADMIN', '(texts: ["nobody at all"], reason: "r", dryRun: true) { id }'],
  startGathering: ['ADMIN AUDITOR', '(person: { texts: ["nobody at all"] }) { id }'],
  setRetention: ['ADMIN', '(reason: "r") { days }'],
  applyRetention: ['ADMIN', '(dryRun: true, days: 400) { events }'],
  startRetention: ['ADMIN', '(dryRun: true, days: 400) { id }'],
};
