import { HISTORIANS, PROPOSERS, type Fields } from './audiences';

export const QUERIES: Fields = {
  session: [`${HISTORIANS} AGENT`, '(id: "s") { id }'],
  sessions: [`${HISTORIANS} AGENT`, '{ nodes { id } }'],
  recording: [`${HISTORIANS} REVIEWER AGENT`, '{ messages }'],
  budgets: [HISTORIANS, '{ name }'],
};
export const MUTATIONS: Fields = {
  recordMessage: [PROPOSERS, '(session: "s", role: USER, text: "t") { position }'],
  endSession: [PROPOSERS, '(session: "s") { position }'],
  confirm: [PROPOSERS, '(proposal: "0", approve: true) { id }'],
  delegateConfirmation: [PROPOSERS, '(proposal: "0") { id }'],
};
