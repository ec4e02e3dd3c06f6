// The tree `board`, and an operator's orders on it. Its nodes lie under names that a move changes.
import assert from 'node:assert/strict';

export const NAMES_ON_BOARD = ['north', 'south', 'east', 'west'];
export const LEAVES = ['x', 'y'];
export const FIRST_BOARD = { north: { x: '', y: '' }, south: { x: '', y: '' } };
/** The invariant `sound` forbids a value that starts so. */
export const BAD = 'bad';

interface Write {
  value: string;
  /** Absent for a repair, and for the first value. */
  proposal?: number;
}

interface Grant {
  id: number;
  to: string;
  effect: string;
  /** Within the board. */
  pointer: string;
  giver: string;
}

const covers = (outer: string, inner: string) => `${inner}/`.startsWith(`${outer}/`);
const pointerIn = (resource: string) => resource.slice('tree:board'.length);

export class Board {
  /** The position of the order, while it is frozen. */
  frozenAt: number | undefined;
  grants: Grant[] = [];
  /** By pointer, each leaf's writes that have not been undone. */
  private writes = new Map<string, Write[]>(
    Object.keys(FIRST_BOARD).flatMap((name) => LEAVES.map((leaf) => [`/${name}/${leaf}`, [{ value: '' }]])),
  );
  private reviewed = '';
  private guarded = '';
  /** A move whose commit is not over: where its node is now, and who could do what to it. */
  private moving: { from: string; to: string; rights: string[]; ended: Set<number> } | undefined;

  constructor(private readonly agents: string[]) {}

  get tree() {
    const tree: any = {};
    for (const [pointer, writes] of this.writes) {
      const [, name, leaf] = pointer.split('/') as [string, string, string];
      (tree[name] ??= {})[leaf] = writes.at(-1)!.value;
    }
    return tree;
  }

  /** Whether some grant or rule has yet to follow a move. */
  get isHalfMoved() {
    const { moving } = this;
    const named = [this.reviewed, this.guarded, ...this.grants.map(({ pointer }) => pointer)];
    return moving !== undefined && named.some((pointer) => covers(moving.from, pointer));
  }

  /** The approved proposals that nothing has undone. */
  get undoable() {
    return [...this.writes.values()].flat().flatMap(({ proposal }) => proposal ?? []);
  }

  /** A denial's code, or PENDING for a review, or APPROVED. The stages come in the order that the manual gives. */
  judge(agent: string, { path, value }: any, isStale = false) {
    if (this.frozenAt !== undefined) return 'CONFLICT';
    const effects = this.grants
      .filter(({ to, pointer }) => [agent, 'group:agent'].includes(to) && covers(pointer, path))
      .map(({ effect }) => effect);
    if (!effects.includes('ALLOW')) return 'FORBIDDEN';
    if (!this.writes.has(path)) return 'CONFLICT';
    if (effects.includes('DENY')) return 'FORBIDDEN';
    if (isStale) return 'CONFLICT';
    if (path === this.guarded && value.startsWith(BAD)) return 'INVARIANT';
    return path === this.reviewed ? 'PENDING' : 'APPROVED';
  }

  write({ path, value }: any, proposal?: number) {
    this.writes.get(path)!.push({ value, proposal });
  }

  /** What a request for this order rests on. */
  basisOf({ type, data, content }: any) {
    if (type === 'TreeThawed') return this.frozenAt;
    if (type === 'NodeMoved')
      return this.grants.filter(({ pointer }) => covers(content.patch[0].from, pointer)).map(({ id }) => id);
    if (type === 'TreeRepaired') return this.writes.get(content.patch[0].path)?.at(-1)!.value;
    return type === 'PatchesReverted'
      ? data.reverted.filter((id: number) => this.undoable.includes(id))
      : undefined;
  }

