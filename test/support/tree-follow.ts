// Random trees, patches and grants of READ, for the tests of following a tree.
import { allPaths, KEYS, naivePatch } from './naive-patch';
import type { Dice } from './seeds';

const CONDITIONS = [
  'has(before.a)',
  'before.a == 1',
  'before != 0',
  'type(before) == list && size(before) > 1',
  'type(before) != map || size(before) % 2 == 0',
];

export function randomValue(dice: Dice, depth: number): any {
  if (depth === 0 || dice.chance(0.2)) return dice.pick([0, 1, 'é', null]);
  const items = Array.from({ length: dice.below(5) }, () => randomValue(dice, depth - 1));
  return dice.chance(0.5) ? items : Object.fromEntries(items.map((item) => [dice.pick(KEYS), item]));
}

export function randomPointer(dice: Dice, longest: number, keys = KEYS) {
  return Array.from({ length: dice.below(longest + 1) }, () => `/${dice.pick(keys)}`).join('');
}

export function randomReadGrant(dice: Dice, tree: string, effect = dice.pick(['ALLOW', 'ALLOW', 'DENY'])) {
  const keys = [...KEYS, '*', '*', '*'];
  const place =
    (effect === 'DENY' ? `/${dice.pick(keys)}` : '') + randomPointer(dice, effect === 'DENY' ? 2 : 3, keys);
  const when = dice.chance(0.35) ? dice.pick(CONDITIONS) : undefined;
  return { effect, access: ['READ'], resource: `tree:${tree}${place}`, when };
}

/** One that applies. */
export function randomPatch(dice: Dice, document: any): any[] {
  const pointers = allPaths(document).map((path) => path.map((key) => `/${key}`).join(''));
  const nearby = () => dice.pick(pointers) + dice.pick(['', '/-', ...KEYS.map((key) => `/${key}`)]);
  const operation = () =>
    dice.pick([
      { op: 'add', path: nearby(), value: randomValue(dice, 2) },
      { op: 'add', path: nearby(), value: randomValue(dice, 1) },
      { op: 'replace', path: dice.pick(pointers), value: randomValue(dice, 2) },
      { op: 'remove', path: dice.pick(pointers) },
      { op: dice.pick(['move', 'copy']), path: nearby(), from: dice.pick(pointers) },
    ]);
  for (;;) {
    const patch = Array.from({ length: 1 + dice.below(3) }, operation);
    if (naivePatch(document, patch) !== undefined) return patch;
  }
}

/** As a reader would, with a JSON Patch of its own. Undefined stands for no value. */
export function applyUpdate(value: any, patch: any[]) {
  if (patch[0].path === '') return patch[0].value;
  const patched = naivePatch(value, patch);
  if (patched === undefined)
    throw new Error(`${JSON.stringify(patch)} does not fit ${JSON.stringify(value)}`);
  return patched;
}
