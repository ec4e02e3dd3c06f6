import type { InputType, Payload } from '@docket/events';
import { problemWithDesign, studyCounts, type Study, type WorkspaceState } from '@docket/kernel';
import { STUDY_COUNTS, studiesAnswer, type StudyCounts } from '@docket/stats';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { pageSize, startPosition, toPage, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { recordAndRead } from '../../core/writing/record-input';
import { refuseIfFutile } from './study-size';
import { studyViews, type StudyView } from './study-view';

export const StudyQuery = query('study', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { name }): Promise<StudyView | undefined> {
    return viewOf(caller, name, await readStudies(caller));
  },
});

export const StudiesQuery = query('studies', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<Page<StudyView> & { answer: () => string[] }> {
    const [size, from] = [pageSize(args, caller.workspace.limits), startPosition(args)];
    const all = await readStudies(caller);
    const { nodes, pageInfo } = toPage(
      all.filter(({ position }) => position >= from),
      size,
      ({ position }) => position,
    );
    return { nodes: studyViews(caller, nodes, all), pageInfo, answer: () => answerOn(all) };
  },
});

export const RegisterStudyCommand = command('registerStudy', {
  records: 'StudyRegistered',
  async run(caller, { input }): Promise<StudyView | undefined> {
    const { alpha = 0.05, kind = 'CLEAN', attemptTimeoutSeconds = 86_400, ...design } = withoutNulls(input);
    const data = { ...design, alpha, kind, attemptTimeoutSeconds };
    await readState(caller, undefined, ({ state }) => {
      // A name that is taken is a retry, or else the kernel's to refuse, as is a design that is malformed.
      if (!state.studies.has(data.name) && problemWithDesign(data) === undefined) refuseIfFutile(state, data);
    });
    return change(caller, data.name, { type: 'StudyRegistered', data });
  },
});

export const CancelStudyCommand = command('cancelStudy', {
  records: 'StudyCancelled',
  run(caller, { name, reason, expectedWithdrawals }): Promise<StudyView | undefined> {
    const data = { study: name, expectedWithdrawals: expectedWithdrawals ?? undefined };
    return change(caller, name, { type: 'StudyCancelled', data, content: { reason } });
  },
});

async function change(
  caller: Caller,
  name: string,
  payload: Payload<InputType>,
): Promise<StudyView | undefined> {
  return viewOf(caller, name, await recordAndRead(caller, payload, studiesIn));
}

function readStudies(caller: Caller): Promise<Study[]> {
  return readState(caller, undefined, ({ state }) => studiesIn(state));
}

/** A study is replaced, never edited, so it can be worked on outside the sequencer. */
function studiesIn({ studies }: WorkspaceState): Study[] {
  return [...studies.values()];
}

function viewOf(caller: Caller, name: string, all: Study[]): StudyView | undefined {
  return studyViews(
    caller,
    all.filter(({ design }) => design.name === name),
    all,
  )[0];
}

function answerOn(all: Study[]): string[] {
  const counts = Object.fromEntries(STUDY_COUNTS.map((name) => [name, 0])) as StudyCounts;
  for (const [name] of studyCounts(all)) counts[name]++;
  return studiesAnswer(counts);
}
