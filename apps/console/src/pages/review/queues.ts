// The two queues, which differ only in what is here.
import { graphql } from '../../api/graphql';
import { PROPOSAL_ROW } from '../../domain/proposal';
import type { Verdict } from '../../domain/verdict-dialogs';

export const PAGE_SIZE = 20;

export interface Choice {
  verdict: Verdict;
  label: string;
  key: string;
  color: string;
}

const reviews = {
  name: 'reviews',
  title: 'To approve',
  order: graphql(`query ReviewOrder { queue: reviewQueue(first: 0) { ids } }`),
  page: graphql(
    `query ReviewPage($first: Int!, $after: String) {
      queue: reviewQueue(first: $first, after: $after) { nodes { deadline proposal { ...ProposalRow } } }
    }`,
    [PROPOSAL_ROW],
  ),
  choices: [
    { verdict: 'approve', label: 'Approve', key: 'a', color: 'green' },
    { verdict: 'reject', label: 'Reject', key: 'r', color: 'red' },
  ] as Choice[],
  whenEmpty: 'Nothing waits for approval',
  purpose: 'A proposal comes here when its tier asks for a review.',
  afterDeadline: 'After that it is denied, and counts against the agent.',
};

export type QueueKind = typeof reviews;

const labels: QueueKind = {
  name: 'labels',
  title: 'To label',
  order: graphql(`query LabelOrder { queue: labelQueue(first: 0) { ids } }`),
  page: graphql(
    `query LabelPage($first: Int!, $after: String) {
      queue: labelQueue(first: $first, after: $after) { nodes { deadline proposal { ...ProposalRow } } }
    }`,
    [PROPOSAL_ROW],
  ),
  choices: [
    { verdict: 'GOOD', label: 'Good', key: 'g', color: 'green' },
    { verdict: 'BAD', label: 'Bad', key: 'b', color: 'red' },
  ],
  whenEmpty: 'Nothing waits for a label',
  purpose: 'A mature agent acts without review, and a sample of what it did comes here afterwards.',
  afterDeadline: 'After that its agent is reviewed again, until this has a label.',
};

export const QUEUES = { reviews, labels };
