import { cloneJson, commitDraft, formatPointer, parsePatch, Patcher } from '@docket/json';
import { Dice, seedRanges } from '@test/seeds';
import { UndoLog } from '../src';

function finish<T>(steps: Generator<void, T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

function patched(value: any, patch: any): any {
  const patcher = new Patcher(cloneJson(value));
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  return commitDraft(patcher.root);
}

/** A tree's writes, each at the position that is its index. Every revert is planned from as late as it can be. */
class Story {
  readonly writes: any[] = [];
  readonly values: any[];

  constructor(first: any) {
    this.values = [first];
  }

  get value() {
    return this.values.at(-1);
  }

  /** Each operation is `[op, path, value]`, or `[op, from, path]` for move and copy. */
  write(by: string, ...operations: any[][]): number {
    const patch = operations.map(([op, first, second]) =>
      ['move', 'copy'].includes(op) ? { op, from: first, path: second } : { op, path: first, value: second },
    );
    const isOrder = by === 'MOVE' || by === 'REPAIR';
    return this.add(
      patch,
      isOrder ? { kind: by, by } : { kind: 'PROPOSAL', by, proposal: this.writes.length },
      {},
    );
  }

  revert(...proposals: number[]) {
    const named = new Set(proposals);
    for (const { writer, event } of this.writes.toReversed()) {
      if (writer.kind !== 'REVERT' || writer.position < Math.min(...named)) continue;
      for (const id of [...event.data.reverted, ...event.data.conflicted]) named.add(id);
    }
    const log = this.logFrom(Math.min(...named), named);
    const { reverted, conflicted, conflicts, patch } = finish(log.plan(new Set(proposals)));
    const event = {
      type: 'PatchesReverted',
      data: { reverted, conflicted },
      content: { patch: cloneJson(patch) },
    };
    if (reverted.length > 0) this.add(event.content.patch, { kind: 'REVERT', by: 'operator' }, event);
    return {
      reverted,
      conflicts: conflicts.map(({ path, by }) => `${formatPointer(path)} ${by.by}`),
      conflicted,
    };
  }

  undo(agent: string) {
    return this.revert(...this.writes.flatMap(({ writer }) => (writer.by === agent ? writer.position : [])));
  }

  /** What undoing some proposals would do before and after the last write, if the log takes that for harmless. */
  plansAroundHarmlessWrite(proposals: Set<number>) {
    const log = new UndoLog(this.values[0], proposals);
    for (const write of this.writes.slice(0, -1)) finish(log.add(write));
    const plan = () => {
      const { conflicts, ...undo } = finish(log.plan(proposals));
      return { ...undo, conflicts: conflicts.length };
    };
    const [{ revision }, before] = [log, plan()];
    finish(log.add(this.writes.at(-1)));
    return log.revision === revision ? [before, plan()] : [];
  }

  /** As a replay finds them, with one log from the very start. */
  misfits() {
    return this.logFrom(0, new Set(this.writes.keys())).misfits;
  }

  private logFrom(from: number, named: Set<number>) {
    const log = new UndoLog(deepFreeze(cloneJson(this.values[from])), named);
    for (const write of this.writes.slice(from)) finish(log.add(write));
    return log;
  }

  private add(patch: any, writer: object, event: object) {
    this.values.push(patched(this.value, patch));
    const position = this.writes.length;
    this.writes.push({ patch: deepFreeze(patch), writer: { position, ...writer }, event });
    return position;
  }
}

function deepFreeze(value: any): any {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

describe('undoing what bad wrote', () => {
  // The first value; each write as its author and one operation; then the tree afterwards, and the conflicts.
  test.each<[string, any, any[][], any, string[]]>([
    [
      'a chain of writes',
      { a: 1 },
      [
        ['bad', 'replace', '/a', 2],
        ['bad', 'remove', '/a'],
        ['bad', 'add', '/a', 4],
      ],
      { a: 1 },
      [],
    ],
    [
      'a write between two',
      { a: 1 },
      [
        ['bad', 'replace', '/a', 2],
        ['good', 'replace', '/a', 3],
        ['bad', 'replace', '/a', 4],
      ],
      { a: 3 },
      ['/a good'],
    ],
    [
      'a value that was changed and changed back',
      { a: 1 },
      [
        ['bad', 'replace', '/a', 2],
        ['good', 'replace', '/a', 3],
        ['good', 'replace', '/a', 2],
      ],
      { a: 2 },
      ['/a good'],
    ],
    [
      'a record that another wrote back whole',
      { r: { a: 1, b: 1 } },
      [
        ['bad', 'replace', '/r', { a: 2, b: 1 }],
        ['good', 'replace', '/r', { a: 2, b: 3 }],
      ],
      { r: { a: 1, b: 3 } },
      [],
    ],
    [
      'a write inside a node that it added',
      {},
      [
        ['bad', 'add', '/n', { a: 1 }],
        ['good', 'add', '/n/b', 2],
        ['bad', 'add', '/n/c', 3],
      ],
      { n: { a: 1, b: 2 } },
      ['/n good'],
    ],
    [
      'a node that it added, and removed with the work of another',
      {},
      [
        ['bad', 'add', '/n', {}],
        ['good', 'add', '/n/b', 2],
        ['bad', 'remove', '/n'],
      ],
      { n: { b: 2 } },
      ['/n good'],
    ],
    [
      'a write in a node that is gone',
      { n: { a: 1 } },
      [
        ['bad', 'replace', '/n/a', 2],
        ['REPAIR', 'remove', '/n'],
      ],
      {},
      ['/n/a REPAIR'],
    ],
    [
      'an element among equal ones',
      ['x'],
      [
        ['bad', 'add', '/-', 'x'],
        ['good', 'add', '/0', 'y'],
        ['good', 'add', '/-', 'x'],
        ['good', 'replace', '/1', 'z'],
      ],
      ['y', 'z', 'x'],
      [],
    ],
    [
      'an element that another has taken',
      ['a'],
      [
        ['bad', 'add', '/0', 'x'],
        ['good', 'remove', '/0'],
      ],
      ['a'],
      ['/0 good'],
    ],
    [
      'a changed element, where it is now',
      [],
      [
        ['bad', 'add', '/-', { n: 1 }],
        ['good', 'add', '/0', 'a'],
        ['good', 'replace', '/1/n', 2],
      ],
      ['a', { n: 2 }],
      ['/1 good'],
    ],
    [
      'removals, between their neighbours',
      ['a', 'b', 'c', 'd'],
      [
        ['bad', 'remove', '/1'],
        ['bad', 'remove', '/1'],
        ['good', 'add', '/0', 'y'],
        ['good', 'remove', '/1'],
      ],
      ['y', 'b', 'c', 'd'],
      [],
    ],
    [
      'a removal that another has made good',
      ['a', 'b'],
      [
        ['bad', 'remove', '/0'],
        ['good', 'add', '/-', 'a'],
      ],
      ['b', 'a'],
      ['/0 good'],
    ],
    [
      'a removal from a list that was then rearranged',
      ['a', 'b', 'c'],
      [
        ['bad', 'remove', '/0'],
        ['good', 'replace', '', ['c', 'b']],
      ],
      ['c', 'b'],
      ['/0 good'],
    ],
    [
      'lists that are written back whole',
      ['a'],
      [
        ['bad', 'replace', '', ['a', 'x']],
        ['good', 'replace', '', ['a', 'x', 'b']],
      ],
      ['a', 'b'],
      [],
    ],
    [
      'one of two equal elements, when one has gone',
      ['x'],
      [
        ['bad', 'add', '/0', 'x'],
        ['good', 'replace', '', ['x']],
      ],
      ['x'],
      ['/0 good'],
    ],
    [
      'a swap, of which another has changed a half',
      [{ n: 1 }, { n: 2 }],
      [
        ['bad', 'replace', '', [{ n: 2 }, { n: 1 }]],
        ['good', 'add', '/1/m', 0],
      ],
      [{ n: 2 }, { n: 1, m: 0 }],
      ['/1 good'],
    ],
    ['a move over a value', { a: 1, b: 2 }, [['bad', 'move', '/a', '/b']], { a: 1, b: 2 }, []],
    [
      'a move whose source is taken',
      { a: 1 },
      [
        ['bad', 'move', '/a', '/b'],
        ['good', 'add', '/a', 3],
      ],
      { a: 3, b: 1 },
      ['/a good'],
    ],
    [
      'a move whose target has changed',
      { a: {} },
      [
        ['bad', 'move', '/a', '/b'],
        ['good', 'add', '/b/n', 3],
      ],
      { b: { n: 3 } },
      ['/b good'],
    ],
    [
      'a copy',
      { a: [1] },
      [
        ['bad', 'copy', '/a', '/b'],
        ['good', 'add', '/a/-', 2],
      ],
      { a: [1, 2] },
      [],
    ],
    [
      'a node that an agent has moved',
      { a: { n: 1 } },
      [
        ['bad', 'replace', '/a/n', 2],
        ['good', 'move', '/a', '/b'],
      ],
      { b: { n: 2 } },
      ['/a/n good'],
    ],
    [
      'a node that an operator has moved',
      { a: { n: 1 } },
      [
        ['bad', 'replace', '/a/n', 2],
        ['MOVE', 'move', '/a', '/b'],
        ['good', 'add', '/a', { n: 2 }],
      ],
      { a: { n: 2 }, b: { n: 1 } },
      [],
    ],
    [
      'the very node that an operator has moved',
      {},
      [
        ['bad', 'add', '/a', 1],
        ['MOVE', 'move', '/a', '/b'],
      ],
      { b: 1 },
      ['/a MOVE'],
    ],
    ['the root', { a: 1 }, [['bad', 'replace', '', null]], { a: 1 }, []],
    [
      'odd keys',
      JSON.parse('{"__proto__":1,"a/b":2}'),
      [
        ['bad', 'remove', '/__proto__'],
        ['bad', 'remove', '/a~1b'],
        ['bad', 'add', '/constructor', 3],
      ],
      JSON.parse('{"__proto__":1,"a/b":2}'),
      [],
    ],
  ])('%s', (_, first, writes, last, conflicts) => {
    const story = new Story(first);
    for (const [by, ...operation] of writes) story.write(by, operation);
    expect(story.undo('bad').conflicts).toEqual(conflicts);
    expect(story.value).toEqual(last);
    expect(story.undo('bad')).toMatchObject({ reverted: [], conflicts });
  });

  test('what stood in the way can be undone, and then the rest', () => {
    const story = new Story({ a: 1, list: ['x'] });
    const bad = story.write('bad', ['replace', '/a', 2], ['remove', '/list/0']);
    const worse = story.write('worse', ['replace', '/a', 3]);
    expect(story.revert(bad)).toMatchObject({ reverted: [bad], conflicts: ['/a worse'] });
    story.revert(worse);
    expect(story.revert(bad)).toMatchObject({ reverted: [bad], conflicts: [] });
    expect(story.value).toEqual({ a: 1, list: ['x'] });
  });

  test('a revert that does more than it says is a misfit, and is never undone twice', () => {
    const story = new Story({ list: ['x'] });
    const bad = story.write('bad', ['remove', '/list/0']);
    story.revert(bad);
    story.writes[1].event.content.patch = story.writes[1].patch = [
      { op: 'add', path: '/list/0', value: 'y' },
    ];
    expect(story.misfits()).toEqual([1]);
    expect(story.revert(bad)).toMatchObject({ reverted: [], conflicts: ['/list/0 operator'] });
  });
});

/**
 * Names each element of a list for good, so that a place is a path of names. A write can be undone if no later one
 * that still stands is at, above or beneath its place.
 */
class NaiveTree {
  /** Every list holds all the names that it ever had, and an absent value is undefined. */
  readonly root: any = { kind: 'object', members: new Map() };
  writes: { proposal: number; place: string[]; parent: any; before: any }[] = [];
  private count = 0;

  constructor(private readonly dice: Dice) {}

  json(node = this.root): any {
    if (typeof node !== 'object') return node;
    const entries = this.present(node).map((name) => [name, this.json(node.members.get(name))]);
    return node.kind === 'list' ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }

  /** Makes one write, and gives its operation. */
  write(proposal: number): any[] {
    const { dice } = this;
    let [parent, place, pointer] = [this.root, [] as string[], ''];
    const keyOf = (name: string) => (parent.kind === 'list' ? this.present(parent).indexOf(name) : name);
    for (;;) {
      const inner = this.present(parent).filter((name) => typeof parent.members.get(name) === 'object');
      if (inner.length === 0 || dice.chance(0.25)) break;
      const name = dice.pick(inner);
      [place, pointer, parent] = [[...place, name], `${pointer}/${keyOf(name)}`, parent.members.get(name)];
    }
    const present = this.present(parent);
    const op = present.length === 0 ? 'add' : dice.pick(['add', 'add', 'replace', 'remove']);
    const name =
      op !== 'add'
        ? dice.pick(present)
        : parent.kind === 'list'
          ? `e${this.count++}`
          : dice.pick(['a', 'b', 'c']);
    const before = parent.members.get(name);
    if (op === 'add' && parent.kind === 'list') {
      const entries = [...parent.members];
      const next = present[dice.below(present.length + 1)];
      entries.splice(next === undefined ? entries.length : entries.findIndex(([each]) => each === next), 0, [
        name,
        0,
      ]);
      parent.members = new Map(entries);
    }
    const key = keyOf(name);
    const after = op === 'remove' ? undefined : this.fresh(typeof before === 'object');
    parent.members.set(name, after);
    this.writes.push({ proposal, place: [...place, name], parent, before });
    return [op, `${pointer}/${key}`, this.json(after ?? 0)];
  }

  /** Gives the proposals of which something stays. */
  revert(proposals: number[]): number[] {
    const staying: typeof this.writes = [];
    for (const write of this.writes.toReversed()) {
      const meets = ({ place }: typeof write) =>
        place.every((name, depth) => (write.place[depth] ?? name) === name);
      if (!proposals.includes(write.proposal) || staying.some(meets)) staying.unshift(write);
      else write.parent.members.set(write.place.at(-1), write.before);
    }
    this.writes = staying;
    return proposals.filter((id) => staying.some(({ proposal }) => proposal === id));
  }

  /** No two values are equal, and a container is never written over another, which would count member by member. */
  private fresh(isScalar: boolean) {
    if (isScalar || this.dice.chance(0.5)) return ++this.count;
    return { kind: this.dice.pick(['list', 'object']), members: new Map([['id', ++this.count]]) };
  }

  private present(node: any): string[] {
    return [...node.members].flatMap(([name, value]) => (value === undefined ? [] : name));
  }
}

/** Any operation that applies, over few values, so that equal ones abound. */
function wildOperation(dice: Dice, tree: any): any[] {
  const value = (depth = 2): any => {
    if (depth === 0 || dice.chance(0.4)) return dice.below(3);
    const items = Array.from({ length: dice.below(4) }, () => value(depth - 1));
    return dice.chance(0.6) ? items : Object.fromEntries(items.map((item, index) => ['abc'[index], item]));
  };
  const pointer = (): string => {
    let [node, path] = [tree, ''];
    while (typeof node === 'object' && dice.chance(path === '' ? 0.95 : 0.6)) {
      const key = dice.pick([...Object.keys(node), Array.isArray(node) ? '-' : dice.pick(['a', 'b', 'c'])]);
      [node, path] = [node[key], `${path}/${key}`];
    }
    return path;
  };
  for (;;) {
    const [op, path, to] = [
      dice.pick(['add', 'add', 'replace', 'remove', 'move', 'copy']),
      pointer(),
      pointer(),
    ];
    const written = path === '' ? { a: value(), b: value() } : value();
    const isMoved = op === 'move' || op === 'copy';
    try {
      const next = patched(tree, [isMoved ? { op, from: path, path: to } : { op, path, value: written }]);
      if (typeof next === 'object' && JSON.stringify(next).length < 300)
        return [op, path, isMoved ? to : written];
    } catch {
      // It does not apply, so another is drawn.
    }
  }
}

describe.each(seedRanges(300, 1000))('random histories, for the seeds %d to %d', (first, last) => {
  const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

  test('come out as in a naive model, revert after revert', () => {
    let conflicts = 0;
    for (const seed of seeds) {
      const dice = new Dice(seed);
      const [model, story] = [new NaiveTree(dice), new Story({})];
      for (let round = 0; round < 4; round++) {
        for (let count = 0; count < 10; count++) {
          const id = story.writes.length;
          story.write('agent', ...Array.from({ length: 1 + dice.below(2) }, () => model.write(id)));
        }
        const standing = [...new Set(model.writes.map(({ proposal }) => proposal))];
        const proposals = standing.filter((id) => id === standing.at(-1) || dice.chance(0.35));
        const { conflicted } = story.revert(...proposals);
        expect({ seed, conflicted, tree: story.value }).toEqual({
          seed,
          conflicted: model.revert(proposals),
          tree: model.json(),
        });
        conflicts += conflicted.length;
      }
    }
    expect(conflicts).toBeGreaterThan(0);
  });

  test('leave a plan as it is, with each write that the log takes for harmless', () => {
    let harmless = 0;
    for (const seed of seeds) {
      const dice = new Dice(seed);
      const story = new Story({ a: [0, 1, 2], b: { a: [[0], [1]] }, c: { b: {} } });
      const write = (by: string) => story.write(by, wildOperation(dice, story.value));
      const proposals = new Set([write('bad'), write('bad'), write('bad')]);
      for (let count = 0; count < 6; count++) {
        const operation = wildOperation(dice, story.value);
        story.write(operation[0] === 'move' && dice.chance(0.5) ? 'MOVE' : 'good', operation);
        const [before, after] = story.plansAroundHarmlessWrite(proposals);
        expect({ seed, plan: after }).toEqual({ seed, plan: before });
        if (before) harmless++;
      }
    }
    expect(harmless).toBeGreaterThan(0);
  });

  test('go back to any earlier tree, and give the same reverts wherever the log begins', () => {
    for (const seed of seeds) {
      const dice = new Dice(seed);
      const story = new Story({ a: [0, 1, 2], b: { a: [[0], [1]] } });
      for (let round = 0; round < 4; round++) {
        const [start, earlier] = [story.writes.length, story.value];
        const ids = Array.from({ length: 8 }, () => story.write('agent', wildOperation(dice, story.value)));
        const some = story.writes.filter(
          ({ writer }) => writer.proposal >= start * dice.below(2) && dice.chance(0.4),
        );
        const isWithin = some.every(({ writer }) => writer.proposal >= start);
        if (some.length > 0) story.revert(...some.map(({ writer }) => writer.proposal));
        if (!isWithin || dice.chance(0.5)) continue;
        expect({ seed, ...story.revert(...ids), tree: story.value }).toMatchObject({ seed, conflicts: [] });
        expect({ seed, tree: story.value }).toEqual({ seed, tree: earlier });
      }
      expect({ seed, misfits: story.misfits() }).toEqual({ seed, misfits: [] });
    }
  });
});
