import type { Event, Grant, Principal, Proposal } from '@docket/contract';
import {
  conversationOf,
  incidentsOfProposal,
  nameOf,
  personSeenBy,
  reasonOf,
  replayOfJob,
  stepsBefore,
  tell,
  type Caller,
  type Jobs,
  type JobView,
} from '@docket/engine';
import { OperationTypeNode, type GraphQLResolveInfo } from 'graphql';
import type { RequestContext } from './context';

type Resolver<Source> = (
  source: Source,
  args: object,
  context: RequestContext,
  info: GraphQLResolveInfo,
) => unknown;

/** The few fields that are worked out from their parent and the reader, wherever that parent came from. */
export function derivedFields(jobs: Jobs): Record<string, Record<string, Resolver<never>>> {
  const field =
    <Source>(read: (caller: Caller, source: Source) => unknown): Resolver<Source> =>
    (source, _, { sender: { caller } }) =>
      caller && read(caller, source);
  // A mutation's result is the same on every retry, and these change.
  const ofProposal =
    (read: (caller: Caller, position: number, page: object) => unknown): Resolver<Proposal> =>
    ({ position }, page, { sender: { caller } }, { operation }) =>
      caller && operation.operation !== OperationTypeNode.MUTATION ? read(caller, position, page) : null;
  return {
    Principal: {
      name: field((caller, { id }: Principal) => nameOf(caller, id)),
      email: field((caller, { id }: Principal) => personSeenBy(caller, id)?.email),
      ownerName: field((caller, { owner }: Principal) => owner && nameOf(caller, owner)),
    },
    Event: {
      actorName: field((caller, { actor }: Event) => nameOf(caller, actor)),
      sentence: field(tell),
      reason: field(reasonOf),
    },
    Grant: { grantedByName: field((caller, { grantedBy }: Grant) => nameOf(caller, grantedBy)) },
    Proposal: {
      incidents: ofProposal(incidentsOfProposal),
      conversation: ofProposal(conversationOf),
      earlierSteps: ofProposal(stepsBefore),
    },
    Job: { replay: field((caller, job: JobView) => replayOfJob(caller, job, jobs)) },
  };
}
