import type { Event, Grant, Principal, Proposal } from '@docket/contract';
import {
  incidentsOfProposal,
  nameOf,
  personSeenBy,
  reasonOf,
  replayOfJob,
  tell,
  type Caller,
  type Jobs,
  type JobView,
} from '@docket/engine';
import type { RequestContext } from './context';

type Resolver<Source> = (source: Source, args: object, context: RequestContext) => unknown;

/** The few fields that are worked out from their parent and the reader, wherever that parent came from. */
export function derivedFields(jobs: Jobs): Record<string, Record<string, Resolver<never>>> {
  const field =
    <Source>(read: (caller: Caller, source: Source, args: object) => unknown): Resolver<Source> =>
    (source, args, { sender: { caller } }) =>
      caller && read(caller, source, args);
  return {
    Principal: {
      name: field((caller, { id }: Principal) => nameOf(caller, id)),
      email: field((caller, { id }: Principal) => personSeenBy(caller, id)?.email),
    },
    Event: {
      actorName: field((caller, { actor }: Event) => nameOf(caller, actor)),
      sentence: field(tell),
      reason: field(reasonOf),
    },
    Grant: { grantedByName: field((caller, { grantedBy }: Grant) => nameOf(caller, grantedBy)) },
    Proposal: {
      incidents: field((caller, { position }: Proposal, page) => incidentsOfProposal(caller, position, page)),
    },
    Job: { replay: field((caller, job: JobView) => replayOfJob(caller, job, jobs)) },
  };
}
