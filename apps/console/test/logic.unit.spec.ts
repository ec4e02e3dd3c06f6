import { generateKeyPairSync } from 'node:crypto';
import { differences, formatPointer, nodeAt, parsePointer } from '@docket/json';
import { naivePatch } from '@test/naive-patch';
import { serve } from '@test/server';
import { formatVerifierKey } from '@docket/proof';
import fc from 'fast-check';
import { checkInclusion } from '../src/domain/proof';
import { MAX_PLACES, placesOf } from '../src/pages/decisions/patch-places';
import { stageStates, type Course } from '../src/pages/decisions/stage-states';
import { changesBetween } from '../src/ui/changes';

test("the browser's check accepts the server's proofs at every size, and no altered one", async () => {
  const { admin } = await serve('sqlite');
  const proofOf = (position: number) =>
    admin.ask(
      `{ inclusionProof(position: ${position}) { position leaf proof checkpoint { note verifierKey } } }`,
    );
  for (let round = 0; round < 9; round++) {
    await admin.register(`agent-${round}`);
    for (let position = (await admin.size()) - 1; position >= 0; position--)
      expect(await checkInclusion(await proofOf(position))).toBe('holds');
  }

  const good = await proofOf(3);
  const { note, verifierKey } = good.checkpoint;
  const otherKey = formatVerifierKey(verifierKey.split('+')[0], generateKeyPairSync('ed25519').privateKey);
  for (const change of [
    { leaf: `${good.leaf} ` },
    { position: 2 },
    { position: 3 + 1024 },
    { proof: good.proof.slice(1) },
    { proof: [...good.proof, good.proof[0]] },
    { checkpoint: { note, verifierKey: otherKey } },
    { checkpoint: { note: note.split('\n\n')[0], verifierKey } },
  ]) {
    expect(await checkInclusion({ ...good, ...change })).toBe('fails');
  }
});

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

const PLAIN: Course = {
  status: 'DENIED',
  code: null,
  isPatch: true,
  names: undefined,
  wasRouted: false,
  needsMonitors: false,
  needsReview: false,
  wasPutToReview: false,
  wasReviewed: false,
};
const ROUTED = { wasRouted: true, needsMonitors: true, needsReview: true };

test.each<[Partial<Course>, string]>([
  [{ status: 'APPROVED' }, 'passed passed passed passed unneeded unneeded'],
  [{ code: 'HALTED' }, 'failed unreached unreached unreached unreached unreached'],
  [{ code: 'ERROR', names: 'grant' }, 'passed passed failed unreached unreached unreached'],
  [{ code: 'ERROR', names: 'rule' }, 'passed passed passed failed unreached unreached'],
  [{ ...ROUTED, code: 'ERROR' }, 'passed passed passed passed failed unreached'],
  [{ ...ROUTED, status: 'PENDING' }, 'passed passed passed passed waiting unreached'],
  [{ ...ROUTED, code: 'DEADLINE', wasPutToReview: true }, 'passed passed passed passed passed failed'],
  [{ ...ROUTED, code: 'HALTED' }, 'passed passed passed passed unknown unknown failed'],
  [
    { ...ROUTED, code: 'CONFLICT', wasPutToReview: true, wasReviewed: true },
    'passed passed passed passed passed passed failed',
  ],
])('the stages of %j are: %s', (course, states) => {
  expect(
    stageStates({ ...PLAIN, ...course })
      .map(([, state]) => state)
      .join(' '),
  ).toBe(states);
});
