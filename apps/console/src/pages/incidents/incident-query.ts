import { graphql, type ResultOf } from '../../api/graphql';

export const INCIDENT = graphql(`
  query OneIncident($id: ID!) {
    incident(id: $id) {
      id version title summary status openedAt openedBy legalHold holdsWorkspace seriousness awareAt dueAt notificationStatus role owedNotifications closedAt resolution
      scope { proposals sessions agents trees tools since until }
      notifications { position name recipient notifiedAt complete reference recordedBy recordedAt withdrawn corrections { position time by byName change reason } }
      whatIfs { position time keptBy keptByName reason whatIf question summary notes changed failed differences { proposal from to failed } }
      notes { position time author text }
    }
  }
`);

export type Incident = NonNullable<ResultOf<typeof INCIDENT>['incident']>;
