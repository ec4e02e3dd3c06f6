import { HISTORIANS, type Fields } from './audiences';

export const QUERIES: Fields = {
  changeControl: [HISTORIANS, '{ enabled }'],
  changeRequests: [HISTORIANS, '{ nodes { id } }'],
  changeRequest: [HISTORIANS, '(id: "1") { id }'],
};
export const MUTATIONS: Fields = {
  requestChange: ['ADMIN OPERATOR', '(reason: "r") { id }'],
  approveChange: ['ADMIN OPERATOR', '(id: "1", reason: "r") { id }'],
  rejectChange: ['ADMIN OPERATOR', '(id: "1", reason: "r") { id }'],
};
