import { jest } from '@jest/globals';
import { eventually, refusal } from '@test/api';
import { atEnd, describeEachStore, Storage, type StoreKind } from '@test/stores';
import {
  CheckpointFolder,
  openStore,
  requestLookup,
  Signer,
  WorkspaceLedger,
  type WorkspaceStore,
} from '../src';

const signer = new Signer(Signer.generatePem());

/** A real ledger whose next commit a test can hold back or break. */
async function open(kind: StoreKind, options: object = {}) {
  const storage = await Storage.create(kind);
  const stores = await openStore(storage.database);
  const real = stores.workspace('w');
  const control = {
    next: undefined as undefined | ((commit: () => Promise<void>) => Promise<void>),
    nowMs: 1e12,
    batches: [] as number[],
  };
  const writeHeld: WorkspaceStore['write'] = (work) =>
    real.write((writer) =>
      work(
        Object.assign(Object.create(writer), {
          append(events: any, lookups: any, attachments: any) {
            const { next = (commit: any) => commit() } = control;
            control.next = undefined;
            return next(() => writer.append(events, lookups, attachments));
          },
        }),
      ),
    );
  const store = Object.assign(Object.create(real), { write: writeHeld });
  const ledger = await WorkspaceLedger.open({
    workspace: 'w',
    store,
    signer,
    vault: new CheckpointFolder(storage.folder),
    observer: { committed: (events) => control.batches.push(events.length), failed() {}, readOnly() {} },
    nowMs: () => control.nowMs,
    queueLimits: { writes: 1000 },
    snapshotEveryEvents: 1000,
    ...options,
  });
  atEnd(() => ledger.close().then(() => stores.close()));
  await ledger.submit({
    run(batch) {
      const limits = { treeBytes: 1000, jsonDepth: 9, expressionSteps: 9 };
      batch.record('$server', {
        type: 'WorkspaceCreated',
        data: { ...signer.newIdentity('w'), keySalt: 's', limits },
      });
      batch.record('$server', {
        type: 'PrincipalRegistered',
        data: { principal: 'admin', roles: ['ADMIN'], groups: [], keyHash: '0'.repeat(64) },
      });
    },
  });
  const create = (name: string, write: object = {}) =>
    ledger.submit({
      ...write,
      recall: [requestLookup(name)],
      run: (batch) =>
        (batch.recall(requestLookup(name)) ??
          batch.record('admin', {
            type: 'TreeCreated',
            data: { name, requestKey: name },
            content: { value: 0 },
          }))[0]!,
    });
  const trees = () => ledger.read((state) => [...state.trees.keys()]);
  /** Sends a write, and keeps its commit back until the test says how it ends. */
  const hold = async (name: string) => {
    let end!: (how: (commit: () => Promise<void>) => Promise<void>) => void;
    const ending = new Promise<any>((resolve) => (end = resolve));
    const sent = new Promise<void>((resolve) => {
      control.next = (commit) => (resolve(), ending.then((how) => how(commit)));
    });
    const answer = create(name).catch(({ code }) => code);
    await sent;
    return { answer, end };
  };
  return { ledger, control, create, trees, real, hold };
}

const loseAnswer = (commit: () => Promise<void>) =>
  commit().then(() => Promise.reject(new Error('connection lost')));
const treeCreated = (name: string) =>
  ({ type: 'TreeCreated', data: { name }, content: { value: 0 } }) as const;

