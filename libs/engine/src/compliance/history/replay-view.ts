import { Readable } from 'node:stream';
import { splitLines } from '@docket/formats';
import type { JobView } from '../../core/jobs/job-view';
import { Jobs } from '../../core/jobs/jobs';
import { loadPage, pageSize, startPosition, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from '../../gate/proposals/proposal-view';
import type { LabelledDifference } from './flips';
import type { ReplayFigures } from './replay';

type DifferenceView = Omit<Partial<LabelledDifference>, 'proposal'> & { proposal: ProposalView };

export interface ReplayView extends ReplayFigures {
  differences: (page: PageArgs) => Promise<Page<DifferenceView>>;
}

export function replayOfJob(
  caller: Caller,
  { id, kind, result, file }: JobView,
  jobs: Jobs,
): ReplayView | undefined {
  if (kind !== 'REPLAY' || !file) return undefined;
  return {
    ...(result as ReplayFigures),
    differences: (page) => pageOfDifferences(caller, stored(jobs, caller, id, file.bytes), page),
  };
}

async function* stored(
  jobs: Jobs,
  { workspace }: Caller,
  id: string,
  bytes: number,
): AsyncGenerator<LabelledDifference> {
  const pace = workspace.pacer.begin();
  const file = Readable.from(jobs.readFile({ workspace: workspace.name, id }, bytes), { objectMode: false });
  for await (const lines of splitLines(file.setEncoding('utf8'))) {
    yield* lines.map((line) => JSON.parse(line) as LabelledDifference);
    await pace();
  }
}

export async function pageOfDifferences(
  caller: Caller,
  differences: Iterable<LabelledDifference> | AsyncIterable<LabelledDifference>,
  page: PageArgs,
): Promise<Page<DifferenceView>> {
  const [from, size] = [startPosition(page), pageSize(page, caller.workspace.limits)];
  const byProposal = new Map<number, LabelledDifference>();
  for await (const difference of differences) {
    if (difference.proposal >= from) byProposal.set(difference.proposal, difference);
    if (byProposal.size > size) break;
  }
  return loadPage(caller, [...byProposal.keys()], size, async (part) =>
    (await loadProposals(caller, part)).map((proposal) => {
      const { position, bytes } = proposal;
      // A job that an earlier release ran has no reasons in its file.
      return { reasons: [], ...byProposal.get(position), proposal, position, bytes };
    }),
  );
}
