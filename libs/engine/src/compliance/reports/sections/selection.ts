// Which sections a report keeps. It loses no figure by this, and the first page tells every gap.
import type { ReportSection } from '@docket/contract';
import type { Composer } from '../composer';

/** What a timeline tells event by event. */
const REPEATING = ['decisions', 'denials', 'sessions', 'overrides', 'treeOrders', 'calls'];
const NOTABLE_CHANGES = ['changes/applied', 'changes/declined', 'changes/weakened', 'changes/recoveries'];

export function hasSomethingToShow({ figures, charts, tables }: ReportSection): boolean {
  return figures.some(({ value }) => value > 0) || charts.length + tables.length > 0;
}

/** For an incident whose timeline is short enough to read whole: only what that does not say. */
export function besideTimeline(the: Composer, section: ReportSection): ReportSection[] {
  const { key, figures } = section;
  if (REPEATING.includes(key)) return [];
  if (key === 'changeControl')
    return figures.some((each) => NOTABLE_CHANGES.includes(each.key) && each.value > 0) ? [section] : [];
  // Only its first table, which times each stop.
  if (key === 'stops')
    return the.valueOf('stops/all') > 0
      ? [{ ...section, figures: [], charts: [], tables: section.tables.slice(0, 1) }]
      : [];
  if (key === 'permissions') return [{ ...section, title: 'What the decisions rested on', figures: [] }];
  if (key === 'monitors')
    return the.namesUnder('tiers').length > 0 ? [{ ...section, figures: [], charts: [], tables: [] }] : [];
  if (key !== 'integrity') return [section];
  const isRoutine = ({ key }: { key: string }): boolean => key === 'ledger/events' || key === 'ledger/ageMs';
  return [figures.some((each) => each.value > 0 && !isRoutine(each)) ? section : { ...section, figures: [] }];
}
