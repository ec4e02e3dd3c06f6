import { HISTORIANS, type Fields } from './audiences';

export const QUERIES: Fields = {
  incident: [HISTORIANS, '(id: "0") { id }'],
  incidents: [HISTORIANS, '{ nodes { id } }'],
};
export const MUTATIONS: Fields = {
  openIncident: [HISTORIANS, '(input: { title: "t", scope: {} }) { id }'],
  scopeIncident: [HISTORIANS, '(incident: "0", scope: {}, reason: "r") { id }'],
  noteIncident: [HISTORIANS, '(incident: "0", text: "t") { id }'],
  placeLegalHold: [HISTORIANS, '(incident: "0", reason: "r") { id }'],
  releaseLegalHold: [HISTORIANS, '(incident: "0", reason: "r") { id }'],
  assessIncident: [HISTORIANS, '(incident: "0", seriousness: SERIOUS, reason: "r") { id }'],
  recordNotification: [HISTORIANS, '(incident: "0", input: { name: "n", recipient: AUTHORITY }) { id }'],
  correctNotification: [
    HISTORIANS,
    '(incident: "0", notification: 0, input: { name: "n" }, reason: "r") { id }',
  ],
  withdrawNotification: [HISTORIANS, '(incident: "0", notification: 0, reason: "r") { id }'],
  keepWhatIf: [HISTORIANS, '(incident: "0", whatIf: { policy: {} }, reason: "r") { id }'],
  closeIncident: [HISTORIANS, '(incident: "0", resolution: "r") { id }'],
  reopenIncident: [HISTORIANS, '(incident: "0", reason: "r") { id }'],
};
