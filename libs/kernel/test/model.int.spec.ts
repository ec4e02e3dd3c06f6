// The grants stage against a model that tries every grant on every node.
import {
  allPaths,
  documentAndPatch,
  get,
  KEYS,
  naiveDifferences,
  naivePatch,
  patchFor,
  split,
} from '@test/naive-patch';
import fc from 'fast-check';
import { Gate } from './gate';

const CONDITIONS: Record<string, (before: any, after: any) => boolean> = {
  'type(after) != double || after != 1': (_, after) => after !== 1,
  'before == null': (before) => (before ?? null) === null,
};

const grant = fc.record({
  to: fc.constantFrom('agent', 'agent', 'group:team', 'other'),
  effect: fc.constantFrom('ALLOW', 'ALLOW', 'DENY'),
  access: fc.subarray(['READ', 'ADD', 'REPLACE', 'REMOVE'], { minLength: 1 }),
  pattern: fc.array(fc.constantFrom(...KEYS, 'a', '*', '*'), { maxLength: 3 }),
  when: fc.constantFrom(undefined, undefined, ...Object.keys(CONDITIONS)),
});
const broad = grant.map((each) => ({ ...each, to: 'agent', effect: 'ALLOW', pattern: [], when: undefined }));
const grants = fc
  .tuple(fc.array(broad, { minLength: 1, maxLength: 3 }), fc.array(grant, { maxLength: 5 }))
  .map((both) => both.flat());

function gateWith(document: any, all: any[]) {
  const gate = new Gate(document).register('other', ['AGENT']);
  for (const { to, effect, access, pattern, when } of all) {
    gate.grant(effect, access.join(' '), pattern.map((segment: string) => `/${segment}`).join(''), {
      to,
      when,
    });
  }
  return gate;
}

function model(all: any[]) {
  const mine = all.filter(({ to }) => to !== 'other');
  const covers = ({ pattern }: any, path: string[]) =>
    pattern.length <= path.length &&
    pattern.every((segment: string, at: number) => segment === '*' || segment === path[at]);
  const applies = (
    effect: string,
    access: string,
    path: string[],
    before: any,
    after: any,
    exactly = false,
  ) =>
    mine.some((each) => {
      const node = path.slice(0, each.pattern.length);
      const isPlaced = covers(each, path) && (!exactly || node.length === path.length);
      return (
        each.effect === effect &&
        each.access.includes(access) &&
        isPlaced &&
        (!each.when || CONDITIONS[each.when]!(get(before, node), get(after, node)))
      );
    });
  const mayAtNode = (access: string, path: string[], before: any, after = before) =>
    applies('ALLOW', access, path, before, after) && !applies('DENY', access, path, before, after);
  const may = (access: string, path: string[], before: any, after = before) =>
    mayAtNode(access, path, before, after) &&
    [...allPaths(get(before, path), path), ...allPaths(get(after, path), path)].every((node) => {
      const effect =
        get(before, node) === undefined ? 'ADD' : get(after, node) === undefined ? 'REMOVE' : 'REPLACE';
      const accesses = access === 'READ' || node.length === path.length ? [access] : [access, effect];
      return !accesses.some((each) => applies('DENY', each, node, before, after, true));
    });
  const hasAllow = (accesses: string[], path: string[]) =>
    mine.some(
      (each) =>
        each.effect === 'ALLOW' &&
        covers(each, path) &&
        accesses.some((access) => each.access.includes(access)),
    );
  return { may, mayAtNode, hasAllow };
}

/** Whether a `move` or `copy` takes a node from under anyone's DENY to a place where that does not bind it. */
function leavesDenial(all: any[], before: any, { op, from, path }: any): boolean | 'unsure' {
  if (from === undefined || (op === 'move' && from === path)) return false;
  const [source, target] = [split(from), split(path)];
  const answers = all.flatMap(({ effect, access, pattern, when }) => {
    if (effect !== 'DENY' || (op === 'copy' && !access.includes('READ'))) return [];
    const covers = (node: string[]) =>
      pattern.length <= node.length &&
      pattern.every((key: string, at: number) => [node[at], '*'].includes(key));
    const bound = allPaths(get(before, source), source).filter(covers);
    if (bound.length === 0) return [];
    // deny-escapes.unit.spec.ts has conditions, and the end of an array.
    if (when || target.at(-1) === '-') return 'unsure';
    return bound.some((node) => !covers([...target, ...node.slice(source.length)]));
  });
  return answers.includes(true) || (answers.includes('unsure') && 'unsure');
}

