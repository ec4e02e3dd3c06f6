import type {
  DenialCode,
  DocketClient,
  Proposal,
  ProposalCount,
  ProposalFilter,
  ProposalStatus,
} from '@docket/client';
import { denialCode } from '@docket/events';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { describeAction, describeOutcome, oneLine } from '../histories/describe';
import { oneOf, readTableFormat } from '../histories/flags';
import { count, report, type ReportFlags } from '../output';
import { eachPage, PAGE_INFO, type Page } from '../pages';
import { layOut } from '../restart/text';
import { saveFile } from '../save-file';
import { readPeriod, showTime } from '../times';

export interface SearchFlags
  extends
    ReportFlags,
    Partial<
      Record<'agent' | 'resource' | 'reference' | 'status' | 'code' | 'tier' | 'reviewer' | 'grant', string>
    > {
  since?: string;
  until?: string;
  drills?: 'only' | 'none';
  newestFirst?: boolean;
  limit?: string;
  per?: string;
  out?: string;
}

const DEFAULT_LIMIT = 50;
const PAGE_SIZE = 200;
const CELL_LENGTH = 60;

const SEARCH = `query ($where: ProposalFilter, $order: Order, $first: Int, $after: String) {
  proposals(where: $where, order: $order, first: $first, after: $after) {
    nodes { id time agent status code explanation tree patch hidden tool args reference tiers shadow drill label { truth } }
    ${PAGE_INFO}
  }
}`;
const COUNTS = `query ($where: ProposalFilter, $per: Period) {
  proposalCounts(where: $where, per: $per) { start total approved denied pending denials { code count } }
}`;

export async function search(flags: SearchFlags): Promise<void> {
  const { agent, resource, reference, tier, reviewer, grant, drills, per, out } = flags;
  const where: ProposalFilter = {
    agent,
    resource,
    reference,
    tier,
    reviewer,
    grant,
    ...readPeriod(flags),
    status: oneOf<ProposalStatus>('--status', flags.status, ['APPROVED', 'DENIED', 'PENDING']),
    code: oneOf<DenialCode>('--code', flags.code, denialCode.options),
    drill: drills && drills === 'only',
  };
  if (where.since && where.until && where.since >= where.until)
    throw new UsageError('--until must lie after --since.');
  const order = flags.newestFirst ? 'NEWEST_FIRST' : 'OLDEST_FIRST';
  const client = connect();
  if (per !== undefined) return printCounts(client, where, per, flags);
  if (out === undefined) return printMatches(client, { where, order }, flags);

  const given = Object.entries({ ...where, order }).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(
    given.map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  const download = await client.download(`/exports/proposals.${readTableFormat(out)}?${query}`);
  await saveFile(out, download).finally(() => download.destroy());
  const position = Number(download.headers['docket-position']);
  report(flags, { file: out, position }, () => [
    `Wrote the matching proposals to ${out}, as they stood at position ${position}.`,
  ]);
}

async function printMatches(client: DocketClient, variables: object, flags: SearchFlags): Promise<void> {
  if (!/^[1-9]\d*$/.test(flags.limit ?? '1'))
    throw new UsageError('--limit takes a whole number, 1 or more.');
  const limit = Number(flags.limit ?? DEFAULT_LIMIT);
  const found: Proposal[] = [];
  const load = async (after: string | null): Promise<Page<Proposal>> => {
    const first = Math.min(PAGE_SIZE, limit + 1 - found.length);
    return (await client.request<{ proposals: Page<Proposal> }>(SEARCH, { ...variables, first, after }))
      .proposals;
  };
  for await (const page of eachPage(load)) if (found.push(...page) > limit) break;

  const [proposals, hasMore] = [found.slice(0, limit), found.length > limit];
  report(flags, { proposals, hasMore }, () => {
    if (proposals.length === 0) return ['No proposal matches. Names and references must be exact.'];
    return layOut({
      title: `${hasMore ? 'The first ' : ''}${count(proposals.length, 'proposal')}`,
      head: ['Id', 'Time', 'Agent', 'Decision', 'What', 'Reference', 'Notes'],
      rows: proposals.map(rowOf),
      note: `${hasMore ? 'More match: raise --limit, or write all with --out. ' : ''}For the story of one: docket show ID`,
    }).slice(1);
  });
}

function rowOf(proposal: Proposal): string[] {
  const { id, time, agent, reference, drill, shadow, label } = proposal;
  const notes = [drill && 'drill', shadow && 'shadow', label && `labelled ${label.truth}`].filter(Boolean);
  const texts = [describeAction(proposal), reference ?? ''].map((text) => oneLine(text, CELL_LENGTH));
  return [id, showTime(time), agent, describeOutcome(proposal), ...texts, notes.join(', ')];
}

async function printCounts(
  client: DocketClient,
  where: ProposalFilter,
  per: string,
  flags: SearchFlags,
): Promise<void> {
  const variables = { where, per: per.toUpperCase() };
  const { proposalCounts: counts } = await client.request<{ proposalCounts: ProposalCount[] }>(
    COUNTS,
    variables,
  );
  if (flags.newestFirst) counts.reverse();
  report(flags, { counts }, () => {
    if (counts.length === 0) return ['No proposal matches.'];
    return layOut({
      title: where.drill ? `Drills per ${per}` : `Proposals per ${per}, without drills`,
      head: ['From', 'Total', 'Approved', 'Denied', 'Pending', 'Denials'],
      rows: counts.map(({ start, total, approved, denied, pending, denials }) => [
        showTime(start),
        ...[total, approved, denied, pending].map((number) => number.toLocaleString('en-US')),
        denials.map((each) => `${each.count} ${each.code}`).join(', '),
      ]),
    }).slice(1);
  });
}
