import type { KeptDifference, KeptWhatIf, ReportSection } from '@docket/contract';
import { minuteOf, shorten } from '../../../core/sentences/words';
import { table } from '../composer';

const QUOTED_LENGTH = 4000;
const OUTCOMES = { APPROVED: 'approved', DENIED: 'denied', PENDING: 'left waiting' };

/** None if no what-if was kept. */
export function whatIfs(kept: KeptWhatIf[]): ReportSection[] {
  if (kept.length === 0) return [];
  return [
    {
      key: 'whatIfs',
      title: 'What would have happened',
      text: "Docket decided the incident's proposals again under other rules, and recorded each answer as it then stood. Each decision is judged against history as it was: one change does not lead to another, except through a budget.",
      figures: [],
      charts: [],
      tables: kept.flatMap((each) => table(`What-if ${each.position}`, ['Part', 'Value'], rowsOf(each))),
    },
  ];
}

function rowsOf(kept: KeptWhatIf): string[][] {
  const { question, summary, notes, differences, changed, failed, keptBy, keptByName, time, reason } = kept;
  const { policy, manifest } = (kept.whatIf ?? {}) as Record<string, unknown>;
  const unlisted = changed + failed - differences.length;
  return [
    ['Question', question.join('\n')],
    ['The policy', quoted(policy)],
    ['The manifest', quoted(manifest)],
    ['Answer', [summary, ...notes].join('\n')],
    ['Decisions', [...grouped(differences), ...(unlisted > 0 ? [`And ${unlisted} more.`] : [])].join('\n')],
    ['Kept', `By ${keptByName ?? keptBy} on ${minuteOf(time)}: ${reason}`],
  ].filter(([, text]) => text !== '');
}

function quoted(document: unknown): string {
  return document === undefined || document === null ? '' : shorten(JSON.stringify(document), QUOTED_LENGTH);
}

function grouped(differences: KeptDifference[]): string[] {
  const proposals = new Map<string, string[]>();
  for (const { proposal, from, to, failed } of differences) {
    const change = failed
      ? 'A rule fails on'
      : from === to
        ? `Still ${OUTCOMES[to]}, for another reason`
        : `${OUTCOMES[from].replace(/^./, (first) => first.toUpperCase())} at the time, and would have been ${OUTCOMES[to]}`;
    proposals.set(change, [...(proposals.get(change) ?? []), proposal]);
  }
  return [...proposals].map(([change, ids]) => `${change}: ${ids.join(', ')}.`);
}
