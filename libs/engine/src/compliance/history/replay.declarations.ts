import { command, query, rolesFor } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { keepWhatIf } from './keep-what-if';
import { replayRange, startReplay } from './replay';
import { replayView, type ReplayView } from './replay-view';

export const ReplayQuery = query('replay', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { keepsFilter: false },
  async run(caller, args): Promise<ReplayView> {
    const replayed = await replayRange(caller, args);
    return replayView(caller, replayed, () => replayed.differences);
  },
});

export const StartReplayCommand = command('startReplay', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { keepsFilter: false },
  isAlone: true,
  inject: [Jobs],
  run: startReplay,
});

export const KeepWhatIfCommand = command('keepWhatIf', {
  roles: rolesFor('WhatIfKept'),
  isAlone: true,
  inject: [Jobs],
  run: keepWhatIf,
});
