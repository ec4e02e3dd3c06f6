import { graphql, type Schema } from '../../api/graphql';
import { awaitJob } from '../../api/jobs';
import type { OnProgress, Send } from '../../forms/submission';

const START = graphql(`
  mutation StartReport($input: ReportInput!) { startReport(input: $input) { id } }
`);

export interface Recounted {
  figure: string;
  issued: number;
  now: number;
}

interface Counted {
  report: string;
  /** These two only for a report that is counted again. */
  differences?: Recounted[];
  revised?: Recounted[];
}

export async function countReport(
  input: Schema<'ReportInput'>,
  send: Send,
  onProgress?: OnProgress,
): Promise<Counted> {
  const { startReport } = await send(START, { input });
  const job = await awaitJob(startReport.id, ({ done, total }) => onProgress?.(total ? done / total : 0));
  return job.result as Counted;
}
