import { command, query } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { replayRange, startReplay } from './replay';
import { pageOfDifferences, type ReplayView } from './replay-view';

export const ReplayQuery = query('replay', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<ReplayView> {
    const replayed = await replayRange(caller, args);
    return { ...replayed, differences: (page) => pageOfDifferences(caller, replayed.differences, page) };
  },
});

export const StartReplayCommand = command('startReplay', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [Jobs],
  run: startReplay,
});
