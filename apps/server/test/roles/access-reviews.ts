import { HISTORIANS, OPERATORS, type Fields } from './audiences';

const READERS = `${HISTORIANS} REVIEWER`;

export const QUERIES: Fields = {
  accessReviews: [READERS, '{ nodes { id } }'],
  accessReview: [READERS, '(id: "0") { id }'],
  accessRows: [READERS, '(review: "0") { nodes { id } }'],
};
export const MUTATIONS: Fields = {
  startAccessReview: [OPERATORS, '(title: "t", holders: ["nobody"]) { id }'],
  decideAccess: [`${OPERATORS} REVIEWER`, '(review: "0", rows: ["0"], verdict: KEEP, reason: "r") { id }'],
  closeAccessReview: [OPERATORS, '(id: "0", reason: "r") { plan }'],
  cancelAccessReview: [OPERATORS, '(id: "0", reason: "r") { id }'],
};
