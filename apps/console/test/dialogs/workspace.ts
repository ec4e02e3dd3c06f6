import { serve } from '@test/server';
import { seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

export const cases = [
  dialogCase({
    name: 'Halt',
    setUp: async () => ({ path: '/agents' }),
    open: 'Halt',
    meanwhile: (colleague) => colleague.order('halt'),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'TransitionOrdered',
  }),
  dialogCase({
    name: 'Lift halt',
    setUp: (admin) => admin.order('halt').then(() => ({ path: '/agents', halters: ['admin', 'colleague'] })),
    open: 'Lift halt',
    fill: (dialog, { halters }) => seeText(dialog, `Halted by ${halters.shift()}`),
    meanwhile: (colleague) => colleague.order('liftHalt').then(() => colleague.order('halt')),
    conflict: /colleague/,
    effect: 'TransitionOrdered',
  }),
  dialogCase({
    name: 'Correct the clock',
    // On a server of its own, whose clock can be moved.
    async setUp() {
      const { admin, clock } = await serve('sqlite');
      clock.offsetMs = 365 * 86_400_000;
      await admin.register('early');
      clock.offsetMs = 0;
      return { path: '/agents', admin };
    },
    open: 'Correct the clock',
    meanwhile: (colleague) => colleague.order('suspend', 'early'),
    effect: 'ClockCorrected',
  }),
];
