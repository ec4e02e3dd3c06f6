import { randomBytes } from 'node:crypto';
import { decodeEvent, encodeEvent } from '@docket/events';
import { allPaths, copy, get, naivePatch, split } from '@test/naive-patch';
import fc from 'fast-check';
import { stringify } from 'yaml';
import {
  emptyState,
  ErasedPlaces,
  ErasedShares,
  evolve,
  PersonRewriter,
  PersonSurvey,
  readPerson,
  Replayer,
  rulesAffected,
} from '../src';
import { isDistinctive } from '../src/erasure/person/distinctive';
import { ReadFilters } from '../src/erasure/person/read-filters';
import { ALL, Gate } from './gate';

const TOKENS = /erased-[a-z]{12}/g;
const masked = (value: unknown) => JSON.parse(JSON.stringify(value).replace(TOKENS, '#'));
const scalarsOf = (value: any): any[] =>
  typeof value === 'object'
    ? Object.values(value ?? {}).flatMap(scalarsOf)
    : value === undefined
      ? []
      : [value];

function find({ state, events }: Gate, input: object) {
  let result: any = PersonSurvey.begin(readPerson(input, state), state, randomBytes);
  while (result instanceof PersonSurvey) {
    for (const event of events) result.feed(event);
    const steps = result.finish();
    do result = steps.next();
    while (!result.done);
    result = result.value;
  }
  return result;
}

/** The gate's history as the erasure leaves it, which must fold and replay. `meanwhile` runs after the survey. */
function erase(gate: Gate, paths: string[], meanwhile = () => {}) {
  const person = find(gate, { records: paths.map((path) => `tree:t${path}`) });
  meanwhile();
  const rewriter = new PersonRewriter(person, new ErasedShares(gate.state));
  const [state, replayer] = [emptyState(), new Replayer(emptyState())];
  const trees: any[] = [];
  const events = gate.events.map((original) => {
    const { content } = rewriter.rewrite(original, state);
    const { position, leaf } = encodeEvent('w', original, () => Buffer.alloc(16));
    const event =
      content === null
        ? decodeEvent({ position, leaf, erasure: { position: Infinity, contentHash: null } })
        : content === undefined
          ? original
          : { ...original, content: copy(content), erased: 'replaced' };
    evolve(state, event);
    replayer.feed(event);
    if (event.type === 'ProposalDecided') trees.push(copy(state.trees.get('t')!.value));
    return event;
  });
  replayer.finish();
  expect(replayer.tally).toMatchObject({ diverged: 0, divergedInputs: 0 });
  const places = new ErasedPlaces(gate.state, state, rewriter.values);
  const rules = rulesAffected(person.inTrees, gate.state, { places });
  const text = JSON.stringify(events.map(({ content }) => content));
  return { person, events, text, trees, rules, tree: state.trees.get('t')!.value as any };
}

/** A stream of choices that shrinks well. */
function chooser(choices: number[]) {
  let next = 0;
  return <T>(items: T[]) =>
    items[(choices[next++ % choices.length]! + Math.floor(next / choices.length)) % items.length]!;
}
const choices = fc.array(fc.nat(1000), { minLength: 150, maxLength: 150 });

