import { exactIntervals, seededNumbers } from '@docket/stats';
import { Tiered } from './tiered';

describe('in a seeded simulation', () => {
  const [AGENTS, PROPOSALS] = [250, 60];
  const bar = { tolerance: 0.3, alpha: 0.2 };

  /** Reviews of BAD proposals are given at once, just before the deadline, or never. */
  function maturing(badRate: number, badLabels: string) {
    const next = seededNumbers(7);
    let matured = 0;
    for (let run = 0; run < AGENTS; run++) {
      const gate = new Tiered({ review: 'untilMature', reviewDeadlineSeconds: 30, maturity: bar });
      const due = new Map<number, number>();
      const hasMatured = () => gate.maturity.startsWith('MATURE');
      for (let step = 0; step < PROPOSALS && !hasMatured(); step++) {
        const [id, isBad] = [gate.submit(), next() < badRate];
        if (!isBad || badLabels === 'at once') gate.review(id, !isBad);
        else if (badLabels === 'late') due.set(step + 25, id);
        if (due.has(step)) gate.review(due.get(step)!, false);
        gate.wait(1);
      }
      if (gate.events.some(({ data }) => data.to === 'MATURE')) matured++;
    }
    return exactIntervals(0.025)({ successes: matured, trials: AGENTS });
  }

  test.each(['at once', 'late', 'never'])(
    'an agent at the tolerance matures at most alpha of the time, with BAD labels %s',
    (when) => {
      expect(maturing(bar.tolerance, when).upper).toBeLessThan(bar.alpha);
    },
  );

  test('also one that names another runtime after every BAD label', () => {
    const next = seededNumbers(7);
    const hasMatured = () => {
      const gate = new Tiered({ review: 'untilMature', maturity: bar });
      for (let step = 0; step < PROPOSALS && !gate.maturity.startsWith('MATURE'); step++) {
        const isBad = next() < bar.tolerance;
        gate.review(gate.submit(), !isBad);
        if (isBad) gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: `v${step}` });
      }
      return gate.maturity.startsWith('MATURE');
    };
    expect(Array.from({ length: AGENTS }, hasMatured).filter(Boolean).length / AGENTS).toBeLessThan(
      bar.alpha,
    );
  });

  test('and one well below it nearly always does', () => {
    expect(maturing(0.05, 'at once').lower).toBeGreaterThan(0.95);
  });
});
