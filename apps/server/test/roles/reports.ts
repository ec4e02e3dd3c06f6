import { HISTORIANS, type Fields } from './audiences';

export const QUERIES: Fields = {
  report: [HISTORIANS, '(id: "0") { id }'],
  reports: [HISTORIANS, '{ nodes { id } }'],
  figureEvents: [HISTORIANS, '(report: "0", figure: "f") { nodes { type } }'],
};
export const MUTATIONS: Fields = {
  startAuditPackage: [HISTORIANS, '(input: { sampleSize: 0 }) { id }'],
  startReport: [HISTORIANS, '(input: { again: "0" }) { id }'],
};