describe('erasing a record, in any history', () => {
  test('leaves no value in it or in a patch to it, and every value that was never its own', () => {
    fc.assert(
      fc.property(choices, fc.boolean(), (list, hasMoves) => {
        const pick = chooser(list);
        let count = 100;
        const fresh = (depth: number): any => {
          const kind = pick(
            depth === 0 ? ['text', 'number'] : ['text', 'number', 'list', 'object', 'object'],
          );
          if (kind === 'list') return [fresh(depth - 1), fresh(depth - 1)];
          if (kind === 'object')
            return { [pick(['a', 'b'])]: fresh(depth - 1), [pick(['b', 'c'])]: fresh(depth - 1) };
          return kind === 'text' ? `v${count++}` : count++;
        };
        const gate = new Gate({ a: { a: fresh(2), b: { a: fresh(1), c: fresh(1) } }, b: fresh(2) }).allow(
          ALL,
          '',
        );
        const held = new Set(scalarsOf(gate.tree.a.b));
        const originals: any[] = [];
        for (let round = 0; round < 8; round++) {
          let [document, heldIfApplied] = [copy(gate.tree), [] as any[]];
          const patch = Array.from({ length: pick([1, 1, 2, 3]) }, () => {
            const existing = () =>
              pick(allPaths(document ?? {}).map((path) => path.map((key) => `/${key}`).join('')));
            const op = pick([
              'add',
              'add',
              'replace',
              'remove',
              'test',
              'copy',
              ...(hasMoves ? ['move', 'move'] : []),
            ]);
            const path =
              pick([existing, existing, () => '/a/b'])() +
              (['add', 'copy', 'move'].includes(op) ? pick(['', '/a', '/b', '/0', '/-']) : '');
            const value = op === 'test' ? (get(document, split(path)) ?? null) : fresh(2);
            const operation = ['copy', 'move'].includes(op)
              ? { op, path, from: existing() }
              : op === 'remove'
                ? { op, path }
                : { op, path, value };
            document = document && naivePatch(document, [operation]);
            heldIfApplied = [...heldIfApplied, ...scalarsOf(document?.a?.b)];
            return operation;
          });
          if (gate.propose({ tree: 't', patch }).outcome === 'APPROVED')
            for (const each of heldIfApplied) held.add(each);
          originals.push(copy(gate.tree));
        }

        const { trees, events } = erase(gate, ['/a/b']);
        const toRecord = events
          .flatMap(({ content }) => content?.patch ?? [])
          .filter(({ path }) => /^\/a\/b(\/|$)/.test(path));
        const readable = scalarsOf([trees.map((tree) => tree?.a?.b), toRecord.map(({ value }) => value)]);
        expect(readable.filter((value) => !/^erased-/.test(value))).toEqual([]);
        trees.forEach((tree, index) => {
          const [now, then] = [scalarsOf(tree), scalarsOf(originals[index])];
          expect(now).toHaveLength(then.length);
          // A record that is moved takes more values along than ever stood at its first place.
          if (!hasMoves)
            expect(now).toEqual(expect.arrayContaining(then.filter((value) => !held.has(value))));
        });
      }),
      { seed: 17, numRuns: 80 },
    );
  });

  test('follows it through lists, moves and rewrites of its parent, and leaves all the others whole', () => {
    fc.assert(
      fc.property(choices, (list) => {
        const pick = chooser(list);
        let [people, count] = [0, 0];
        const valueOf = (id: string) => `${id}v${count++}`;
        const newPerson = (id = `p${people++}`) => ({
          id,
          first: 'Noah',
          born: valueOf(id),
          tags: [valueOf(id)],
        });
        const gate = new Gate({
          list: [newPerson(), newPerson(), newPerson()],
          byKey: { k0: newPerson() },
        }).allow(ALL, '');
        const everyone = (tree: any): [string, any][] =>
          ['list', 'byKey'].flatMap((name) =>
            Object.entries(tree[name]).map(([key, each]): [string, any] => [`/${name}/${key}`, each]),
          );
        const originals: any[] = [];
        for (let round = 1; round <= 12; round++) {
          const tree = copy(gate.tree);
          const [path, person] = pick(everyone(tree));
          const vacant = pick([`/byKey/k${round}`, '/list/0', '/list/-']);
          const rewritten = { ...person, born: valueOf(person.id) };
          const patches = [
            [['replace', `${path}/born`, valueOf(person.id)]],
            [
              ['test', path, person],
              ['add', `${path}/tags/0`, valueOf(person.id)],
            ],
            [
              ['test', `${path}/born`, valueOf(person.id)],
              ['replace', path, rewritten],
            ],
            [
              ['test', '', tree],
              ['replace', path, rewritten],
            ],
            [['add', vacant, newPerson()]],
            [['move', path, vacant]],
            [
              ['move', path, vacant],
              ['test', '/byKey', 'denied'],
            ],
            [
              ['remove', path],
              ['add', vacant, person],
            ],
            [
              ['add', '/draft', valueOf(person.id)],
              ['move', '/draft', `${path}/born`],
            ],
            [
              [
                'replace',
                '/list',
                [
                  newPerson(),
                  ...tree.list.toReversed().map((each: any) => (each === person ? rewritten : each)),
                ],
              ],
            ],
            ...(everyone(tree).length > 2 ? [[['remove', path]]] : []),
          ];
          gate.patch(...pick(patches));
          originals.push(copy(gate.tree));
        }

        const [path, { id }] = pick(everyone(gate.tree));
        const { trees, text } = erase(gate, [path]);
        const valuesIn = (json: string) => json.match(/p\d+v\d+/g) ?? [];
        const before = valuesIn(
          JSON.stringify(gate.events.map(({ content }) => content?.patch ?? content?.value)),
        );
        expect(valuesIn(text)).toEqual(before.filter((value) => !value.startsWith(`${id}v`)));
        trees.forEach((tree, index) => {
          const expected = everyone(originals[index]).map(([at, each]) => [
            at,
            each.id === id ? ['#'] : each,
          ]);
          const isErased = (each: any) => scalarsOf(masked(each)).every((value) => value === '#');
          expect(everyone(tree).map(([at, each]) => [at, isErased(each) ? ['#'] : each])).toEqual(expected);
        });
      }),
      { seed: 17, numRuns: 40 },
    );
  });
});

