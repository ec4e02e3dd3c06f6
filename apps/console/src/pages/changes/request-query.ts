import { graphql, type ResultOf } from '../../api/graphql';

const VOICE = graphql(`fragment Voice on ChangeVoice { by name at reason position counts }`);

export const REQUEST = graphql(
  `query RequestedChange($id: ID!) {
    changeRequest(id: $id) {
      id status command summary expiresAt decidedAt people approvalsNeeded stale cannotApprove
      notes texts onBehalfOf records statement newKeys webhookSecret
      changes { action type summary }
      difference { changeCount changes { path before { exists value tooLarge } after { exists value tooLarge } } }
      requested { ...Voice } approvals { ...Voice } rejection { ...Voice }
    }
  }`,
  [VOICE],
);

export type Request = NonNullable<ResultOf<typeof REQUEST>['changeRequest']>;
export type Voice = ResultOf<typeof VOICE>;
