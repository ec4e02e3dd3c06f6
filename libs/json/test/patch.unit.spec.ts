import { describeWithShared, sharedJson } from '@test/shared';
import fc from 'fast-check';
import {
  commitDraft,
  differences,
  formatPointer,
  MalformedPatchError,
  materialize,
  parsePatch,
  parsePointer,
  PatchConflictError,
  Patcher,
  measure,
} from '../src';
import { documentAndPatch, naiveDifferences, naivePatch } from '@test/naive-patch';

function patched(document: any, patch: any, purpose?: 'trial') {
  const patcher = new Patcher(document, purpose);
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  return patcher;
}

describeWithShared('the JSON Patch conformance cases', () => {
  test.each(['tests.json', 'spec_tests.json'])('%s', (file) => {
    const cases = sharedJson(`data/vectors/json-patch/${file}`).filter(
      (each: any) => each.patch && !each.disabled,
    );
    expect(cases.length).toBeGreaterThan(10);
    for (const { doc, patch, expected = doc, error, comment } of cases) {
      let outcome;
      try {
        outcome = commitDraft(patched(JSON.parse(JSON.stringify(doc)), patch).root);
      } catch (thrown) {
        outcome =
          thrown instanceof MalformedPatchError || thrown instanceof PatchConflictError ? 'refused' : thrown;
      }
      expect({ comment, outcome }).toEqual({ comment, outcome: error ? 'refused' : expected });
    }
  });
});

test('a draft agrees with patching a copy, and leaves the document alone until it is committed', () => {
  let applied = 0;
  fc.assert(
    fc.property(documentAndPatch, ([document, patch]) => {
      const text = JSON.stringify(document);
      const expected = naivePatch(document, patch);
      if (expected === undefined) {
        expect(() => patched(document, patch)).toThrow();
        expect(JSON.stringify(document)).toBe(text);
        return;
      }
      applied++;
      const live = JSON.parse(text);
      const patcher = patched(live, patch);
      const listed = (found: any[]) => found.map(({ kind, path }) => `${kind} ${formatPointer(path)}`).sort();
      for (const { root, growthBytes, growthContainers } of [patcher, patched(live, patch, 'trial')]) {
        expect(JSON.stringify(live)).toBe(text);
        expect(materialize(root)).toEqual(expected);
        expect(listed(differences(live, root))).toEqual(listed(naiveDifferences(document, expected)));
        expect(measure(document).bytes + growthBytes).toBe(measure(expected).bytes);
        expect(measure(document).containers + growthContainers).toBe(measure(expected).containers);
      }
      expect(commitDraft(patcher.root)).toEqual(expected);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(applied).toBeGreaterThan(1000);
});

test('a copy shares nothing with its source', () => {
  const first = commitDraft(patched({ a: { n: 1 } }, [{ op: 'copy', from: '/a', path: '/b' }]).root);
  expect(commitDraft(patched(first, [{ op: 'replace', path: '/b/n', value: 2 }]).root)).toEqual({
    a: { n: 1 },
    b: { n: 2 },
  });
});

describe.each(['__proto__', 'constructor', 'toString'])('the key %s', (key) => {
  test('is absent until it is added, in path and in from', () => {
    expect(() => patched({}, [{ op: 'add', path: `/${key}/polluted`, value: 1 }])).toThrow(
      PatchConflictError,
    );
    expect(() => patched({}, [{ op: 'copy', from: `/${key}`, path: '/x' }])).toThrow(PatchConflictError);
    expect(() => patched({ list: [] }, [{ op: 'copy', from: '/list/length', path: '/x' }])).toThrow(
      PatchConflictError,
    );
  });

  test('is then an ordinary key', () => {
    const { root } = patched({}, [
      { op: 'add', path: `/${key}`, value: {} },
      { op: 'add', path: `/${key}/polluted`, value: 1 },
      { op: 'copy', from: `/${key}`, path: '/x' },
    ]);
    expect(JSON.stringify(commitDraft(root))).toBe(`{"${key}":{"polluted":1},"x":{"polluted":1}}`);
    expect(({} as any).polluted).toBeUndefined();
  });
});

test('pointers survive a round trip, and bad escapes are refused', () => {
  const segments = fc.array(fc.string({ unit: fc.constantFrom('~', '/', '0', '1', 'a') }));
  fc.assert(
    fc.property(segments, (path) => void expect(parsePointer(formatPointer(path))).toEqual(path)),
    { seed: 1 },
  );
  expect(['a', '/~', '/~2'].map(parsePointer)).toEqual([undefined, undefined, undefined]);
});