  /** Checks that the input could be recorded, and gives the places that it changes. */
  take(input: any): string[] {
    const isHalfMoved = this.isHalfMoved;
    assert.equal(this.isFollower(input), isHalfMoved, 'a move and its rules are not one commit');
    const changed = this.inputs[input.type]?.(input) ?? [];
    if (this.moving && !this.isHalfMoved) {
      assert.deepEqual(this.rightsAt(this.moving.to), this.moving.rights, "a move changes someone's access");
      this.moving = undefined;
    }
    return changed;
  }

  isFollower({ type, data }: any) {
    const isEnding = type === 'GrantEnded' && this.moving?.ended.has(data.grant) === true;
    return isEnding || data.replaces !== undefined || data.moved !== undefined;
  }

  private readonly inputs: Record<string, (input: any) => string[] | void> = {
    PolicySet: ({ data: { document } }) => {
      this.reviewed = pointerIn(document.tiers.find(({ name }: any) => name === 'board')?.match[0] ?? '');
      this.guarded = document.trees?.board.invariants[0].at ?? '';
    },
    GrantIssued: ({
      position: id,
      actor,
      data: { to, effect, access, resource, replaces, firstGranted },
    }) => {
      if (!resource.startsWith('tree:board') || !access.includes('REPLACE')) return;
      const giver = firstGranted?.by ?? actor;
      if (replaces !== undefined) {
        assert.equal(
          giver,
          this.grants.find((old) => old.id === replaces)?.giver,
          'a moved grant has a new giver',
        );
        this.moving!.ended.add(replaces);
      }
      this.grants.push({ id, to, effect, pointer: pointerIn(resource), giver });
    },
    GrantEnded: ({ data }) => void (this.grants = this.grants.filter(({ id }) => id !== data.grant)),
    TransitionOrdered: ({ data }) => {
      if (data.action === 'REVOKE') this.grants = this.grants.filter(({ to }) => to !== data.subject);
    },
    TreeFrozen: ({ position }) => {
      assert.equal(this.frozenAt, undefined, 'a tree is frozen twice');
      this.frozenAt = position;
    },
    TreeThawed: ({ data }) => {
      assert.equal(data.freeze, this.frozenAt, 'a thaw ends another freeze');
      this.frozenAt = undefined;
    },
    TreeRepaired: ({ data, content: { patch } }) => {
      const [{ path, value }] = patch;
      assert(path !== this.guarded || !value.startsWith(BAD) || data.waived, 'a repair breaks an invariant');
      this.write(patch[0]);
      return [path];
    },
    PatchesReverted: ({ data, content }) => {
      const named: number[] = / undoes (.*)$/.exec(content.reason)![1]!.split(',').map(Number);
      const undone: number[] = [];
      const changed = [...this.writes].filter(([, writes]) => {
        const { length } = writes;
        while (named.includes(writes.at(-1)!.proposal!)) undone.push(writes.pop()!.proposal!);
        return writes.length < length;
      });
      const left = named.filter((id) => this.undoable.includes(id));
      assert.deepEqual(
        [data.reverted, data.conflicted].map((ids) => new Set(ids)),
        [new Set(undone), new Set(left)],
        'a revert undoes other patches',
      );
      return changed.map(([pointer]) => pointer);
    },
    NodeMoved: ({ content: { patch } }) => {
      const [{ from, path: to }] = patch;
      assert(
        this.writes.has(`${from}/x`) && !this.writes.has(`${to}/x`),
        'a move comes from nowhere, or overwrites',
      );
      this.moving = { from, to, rights: this.rightsAt(from), ended: new Set() };
      const moved = (pointer: string) => (covers(from, pointer) ? to + pointer.slice(from.length) : pointer);
      this.writes = new Map([...this.writes].map(([pointer, writes]) => [moved(pointer), writes]));
      return LEAVES.flatMap((leaf) => [`${from}/${leaf}`, `${to}/${leaf}`]);
    },
  };

  private rightsAt(node: string) {
    const thawed = Object.assign(Object.create(this) as Board, { frozenAt: undefined });
    return this.agents.flatMap((agent) =>
      LEAVES.flatMap((leaf) =>
        ['', BAD].map((value) => thawed.judge(agent, { path: `${node}/${leaf}`, value })),
      ),
    );
  }
}
