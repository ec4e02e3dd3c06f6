import { differences, formatPointer, nodeAt, parsePointer } from '@docket/json';
import { naivePatch } from '@test/naive-patch';
import fc from 'fast-check';
import { MAX_PLACES, placesOf } from '../src/pages/decisions/patch-places';
import { stageStates, type Progress } from '../src/pages/decisions/stage-states';
import { changesBetween } from '../src/ui/changes';

test("the places that are fetched for a patch show all of the kernel's difference, once", () => {
  const tree = {
    list: [1, 2, [3, 4]],
    'a/b': { '0': 1, x: { y: 2 } },
    a: { b: 1, c: 2, d: 3 },
    ab: 5,
    z: null,
  };
  const path = fc.constantFrom(
    ...'/list/0 /list/- /list/2/0 /list/2 /list /a~1b/0 /a~1b/x/y /a~1b/x /a /a/b /a/c /a/d /a/e /ab /z /new'.split(
      ' ',
    ),
    '',
  );
  const operation = fc.record({
    op: fc.constantFrom('add', 'replace', 'remove', 'move', 'copy'),
    path,
    from: path,
    value: fc.constantFrom(7, null, [8], { b: 9 }),
  });
  let longest = 0;
  fc.assert(
    fc.property(fc.array(operation, { maxLength: 14, size: 'max' }), (tried) => {
      let after: any = tree;
      const patch = tried.filter((each) => {
        const patched = naivePatch(after, [each]);
        if (patched !== undefined) after = patched;
        return patched !== undefined;
      });
      longest = Math.max(longest, patch.length);
      const places = placesOf(patch);
      const at = (value: any, place: string) => nodeAt(value, parsePointer(place)!);
      const shown = places.flatMap((place) => changesBetween(at(tree, place), at(after, place), place));

      expect(places.length).toBeLessThanOrEqual(MAX_PLACES);
      expect(shown.map((change) => change.path).sort()).toEqual(
        differences(tree, after)
          .map((each) => formatPointer(each.path))
          .sort(),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(longest).toBeGreaterThan(MAX_PLACES);
});

const PLAIN: Progress = {
  status: 'DENIED',
  isPatch: true,
  wasRouted: false,
  needsMonitors: false,
  needsReview: false,
  wasPutToReview: false,
  wasReviewed: false,
};
const ROUTED = { wasRouted: true, needsMonitors: true, needsReview: true };

test.each<[Partial<Progress>, string]>([
  [{ status: 'APPROVED' }, 'passed passed passed passed unneeded unneeded'],
  [{ deniedAt: 'STANDING' }, 'failed unreached unreached unreached unreached unreached'],
  [{ deniedAt: 'SHAPE' }, 'passed failed unreached unreached unreached unreached'],
  [{ ...ROUTED, deniedAt: 'WITHDRAWAL' }, 'passed passed passed passed failed unreached'],
  [{ deniedAt: 'GRANTS' }, 'passed passed failed unreached unreached unreached'],
  [{ deniedAt: 'INVARIANTS' }, 'passed passed passed failed unreached unreached'],
  [{ ...ROUTED, deniedAt: 'MONITORS' }, 'passed passed passed passed failed unreached'],
  [{ ...ROUTED, status: 'PENDING' }, 'passed passed passed passed waiting unreached'],
  [{ ...ROUTED, deniedAt: 'REVIEW', wasPutToReview: true }, 'passed passed passed passed passed failed'],
  [{ ...ROUTED, deniedAt: 'STANDING' }, 'passed passed passed passed unknown unknown failed'],
  [
    { ...ROUTED, deniedAt: 'FRESHNESS', wasPutToReview: true, wasReviewed: true },
    'passed passed passed passed passed passed failed',
  ],
])('the stages of %j are: %s', (progress, states) => {
  expect(
    stageStates({ ...PLAIN, ...progress })
      .map(([, state]) => state)
      .join(' '),
  ).toBe(states);
});
