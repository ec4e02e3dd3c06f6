import { graphql } from '../../api/graphql';
import { awaitJob } from '../../api/jobs';
import { request } from '../../api/request';

export const START_GATHERING = graphql(`
  mutation StartGathering($person: PersonInput!, $reason: String) { startGathering(person: $person, reason: $reason) { id } }
`);
const CANCEL = graphql(`mutation CancelGathering($id: ID!) { cancelJob(id: $id) { id } }`);

/** The job's result, which comes as JSON. */
export interface Gathering {
  position: number;
  found: boolean;
  counts: Record<
    'records' | 'changes' | 'conversations' | 'messages' | 'actions' | 'mentions' | 'erased',
    number
  >;
  withheld: { cause: string; explanation: string; count: number; positions: number[] }[];
  doubtful: string[];
  namesakes: string[];
  related: string[];
  relatedCount: number;
  held: { incident: string; events: number }[];
  warnings: string[];
}

export async function awaitGathering(job: string, onProgress: (share: number) => void): Promise<Gathering> {
  return (await awaitJob(job, ({ done, total }) => onProgress(total ? done / total : 0))).result as Gathering;
}

export function cancel(id: string): Promise<unknown> {
  return request(CANCEL, { id });
}