describeEachStore('the sequencer', (kind) => {
  test('commits what is waiting together and in order, and one refusal fails nobody else', async () => {
    const { create, control } = await open(kind);
    const names = Array.from({ length: 40 }, (_, n) => (n === 7 ? 'bad name' : `t${n}`));
    const results = await Promise.allSettled(names.map((name) => create(name)));
    expect(results.flatMap((result) => (result.status === 'fulfilled' ? result.value.position : []))).toEqual(
      Array.from({ length: 39 }, (_, n) => n + 3),
    );
    expect(Math.max(...control.batches)).toBeGreaterThan(2);
  });

  test('answers nobody, and shows no reader anything, before the commit', async () => {
    const { create, control, trees, ledger } = await open(kind);
    const order: string[] = [];
    let read: Promise<unknown> | undefined;
    control.next = async () => {
      read = trees();
      await new Promise((resume) => setTimeout(resume, 50));
      order.push(`size ${ledger.size}`);
      throw new Error('disk full');
    };
    await create('a').catch(({ code }) => order.push(code));
    expect([order, await read]).toEqual([['size 2', 'UNAVAILABLE'], []]);
  });

  test('discards a failed batch whole, and then goes on', async () => {
    const { create, control, trees } = await open(kind);
    control.next = () => Promise.reject(new Error('disk full'));
    await expect(create('a')).rejects.toMatchObject(refusal('UNAVAILABLE', 'unknown'));
    expect((await create('b')).position).toBe(3);
    expect(await trees()).toEqual(['b']);
  });

  test('finds a batch that was committed though its reply was lost, so a retry adds nothing', async () => {
    const { create, trees, control, ledger } = await open(kind);
    control.next = loseAnswer;
    await expect(create('a')).rejects.toMatchObject(refusal('UNAVAILABLE'));
    expect([(await create('a')).position, await trees(), ledger.size]).toEqual([3, ['a'], 4]);
  });

  test.each([
    ['succeeds', (commit: any) => commit(), [3, 3, 4], ['a', 'b']],
    ['fails', () => Promise.reject(new Error('disk full')), Array(3).fill('UNAVAILABLE'), []],
    ['loses its answer', loseAnswer, Array(3).fill('UNAVAILABLE'), ['a']],
  ])('decides a retry and a new write during a commit that then %s', async (_, how, answers, kept) => {
    const { create, hold, trees, ledger } = await open(kind);
    // The lock is kept for only so long, and a loaded machine must not seem to have used that up.
    const stopwatch = jest.spyOn(performance, 'now').mockReturnValue(performance.now());
    const first = await hold('a');
    let heard = 0;
    const later = ['a', 'b'].map((name) =>
      create(name)
        .catch(({ code }) => code)
        .finally(() => heard++),
    );
    await eventually(() => expect(ledger.unsettledState.trees.has('b')).toBe(true));
    stopwatch.mockRestore();
    const read = trees();
    expect([heard, ledger.size]).toEqual([0, 2]);
    first.end(how);
    const all = await Promise.all([first.answer, ...later]);
    expect([all.map((answer) => answer.position ?? answer), await read]).toEqual([answers, kept]);
  });

  test('refuses, unrun, what has waited past the deadline', async () => {
    const { create, hold, trees } = await open(kind, { queueLimits: { waitMs: 1000 } });
    const first = await hold('a');
    const late = refusal('UNAVAILABLE', 'limit of 1 seconds');
    await Promise.all([trees(), create('b')].map((each) => expect(each).rejects.toMatchObject(late)));
    first.end((commit) => commit());
    expect([(await first.answer).position, await trees()]).toEqual([3, ['a']]);
  });

  test('lets other workspaces on between the steps of a long write, and shows none of it before the end', async () => {
    const [busy, quiet] = [await open(kind), await open(kind)];
    let isAnswered = false;
    let read: Promise<unknown> | undefined;
    await busy.ledger.submit({
      isLong: true,
      *run(batch) {
        batch.record('admin', treeCreated('first'));
        read = busy.trees();
        void quiet.create('a').then(() => (isAnswered = true));
        while (!isAnswered) yield;
        batch.record('admin', treeCreated('last'));
      },
    });
    expect(await read).toEqual(['first', 'last']);
  });

  test('begins a long write again after an urgent one, but not for ever, nor once it has recorded', async () => {
    const { create, trees, ledger } = await open(kind);
    const urgent: Promise<unknown>[] = [];
    const interrupt = () => void urgent.push(create(`u${urgent.length}`, { isUrgent: true }));
    const long = (name: string, recordsFirst: boolean) =>
      ledger.submit({
        isLong: true,
        *run(batch) {
          if (recordsFirst) batch.record('admin', treeCreated(name));
          yield interrupt();
          if (!recordsFirst) batch.record('admin', treeCreated(name));
        },
      });
    await long('late', false);
    await long('early', true);
    await Promise.all(urgent);
    expect((await trees()).join(' ')).toBe('u0 u1 u2 u3 u4 late u5 early u6');
  });

  test('keeps nothing of a long write that throws partway, and fails nobody else', async () => {
    const { create, trees, ledger } = await open(kind);
    const long = () =>
      ledger.submit({
        isLong: true,
        *run(batch) {
          yield void batch.record('admin', treeCreated('half'));
          batch.record('admin', treeCreated('bad name'));
        },
      });
    const results = await Promise.allSettled([create('a'), long(), create('b')]);
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await trees()).toEqual(['a', 'b']);
  });

  test('serves a read, though urgent writes never stop coming', async () => {
    const { trees, ledger } = await open(kind);
    let isRead = false;
    const flood = async () => {
      for (let sent = 0; sent < 2000 && !isRead; sent++) await ledger.submit({ isUrgent: true, run() {} });
      return isRead;
    };
    const floods = Promise.all([flood(), flood()]);
    await trees().then(() => (isRead = true));
    expect(await floods).toEqual([true, true]);
  });

  test('finds a retry whether it is still in memory or only in the store', async () => {
    const { create, ledger } = await open(kind);
    await create('a');
    const large = { ...treeCreated('large'), content: { value: 'x'.repeat(900) } };
    await ledger.submit({
      *run(batch) {
        for (let n = 0; n < 600; n++) yield void batch.record('admin', { ...large, data: { name: `t${n}` } });
      },
    });
    await create('b');
    expect((await Promise.all([create('a'), create('b')])).map(({ position }) => position)).toEqual([3, 604]);
  });

  test('recalls only a few large events at a time, and still answers all', async () => {
    const { create, ledger, real } = await open(kind);
    const names = [...'abcdefgh'];
    for (const name of names) await create(name);
    // A reload leaves nothing in memory.
    await ledger.submit({ run: (batch) => void (batch.isSound = false) }).catch(() => undefined);
    const shared = Object.getPrototypeOf(Object.getPrototypeOf(real));
    const sizes = jest.spyOn(shared, 'contentSizes');
    sizes.mockImplementation(async (positions: any) => positions.map(() => ({ bytes: 2_000_000 })));
    const reads = jest.spyOn(shared, 'readAt');
    try {
      const retries = await Promise.all(names.map((name) => create(name)));
      expect(retries.map(({ position }) => position)).toEqual([3, 4, 5, 6, 7, 8, 9, 10]);
      expect(Math.max(...reads.mock.calls.map(([positions]: any) => positions.length))).toBeLessThanOrEqual(
        4,
      );
    } finally {
      for (const spy of [sizes, reads]) spy.mockRestore();
    }
  });

  test('takes the same request twice in one batch as one', async () => {
    const { create } = await open(kind);
    expect((await Promise.all([create('a'), create('a')])).map(({ position }) => position)).toEqual([3, 3]);
  });

  test('refuses under overload and drops nothing, while an urgent write goes first', async () => {
    const { create, trees } = await open(kind, { queueLimits: { writes: 2 } });
    const results = await Promise.allSettled([
      create('a'),
      create('b'),
      create('c'),
      create('stop', { isUrgent: true }),
    ]);
    expect(results[2]).toMatchObject({ reason: refusal('RATE_LIMITED', '2 queued') });
    expect(await trees()).toEqual(['stop', 'a', 'b']);
  });

  test('gives the thread to another workspace, though its own queue never empties', async () => {
    const [busy, quiet] = [await open(kind), await open(kind)];
    let isAnswered = false;
    const flood = async () => {
      for (let sent = 0; sent < 20_000 && !isAnswered; sent++)
        await busy.ledger.submit({ run: () => undefined });
      return isAnswered;
    };
    const floods = Promise.all([flood(), flood()]);
    await new Promise(setImmediate);
    await quiet.create('a');
    isAnswered = true;
    expect(await floods).toEqual([true, true]);
  });

  test('never lets time go backwards', async () => {
    const { create, control } = await open(kind);
    const first = await create('a');
    control.nowMs -= 60_000;
    expect((await create('b')).time).toBe(first.time);
  });

  test('signs growth without being asked, and reads the past through snapshots', async () => {
    const { create, real, ledger } = await open(kind, { snapshotEveryEvents: 3 });
    for (const name of ['a', 'b', 'c']) await create(name);
    await eventually(async () => expect(await real.latestCheckpoint()).toContain('\n6\n'));
    await eventually(async () => expect(await real.snapshots.find(0, 6)).toBeDefined());
    await create('d');
    for (const size of [4, 6, 7]) expect((await ledger.history.stateAt(size)).trees.size).toBe(size - 3);
  });
});

