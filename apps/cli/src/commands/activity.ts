import type { Activity, ActivityConnection, ActivityFilter, ActivityKind } from '@docket/client';
import { actKind } from '@docket/events';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { oneOf, readTableFormat, readWhole } from '../histories/flags';
import { count, report, type ReportFlags } from '../output';
import { eachPage, PAGE_INFO } from '../pages';
import { saveFile } from '../save-file';
import { readPeriod, showTime } from '../times';

export interface ActivityFlags
  extends
    ReportFlags,
    Partial<Record<'person' | 'subject' | 'kind' | 'since' | 'until' | 'batch' | 'limit' | 'out', string>> {
  oldestFirst?: boolean;
}

const DEFAULT_LIMIT = 50;
const PAGE_SIZE = 100;
const CAPTIONS: Record<string, string> = {
  AccessReviewStarted: 'Title',
  IncidentOpened: 'Title',
  IncidentNoted: 'Note',
  IncidentClosed: 'Resolution',
};

const ACTIVITY = `query ($where: ActivityFilter, $order: Order, $first: Int, $after: String) {
  activity(where: $where, order: $order, first: $first, after: $after) {
    nodes { position time kind type actor actorName sentence reason erased subjects changes { what before after } changeCount filters count }
    totalCount
    ${PAGE_INFO}
  }
}`;

export async function activity(flags: ActivityFlags): Promise<void> {
  const { person, subject, kind, out } = flags;
  const where: ActivityFilter = {
    person,
    subject,
    kinds: kind
      ?.split(',')
      .map(
        (each) =>
          oneOf<ActivityKind>('--kind', each.trim().replace('-', '_'), actKind.options) as ActivityKind,
      ),
    ...readPeriod(flags),
    batch: readWhole('--batch', flags.batch),
  };
  if (where.since && where.until && where.since >= where.until)
    throw new UsageError('--until must lie after --since.');
  const order = flags.oldestFirst ? 'OLDEST_FIRST' : 'NEWEST_FIRST';
  if (out !== undefined) return write(out, { ...where, order }, flags);

  const limit = readWhole('--limit', flags.limit) ?? DEFAULT_LIMIT;
  const client = connect();
  const acts: Activity[] = [];
  let totalCount: number | undefined;
  let hasMore = false;
  const load = async (after: string | null): Promise<ActivityConnection> => {
    const first = Math.min(PAGE_SIZE, limit - acts.length);
    const page = (
      await client.request<{ activity: ActivityConnection }>(ACTIVITY, { where, order, first, after })
    ).activity;
    totalCount ??= page.totalCount;
    hasMore = page.pageInfo.hasNextPage;
    return page;
  };
  for await (const page of eachPage(load)) if (acts.push(...page) >= limit) break;

  report(flags, { activity: acts, totalCount, hasMore }, () =>
    acts.length === 0
      ? ['No act matches.']
      : [
          `${count(totalCount ?? 0, 'act')}, ${flags.oldestFirst ? 'oldest' : 'newest'} first`,
          ...acts.flatMap(linesOn),
          ...(hasMore ? ['', 'More match: raise --limit, or write all with --out.'] : []),
        ],
  );
}

async function write(file: string, parameters: object, flags: ActivityFlags): Promise<void> {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
  const download = await connect().download(`/exports/activity.${readTableFormat(file)}?${query.toString()}`);
  await saveFile(file, download).finally(() => download.destroy());
  const position = Number(download.headers['docket-position']);
  report(flags, { file, position }, () => [
    `Wrote the matching acts to ${file}, up to position ${position}.`,
  ]);
}

function linesOn(act: Activity): string[] {
  const { position, time, sentence, reason, erased, changes, changeCount } = act;
  const details = [
    ...(reason
      ? [`${CAPTIONS[act.type] ?? 'Why'}: ${reason}`]
      : erased
        ? ['An erasure or retention has removed content from it.']
        : []),
    ...changes.map(({ what, before, after }) => `${what}: ${before ?? '(none)'} -> ${after ?? '(none)'}`),
    ...(changeCount > changes.length ? [`And ${count(changeCount - changes.length, 'more change')}.`] : []),
    ...act.filters.map((filter) => `Filter: ${filter}`),
    ...(act.count > 1 ? [`To list them, add: --batch ${position}`] : []),
  ];
  // Others wrote these texts, so no line of theirs may begin where an act's does.
  const indent = (text: string): string => text.replaceAll('\n', '\n      ');
  return ['', `${showTime(time)}  ${indent(sentence)}`, ...details.map((text) => `    ${indent(text)}`)];
}