describe('erasing a record', () => {
  const address = { street: '12 Fenn Row', town: 'Ilsmere', zip: '80279' };
  const user = (email: string, more = {}) => ({
    name: 'Quilla Zarn',
    email,
    born: '1985-03-14',
    vip: true,
    ...more,
  });
  const shop = () =>
    new Gate({
      users: {
        quilla_zarn_1: user('quilla@example.com', {
          address,
          cards: { card_5727330: { limit: 5 } },
          allergies: { nuts: true },
          orders: ['W7678072'],
          agent: 'other@example.com',
        }),
        quilla_zarn_2: user('other@example.com', {
          address: { ...address, street: '9 Marsh Lane' },
          referredBy: 'quilla_zarn_1',
          cards: {},
        }),
        u3: user('third@example.com', { address: { ...address, street: '4 Marsh Lane' }, cards: {} }),
      },
      orders: { W7678072: { user: 'quilla_zarn_1', address, card: 'card_5727330', status: 'open' } },
      newsletter: ['quilla@example.com'],
    }).allow(ALL, '');
  const HER = '/users/quilla_zarn_1';

  test('takes keys that are data, her marks anywhere and what repeats them, and spares a namesake', () => {
    const gate = shop().allow('CALL', 'tool:*');
    gate.call('ship', { to: JSON.stringify(address), note: 'For QUILLA@example.com, in Ilsmere' });
    gate.patch(
      ['test', '/orders/W7678072/address/town', 'Ilsmere'],
      ['replace', `${HER}/allergies/nuts`, false],
    );
    const { tree, events, person, text } = erase(gate, [HER]);
    const gone = { street: '#', town: '#', zip: '#' };
    expect(masked(tree)).toEqual({
      users: {
        '#': {
          name: '#',
          email: '#',
          born: '#',
          vip: '#',
          address: gone,
          cards: { '#': { '#': '#' } },
          '#': '#',
        },
        quilla_zarn_2: { ...gate.tree.users.quilla_zarn_2, referredBy: '#' },
        u3: gate.tree.users.u3,
      },
      orders: { W7678072: { user: '#', address: gone, card: '#', status: 'open' } },
      newsletter: ['#'],
    });
    expect(text).not.toMatch(/nuts|allergies|quilla_zarn_1|5727330|Fenn/);
    expect(masked(events.find(({ data }) => data.tool).content.args)).toEqual({
      to: JSON.stringify(gone),
      note: 'For #, in Ilsmere',
    });
    expect(person.related).toEqual([
      'tree:t/users/quilla_zarn_2',
      'tree:t/orders/W7678072',
      'tree:t/newsletter',
    ]);
    expect(person.sharedMarks.map(({ value }: any) => value).sort()).toEqual([
      'W7678072',
      'other@example.com',
    ]);
  });

  test.each<[string, (people: object[]) => string]>([
    ['JSON after other words', (people) => `Found {2}: ${JSON.stringify(people)}. That is "all`],
    ['a block of code', (people) => `\`\`\`json\n${JSON.stringify(people, null, 2)}\n\`\`\``],
    ['JSON lines', (people) => people.map((each) => JSON.stringify(each)).join('\n')],
    ['JSON in JSON', (people) => JSON.stringify({ body: JSON.stringify(people) })],
    ['JSON that was cut', (people) => JSON.stringify({ people, more: 'to come' }).slice(0, -5)],
    ['CSV', (people) => people.map((each) => `"${Object.values(each).join('","')}"`).join('\r\n')],
    ['a table', (people) => people.map((each) => `| ${Object.values(each).join(' | ')} |`).join('\n')],
    ['a Python dict', (people) => JSON.stringify(people).replaceAll('"', "'").replaceAll(':', ': ')],
    ['YAML', (people) => stringify({ count: 2, people }).replaceAll('\n', '\r\n')],
    [
      'XML',
      (people) =>
        people.flatMap(Object.entries).reduce((xml, [tag, text]) => `${xml}<${tag}>${text}</${tag}>`, ''),
    ],
  ])("takes her name and birthday from %s, and leaves her namesake's", (_, write) => {
    const gate = shop().allow('CALL', 'tool:*');
    const namesake = user('other@example.com', { referredBy: 'quilla_zarn_1' });
    gate.call('note', { text: write([user('quilla@example.com'), namesake]) });
    const { text } = erase(gate, [HER]).events.find(({ data }) => data.tool).content.args;
    expect(text.match(/Quilla Zarn|\w+@example.com|1985-03-14/g)).toEqual([
      'Quilla Zarn',
      'other@example.com',
      '1985-03-14',
    ]);
  });

  test("takes what her record held from the erasure's reason, and from what people searched for", () => {
    const gate = shop();
    const person = find(gate, { records: [`tree:t${HER}`] });
    const rewriter = new PersonRewriter(person, new ErasedShares(gate.state));
    expect(masked(rewriter.cleanReason('Request 2027-014 of Quilla Zarn, born 1985-03-14.'))).toBe(
      'Request 2027-014 of # #, born #.',
    );
    const filters = ['80279', '1985-03-14', 'refund'].map((text) => ({
      query: 'proposals',
      where: { text },
    }));
    const erased: any = new ReadFilters(person).erase({ content: { filters } } as any);
    expect(erased.filters.map(({ where }: any) => where.text)).toEqual(['[erased]', '[erased]', 'refund']);
  });

  test('searches neither for a street that she shares, nor for a key that is a part of another', () => {
    const gate = shop();
    gate.patch(['add', '/users/quilla_zarn_1-b', user('b@example.com', { address })]);
    const { tree, person } = erase(gate, [HER]);
    expect(tree.users['quilla_zarn_1-b']).toEqual(gate.tree.users['quilla_zarn_1-b']);
    expect(Object.keys(tree.users)).not.toContain('quilla_zarn_1');
    expect(masked(tree.orders.W7678072.address)).toEqual({ street: '#', town: '#', zip: '#' });
    expect(person.marks.sort()).toEqual(['card_5727330', 'quilla@example.com']);
  });

  test('takes the calls on behalf of an address that she once had, and not those of her doctor', () => {
    const gate = shop().allow('CALL', 'tool:*');
    for (const onBehalfOf of ['third@example.com', 'doctor_4471', 'u3'])
      gate.propose({ tool: 'ask', args: {}, onBehalfOf });
    gate.patch(['replace', '/users/u3/email', 'new@example.com'], ['add', '/users/u3/doctor', 'doctor_4471']);
    const { events, person } = erase(gate, ['/users/u3']);
    const calls = events.filter(({ data }) => data.tool);
    expect(calls.map(({ content }) => content.onBehalfOf)).toEqual([undefined, 'doctor_4471', 'u3']);
    expect(person.doubtfulIds).toEqual(['doctor_4471', 'u3']);
  });

  test('spares the calls of her next of kin, whose address goes from her record alone', () => {
    const gate = shop().allow('CALL', 'tool:*');
    const others = ['kin@example.com', 'boss@example.com', 'later@example.com'];
    for (const onBehalfOf of others) gate.propose({ tool: 'ask', args: { from: onBehalfOf }, onBehalfOf });
    gate.patch(
      ['add', '/users/u3/emergencyContact', { email: others[0] }],
      ['add', '/users/u3/manager_email', others[1]],
    );
    gate.patch(['replace', '/users/u3/emergencyContact/email', others[2]]);
    const { events, person, tree } = erase(gate, ['/users/u3']);
    expect(events.filter(({ data }) => data.tool).map(({ content }) => content)).toMatchObject(
      others.map((onBehalfOf) => ({ onBehalfOf, args: { from: onBehalfOf } })),
    );
    expect(person.doubtfulIds).toEqual(others);
    expect(JSON.stringify(tree)).not.toMatch(/kin@|boss@|later@/);
  });

  test('reaches one that was removed, the notes on a patch to it, and a patch that is malformed', () => {
    const gate = shop();
    const patch = [{ op: 'replace', path: '/users/u3/born', value: 'secret-a', was: 'secret-b' }];
    gate.propose({ tree: 't', patch, justification: 'secret-c', context: { born: 'secret-d' } });
    gate.propose({ tree: 't', patch: [{ op: 'set', path: 'users/u3/born', value: 'secret-e' }] });
    gate.propose({ tree: 't', patch: { op: 'add', path: '/users/u3/born', value: 'secret-f' } });
    gate.patch(['remove', '/users/u3']);
    gate.patch(['add', '/users/u3/born', 'secret-g']);
    const { text, person } = erase(gate, ['/users/u3', '/users/u4']);
    expect(text).not.toMatch(/secret-|third@/);
    expect(person.records).toMatchObject([{ isFound: true, places: [] }, { isFound: false }]);
  });

  test("leaves a copy's source as it is, and no way to it", () => {
    const gate = shop();
    gate.patch(['copy', '/users/quilla_zarn_2/address', '/users/u3/address']);
    const { tree, events } = erase(gate, ['/users/u3']);
    expect(tree.users.quilla_zarn_2).toEqual(gate.tree.users.quilla_zarn_2);
    expect(masked(events.at(-2).content.patch)).toEqual([
      { op: 'add', path: '/users/u3/address', value: { street: '#', town: '#', zip: '#' } },
    ]);
  });

  test("takes what a rule read of it for someone else's proposal, and not the same value of a namesake", () => {
    const gate = shop().policy({
      invariants: [{ name: 'age', at: '/gifts', expr: 'after == null || tree.users[after].born == "never"' }],
    });
    const read = ['u3', 'quilla_zarn_2'].map((id) => gate.patch(['add', '/gifts', id]).proposal + 1);
    const { events } = erase(gate, ['/users/u3']);
    expect(
      read.map((position) => masked(events[position].content.reasons[0].values['tree.users[after].born'])),
    ).toEqual(['#', '1985-03-14']);
  });

  test.each([
    ['after == null || before == null || before.vip != true', true],
    ['before == null || !has(before.allergies)', true],
    ['after == null || has(after.email)', false],
  ])('could loosen the invariant %s: %s', (expr, loosens) => {
    const gate = shop().policy({ invariants: [{ name: 'rule', at: '/users/*', expr }] });
    expect(erase(gate, [HER]).rules.some((rule) => rule.loosens)).toBe(loosens);
    expect(erase(gate, ['/orders/W7678072/status']).rules).toEqual([]);
  });

  test('follows what is written while it runs, and refuses what would change its view of the past', () => {
    const gate = shop();
    const edit = () =>
      void gate.patch(['move', '/users/u3', '/former'], ['replace', '/former/born', 'secret']);
    expect(erase(gate, ['/users/u3'], edit).text).not.toContain('secret');
    const moveIn = () => void gate.patch(['move', '/newsletter', '/former/mail']);
    expect(() => erase(gate, ['/former'], moveIn)).toThrow('while the ledger was searched');
  });

  test.each([
    ['users/u3', 'must be one place'],
    ['tree:t/users/', 'must be one place'],
    ['tree:t/users/*', 'must be one place'],
    ['tree:shop/users/u3', 'no such tree. The trees are: t.'],
    ['tree:t/users', 'several people'],
    ['tree:t', 'several people'],
  ])('refuses %s', (record, problem) => {
    expect(() => find(shop(), { records: [record] })).toThrow(problem);
  });

  test("tells a value that points to one person from one that may be anyone's", () => {
    const theirs = [
      'a.b@example.com',
      '(555) 010-0199',
      'paypal_5727330',
      '986 Sunset Drive',
      '763 Broadway',
      'Hauptstraße 12',
      '#W7678072',
    ];
    const anyones = [
      'Quilla Zarn',
      'Ilsmere',
      '80279',
      'Suite 259',
      '1985-03-14',
      '14.03.1985',
      '19850314',
      '14 March 1985',
      'March 14, 1985',
      '2026-01-01T00:00:00Z',
      '1234567.50',
      'u7',
      'erased-bcdfghjkmnpq',
    ];
    expect([...theirs, ...anyones].filter(isDistinctive)).toEqual(theirs);
  });
});
