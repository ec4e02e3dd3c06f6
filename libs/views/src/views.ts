// The views are indexes into the ledger: a search finds positions, and the events come from the ledger.
import type { EntitySchema } from 'typeorm';
import { actsView } from './activity';
import { attemptsView, attemptStepsView } from './attempt-rows';
import { badLabelsView } from './bad-label-rows';
import { jobParts, jobs } from './job-store';
import { lateTermsView } from './late-terms';
import { proposalsView } from './proposal-rows';
import { sessionStepsView, sessionsView } from './session-rows';
import { defineTable, type View } from './table';
import { termsView } from './terms';
import { verdictsView } from './verdict-rows';
import { wordsView } from './word-rows';

/** To add a view, define it in a file of its own and list it here. */
export const VIEWS = [
  proposalsView,
  termsView,
  lateTermsView,
  attemptsView,
  attemptStepsView,
  verdictsView,
  actsView,
  badLabelsView,
  // Before the summaries, so that a step's range is cleared before they write to it.
  sessionStepsView,
  sessionsView,
  wordsView,
] as View[];

export interface CursorRow {
  workspace: string;
  size: number;
  /** Shows whether the views were made from this ledger, or from one that a restore has replaced. */
  last_leaf_hash: string;
}

export const cursors = defineTable<CursorRow>({
  name: 'view_cursors',
  columns: { workspace: 'text', size: 'bigint', last_leaf_hash: 'text' },
  key: ['workspace'],
});

export const TABLES = [cursors, jobs, jobParts, ...VIEWS.map(({ table }) => table)] as EntitySchema[];