describeEachStore('an erasure', (kind) => {
  /** It rewrites the value of the tree `a`. */
  const plan = (onRewrite = () => {}) => ({
    rewrite({ data }: any) {
      if (data.name !== 'a') return undefined;
      onRewrite();
      return { value: 'token' };
    },
    record(batch: any, [erased]: any[]) {
      batch.record('admin', { type: 'ContentErased', data: { erased } });
    },
  });

  test('lets an urgent command commit while it stages, and while it purges', async () => {
    const urgent: any[] = [];
    const { create, ledger } = await open(kind, {
      purgeCopies: async () => urgent.push(await create('purging', { isUrgent: true })),
    });
    await create('a');
    await ledger.eraser.erase(plan(() => urgent.push(create('staging', { isUrgent: true }))));
    const erasure = await ledger.read((state) => state.lastErasure);
    expect([(await urgent[0]).position, erasure, urgent[1].position]).toEqual([4, 5, 6]);
  });

  test('whose commit fails changes nothing, and one whose answer is lost is still purged', async () => {
    const { create, ledger, control, real } = await open(kind);
    const value = () => ledger.read((state) => state.trees.get('a')!.value);
    await create('a');
    control.next = () => Promise.reject(new Error('disk full'));
    await expect(ledger.eraser.erase(plan())).rejects.toMatchObject(refusal('UNAVAILABLE'));
    expect([await value(), await real.erasures.latest()]).toEqual([0, undefined]);

    control.next = loseAnswer;
    await expect(ledger.eraser.erase(plan())).rejects.toMatchObject(refusal('UNAVAILABLE'));
    expect([await value(), await real.erasures.latest()]).toEqual(['token', { id: 2, isPurged: true }]);
  });

  describe('that drops content in several commits', () => {
    /** Five calls are denied, and it drops their arguments two at a time. */
    async function withCalls(options: object = {}) {
      const purged: number[] = [];
      const opened = await open(kind, {
        purgeCopies: async (all: number[]) => purged.push(...all),
        ...options,
      });
      const { ledger } = opened;
      const call = {
        type: 'ProposalSubmitted',
        data: { agent: 'admin', tool: 't' },
        content: { args: { a: 1 } },
      } as const;
      const submit = (count: number) =>
        ledger.submit({
          run: (batch) => Array.from({ length: count }, () => batch.record('admin', call)[0]!.position),
        });
      const calls = await submit(5);
      const seen: number[] = [];
      const dropping = {
        perCommit: 2,
        survey: async () => calls.length,
        rewrite: ({ position }: any) => (seen.push(position), calls.includes(position) ? null : undefined),
        record: plan().record,
      };
      const left = async () =>
        (await ledger.history.readAt(calls)).map(({ content }) => content !== undefined);
      return { ...opened, submit, calls, seen, dropping, left, purged };
    }

    test('folds the ledger once, and purges them all', async () => {
      const { ledger, real, calls, seen, dropping, left, purged } = await withCalls();
      expect(await ledger.eraser.drop(dropping)).toBe(5);
      expect(seen).toEqual([...seen.keys()]);
      expect(await left()).toEqual([false, false, false, false, false]);
      expect([purged, await real.erasures.latest()]).toEqual([calls, { id: 3, isPurged: true }]);
    });

    test('keeps what it has done if one fails, with a snapshot to start from', async () => {
      const { ledger, real, submit, calls, dropping, left, purged } = await withCalls();
      await submit(1001);
      let commits = 0;
      const record = (batch: any, parts: any[]) => {
        if (++commits === 3) throw new Error('refused');
        dropping.record(batch, parts);
      };
      await expect(ledger.eraser.drop({ ...dropping, record })).rejects.toThrow('refused');
      expect(await left()).toEqual([false, false, false, false, true]);
      expect([purged, await real.erasures.latestPurged()]).toEqual([calls.slice(0, 4), 2]);
      const snapshots = await Promise.all([0, 1, 2, 3].map((id) => real.snapshots.find(id, ledger.size)));
      expect(snapshots.map(Boolean)).toEqual([false, false, true, false]);
      expect(await ledger.read(() => [ledger.lastErasure, ledger.fault])).toEqual([2, undefined]);
    });
  });

  test('is refused if history would no longer fold', async () => {
    const { create, ledger } = await open(kind);
    await create('a');
    await ledger.submit({
      run(batch) {
        const terms: any = { to: 'admin', effect: 'ALLOW', access: ['ADD'], resource: 'tree:b' };
        batch.record('admin', { type: 'TreeCreated', data: { name: 'b' }, content: { value: {} } });
        batch.record('admin', { type: 'GrantIssued', data: terms, content: { reason: 'test' } });
        const patch = [{ op: 'add', path: '/n', value: 1 }];
        batch.record('admin', {
          type: 'ProposalSubmitted',
          data: { agent: 'admin', tree: 'b' },
          content: { patch },
        });
      },
    });
    const rewrite = ({ data }: any) => (data.name === 'b' ? { value: 'no object' } : undefined);
    await expect(ledger.eraser.erase({ ...plan(), rewrite })).rejects.toMatchObject(
      refusal('CONFLICT', 'would no longer fold at the ProposalDecided'),
    );
    expect(await ledger.read((state) => state.trees.get('b')!.value)).toEqual({ n: 1 });
  });

  test('breaks off an export under an older checkpoint, and restarts a fold that it falls within', async () => {
    const { create, ledger } = await open(kind);
    await create('a');
    const evidence = await ledger.evidence();
    const seen: unknown[] = [];
    await ledger.history.consistently(async () => {
      seen.push((await ledger.history.stateAt(4, ['a'])).trees.get('a')!.value);
      if (seen.length === 1) await ledger.eraser.erase(plan());
    });
    expect(seen).toEqual([0, 'token']);
    await expect(evidence.all().next()).rejects.toMatchObject(refusal('UNAVAILABLE', 'Export again'));
  });
});
