import type { Study } from '@docket/contract';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { pageSize, startPosition, toPage, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { recordAndRead } from '../../core/writing/record-input';
import { studyView } from './study-view';

export const StudyQuery = query('study', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { name }): Promise<Study | undefined> {
    // A study is replaced, never edited, so it can be worked on outside the sequencer.
    const study = await readState(caller, undefined, ({ state }) => state.studies.get(name));
    return study && studyView(study);
  },
});

export const StudiesQuery = query('studies', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<Page<Study>> {
    const [size, from] = [pageSize(args, caller.workspace.limits), startPosition(args)];
    const all = await readState(caller, undefined, ({ state }) => [...state.studies.values()]);
    const { nodes, pageInfo } = toPage(
      all.filter(({ position }) => position >= from),
      size,
      ({ position }) => position,
    );
    return { nodes: nodes.map(studyView), pageInfo };
  },
});

export const RegisterStudyCommand = command('registerStudy', {
  records: 'StudyRegistered',
  async run(caller, { input }): Promise<Study | undefined> {
    const { alpha = 0.05, kind = 'CLEAN', attemptTimeoutSeconds = 86_400, ...design } = withoutNulls(input);
    const data = { ...design, alpha, kind, attemptTimeoutSeconds };
    const study = await recordAndRead(caller, { type: 'StudyRegistered', data }, ({ studies }) =>
      studies.get(input.name),
    );
    return study && studyView(study);
  },
});
