import { graphql, type ResultOf } from '../../api/graphql';
import { awaitJob } from '../../api/jobs';
import { request } from '../../api/request';
import type { OnProgress } from '../../forms/submission';

export const START_ERASURE = graphql(`
  mutation StartErasure(
    $texts: [String!]!, $onBehalfOf: [String!]!, $records: [String!]!, $secrets: Boolean!
    $reason: String!, $dryRun: Boolean!, $fingerprint: String
  ) {
    startErasure(
      texts: $texts, onBehalfOf: $onBehalfOf, records: $records, secrets: $secrets
      reason: $reason, dryRun: $dryRun, expectedFingerprint: $fingerprint
    ) { id }
  }
`);

export interface Asked {
  texts: string[];
  onBehalfOf: string[];
  records: string[];
  secrets: boolean;
}

interface Place {
  position: number;
  type: string;
  path: string;
  excerpt: string;
  keptAs?: ReturnType<typeof graphql.scalar<'KeptAs'>>;
}

/** The job's result, which comes as JSON. */
export interface Erasure {
  events: number;
  texts: {
    index: number;
    placeCount: number;
    keptCount: number;
    sparedCount: number;
    longerWords: string[];
  }[];
  onBehalfOf: { index: number; sessions: number; proposals: number }[];
  records: { index: number; found: boolean; places: string[] }[];
  distinctive: string[];
  shared: { value: string; place: string }[];
  related: string[];
  relatedCount: number;
  placeCount: number;
  places: Place[];
  keptCount: number;
  kept: Place[];
  held: { incident: string; events: number }[];
  warnings: string[];
  fingerprint?: string;
  statement?: string;
}

export async function awaitErasure(
  { startErasure }: ResultOf<typeof START_ERASURE>,
  onProgress?: OnProgress,
): Promise<Erasure> {
  const job = await awaitJob(startErasure.id, ({ done, total }) => onProgress?.(total ? done / total : 0));
  return job.result as Erasure;
}

export async function tryErasure(asked: Asked, onProgress?: OnProgress): Promise<Erasure> {
  return awaitErasure(
    await request(START_ERASURE, { ...asked, reason: 'Dry run', dryRun: true }),
    onProgress,
  );
}