/** For one operation that applies. */
function isPermitted(all: any[], before: any, after: any, { op, path: pointer, from }: any) {
  const { may, mayAtNode, hasAllow } = model(all);
  const path = split(pointer);
  if (op === 'test') return may('READ', path, before);
  if (
    !hasAllow(['ADD', 'REPLACE', 'REMOVE'], path) ||
    (from !== undefined && !may('READ', split(from), before))
  )
    return false;
  if (op === 'move' && !may('REMOVE', split(from), before, after)) return false;

  const written = from === pointer && op === 'move' ? [] : op === 'move' ? [path, split(from)] : [path];
  const blind = written.flatMap((place) => {
    const parent = get(after, place.slice(0, -1));
    const at =
      place.at(-1) === '-' && Array.isArray(parent) ? place.with(-1, String(parent.length - 1)) : place;
    const hidden = (node: string[]) =>
      !mayAtNode('READ', node, before) &&
      (node.length === at.length || mayAtNode('READ', node.slice(0, -1), before));
    return allPaths(get(before, at), at).filter((node) => hidden(node) && get(after, node) !== undefined);
  });
  const changes = [
    ...naiveDifferences(before, after),
    ...blind.map((node) => ({ kind: 'REPLACE', path: node })),
  ];
  return changes.every(({ kind, path: changed }) => may(kind, changed, before, after));
}

test('one operation is approved exactly when the model permits it', () => {
  const tally = { APPROVED: 0, FORBIDDEN: 0 };
  const oneOperation = documentAndPatch.chain(([document]) =>
    fc.tuple(fc.constant(document), patchFor(document, 1)),
  );
  fc.assert(
    fc.property(oneOperation, grants, ([before, patch], all) => {
      const after = naivePatch(before, patch);
      fc.pre(after !== undefined);
      const leaves = leavesDenial(all, before, patch[0]);
      fc.pre(leaves !== 'unsure');
      const gate = gateWith(before, all);
      const expected = !leaves && isPermitted(all, before, after, patch[0]) ? 'APPROVED' : 'FORBIDDEN';
      tally[expected]++;
      expect(gate.propose({ tree: 't', patch }).outcome).toBe(expected);
      expect(gate.tree).toEqual(expected === 'APPROVED' ? after : before);
    }),
    { seed: 1, numRuns: 4000 },
  );
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(800);
});

test('however a patch is spelled, each difference that it gets approved is permitted', () => {
  let approved = 0;
  fc.assert(
    fc.property(documentAndPatch, grants, ([before, patch], all) => {
      const gate = gateWith(before, all);
      if (gate.propose({ tree: 't', patch }).outcome !== 'APPROVED') return;
      approved++;
      expect(gate.tree).toEqual(naivePatch(before, patch));
      const { may } = model(all);
      expect(
        naiveDifferences(before, gate.tree).filter(({ kind, path }) => !may(kind, path, before, gate.tree)),
      ).toEqual([]);
    }),
    { seed: 2, numRuns: 3000 },
  );
  expect(approved).toBeGreaterThan(400);
});

test('a read shows a value exactly when the model lets it be read', () => {
  fc.assert(
    fc.property(documentAndPatch, grants, ([document], all) => {
      const seen = gateWith(document, all).read();
      const { mayAtNode } = model(all);
      // Not null, which also stands in for a hidden element.
      for (const path of allPaths(document).filter((each) => typeof get(document, each) !== 'object')) {
        expect(get(seen, path) ?? undefined).toBe(
          mayAtNode('READ', path, document) ? get(document, path) : undefined,
        );
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});
