import type { UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { STEPS } from '../../domain/conversation/steps-query';
import { SESSION } from './summary';
import type { StepWindow } from './window';

const CONVERSATION = graphql(
  `
    fragment Conversation on Session {
      ...SessionSummary
      memories { name kind count unknown problem }
      earlier: steps(order: NEWEST_FIRST, first: $earlier, after: $before) { ...ConversationSteps }
      later: steps(first: $later, after: $after) { ...ConversationSteps }
    }
  `,
  [SESSION, STEPS],
);
const BY_POSITION = graphql(
  `query SessionByPosition($step: Position!, $before: String, $after: String, $earlier: Int!, $later: Int!) {
    session(position: $step) { ...Conversation }
  }`,
  [CONVERSATION],
);
const BY_PROPOSAL = graphql(
  `query SessionByProposal($id: ID!, $before: String, $after: String, $earlier: Int!, $later: Int!) {
    proposal(id: $id) { conversation { ...Conversation } }
  }`,
  [CONVERSATION],
);

export type Conversation = ResultOf<typeof CONVERSATION>;

/** A reviewer reaches a session only through one of its proposals. */
export type Lookup = 'position' | 'proposal';

export function useConversation(
  by: Lookup,
  step: number,
  shown: StepWindow,
): [UseQueryResult<unknown>, Conversation | null | undefined] {
  const direct = useApi(BY_POSITION, { step, ...shown }, { enabled: by === 'position', keepPrevious: true });
  const behind = useApi(
    BY_PROPOSAL,
    { id: String(step), ...shown },
    { enabled: by === 'proposal', keepPrevious: true },
  );
  return by === 'position' ? [direct, direct.data?.session] : [behind, behind.data?.proposal?.conversation];
}
