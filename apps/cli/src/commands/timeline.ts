import { DocketError, type Redecision, type TimelineStep, type TreeValue } from '@docket/client';
import { connect } from '../connect';
import { EXIT } from '../failure';
import { eachPage, PAGE_INFO, type Page } from '../pages';
import { showTime } from '../times';
import { count, print, report, type ReportFlags } from '../output';

export interface TimelineFlags extends ReportFlags {
  tree?: string;
  path?: string;
}

const TIMELINE = `query ($id: ID!, $tree: ID, $path: String, $after: String, $whole: Boolean!, $json: Boolean!) {
  incident(id: $id) {
    timeline(tree: $tree, path: $path, first: 200, after: $after) {
      nodes {
        position time kind inScope summary redecision
        event @include(if: $json) { type actor cause data content contentState }
        tree {
          name changeCount changes { path before { ...value } after { ...value } }
          ... @include(if: $whole) { before { ...value } after { ...value } }
        }
      }
      ${PAGE_INFO}
    }
  }
}
fragment value on TreeValue { exists value tooLarge version }`;

const REDECISIONS: Record<Exclude<Redecision, 'MATCHED'>, string> = {
  DIVERGED: 'DIVERGES when decided again',
  ERASED: 'cannot be decided again, since content was erased',
};

/** Prints each page as it comes, unless the whole must be one JSON value. */
export async function timeline(id: string, flags: TimelineFlags): Promise<void> {
  const client = connect();
  const { tree, path, json = false } = flags;
  const showsTree = (tree ?? path) !== undefined;
  const load = async (after: string | null): Promise<Page<TimelineStep>> => {
    const variables = { id, tree, path, after, json, whole: json || showsTree };
    const { incident } = await client.request<{ incident: { timeline: Page<TimelineStep> } | null }>(
      TIMELINE,
      variables,
      {
        timeoutMs: 0,
      },
    );
    if (!incident) throw new DocketError('NOT_FOUND', `There is no incident ${id}.`);
    return incident.timeline;
  };
  const tally: Record<Redecision, number> = { MATCHED: 0, DIVERGED: 0, ERASED: 0 };
  const steps: TimelineStep[] = [];
  for await (const page of eachPage(load)) {
    for (const { redecision } of page) tally[redecision]++;
    if (json) steps.push(...page);
    else print(page.flatMap((step) => describeStep(step, showsTree ? (path ?? '') : undefined)));
  }
  const total = Object.values(tally).reduce((sum, each) => sum + each);
  const others = Object.entries(REDECISIONS).flatMap(([name, words]) => {
    const number = tally[name as Redecision];
    return number === 0 ? [] : `${count(number, 'step')}: ${words}.`;
  });
  report(flags, { steps }, () => [
    '',
    `Deciding again agrees at ${tally.MATCHED} of ${count(total, 'step')}.`,
    ...others,
  ]);
  if (tally.DIVERGED > 0) process.exitCode = EXIT.checkFailed;
}

function describeStep(
  { position, time, summary, inScope, redecision, tree }: TimelineStep,
  path: string | undefined,
): string[] {
  const details = redecision === 'MATCHED' ? [] : [`This ${REDECISIONS[redecision]}.`];
  if (tree) {
    const { name, changes, changeCount } = tree;
    for (const each of changes)
      details.push(`${name}${each.path}: ${show(each.before)} -> ${show(each.after)}`);
    if (changeCount > changes.length)
      details.push(`...and ${count(changeCount - changes.length, 'more change')}`);
    if (path !== undefined && changeCount > 0) details.push(`${name}${path} was ${show(tree.before)}`);
    if (path !== undefined) details.push(`${name}${path} is ${show(tree.after)}`);
  }
  const oneLine = (text: string): string => text.replaceAll('\n', ' ');
  return [
    `${String(position).padStart(7)}  ${showTime(time)}  ${inScope ? '' : 'In the same session: '}${oneLine(summary)}`,
    ...details.map((detail) => `${' '.repeat(11)}${oneLine(detail)}`),
  ];
}

function show({ exists, tooLarge, value }: TreeValue): string {
  if (tooLarge) return '(too large to show; narrow it with --path)';
  return exists ? JSON.stringify(value) : '(nothing)';
}
