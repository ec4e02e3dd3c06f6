// The gate itself is the judge: whatever it let each agent do to each node, it lets them do once the node has moved.
import { Refusal } from '@docket/events';
import { formatPointer, nodeAt, parsePointer, startsWithPath, type Path } from '@docket/json';
import fc from 'fast-check';
import { deserializeState, eventsFor, readTree, serializeState, submission } from '../src';
import { Gate, LIMITS } from './gate';
import { move } from './moving';

const TREE = {
  a: { x: { n: 1, open: true }, y: { n: 2, open: false }, open: true },
  b: { x: { n: 3, open: true }, open: false },
  list: [
    { n: 4, open: true },
    { n: 5, open: false },
    { n: 6, open: true },
  ],
};
const AGENTS = ['agent', 'second', 'third'];
const SOURCES = ['/a', '/a/x', '/a/y', '/a/x/n', '/b/x', '/list', '/list/0', '/list/1', '/list/2', '/a/open'];
const TARGETS = ['/c', '/A', '/a/z', '/b/y', '/b/z', '/b/x/z', '/list/-', '/list/0/z'];
const PATTERNS = [
  ...[
    '',
    '/*',
    '/*/*',
    '/*/x',
    '/*/*/n',
    '/a/*',
    '/b/*',
    '/a/*/n',
    '/list/*',
    '/A/X',
    '/a/y/n',
    '/c/x',
    '/list/3',
  ],
  ...SOURCES,
  ...TARGETS.filter((each) => each !== '/list/-'),
];
const CONDITIONS = [
  'before == null || type(before) != map || !has(before.open) || before.open',
  'before == null || type(before) != map || has(before.x)',
  'before == null || type(before) != map || size(before) < 3',
  'agent.id != "second"',
];

const pattern = fc.constantFrom(...PATTERNS);
const grant = fc.record({
  to: fc.constantFrom('agent', 'second', 'group:team'),
  effect: fc.constantFrom('ALLOW', 'ALLOW', 'DENY'),
  access: fc.subarray(['READ', 'ADD', 'REPLACE', 'REMOVE'], { minLength: 1 }),
  resource: fc
    .tuple(fc.constantFrom('tree:t', 'tree:t', 'tree:t', 'tree:*'), pattern)
    .map((parts) => parts.join('')),
  when: fc.option(fc.constantFrom(...CONDITIONS), { nil: undefined, freq: 2 }),
});
const NOT_99 = { not: { const: 99 } };
const policy = fc.oneof(
  fc.constant({}),
  pattern.map((at) => ({ tiers: [{ name: 'watched', match: [`tree:t${at}`], review: 'always' }] })),
  pattern.map((at) => ({ budgets: [{ name: 'none', match: [`tree:t${at}`], max: 0, withinSeconds: 9 }] })),
  fc
    .tuple(
      pattern,
      fc.constantFrom<object>(
        NOT_99,
        { properties: { n: NOT_99 } },
        { additionalProperties: { properties: { n: NOT_99 } } },
      ),
    )
    .map(([at, schema]) => ({ trees: { t: { schemas: { [at]: schema } } } })),
  fc
    .tuple(
      pattern,
      fc.constantFrom(
        'before == after',
        'after != 99',
        'tree.a.x.n != 99',
        'type(after) != map || !has(after.n) || after.n != 99',
      ),
    )
    .map(([at, expr]) => ({ trees: { t: { invariants: [{ name: 'rule', at, expr }] } } })),
);

function pathsIn(value: any, path: Path = []): Path[] {
  const keys = typeof value === 'object' ? Object.keys(value) : [];
  return [path, ...keys.flatMap((key) => pathsIn(value[key], [...path, key]))];
}

function outcomeOf({ state, time }: Gate, agent: string, operation: object) {
  const payload = submission(agent, { tree: 't', patch: [operation] }, undefined, LIMITS);
  const drawn: any[] = eventsFor(state, agent, time, payload);
  const decided = drawn.find(({ type }) => type === 'ProposalDecided');
  return decided?.data.status ?? 'PENDING';
}

function reads({ state, time }: Gate, agent: string, path: Path, tree = state.trees.get('t')) {
  return (
    readTree('t', tree, path, { state, time, principal: state.principals.get(agent)! })?.value !== undefined
  );
}

/** To remove a parent is to remove whatever it holds, which a move is meant to change. So is to shift an array. */
function rightsOn(gate: Gate, path: Path, isRemovable: boolean) {
  const [node, pointer] = [nodeAt(gate.tree, path), formatPointer(path)];
  const operations = [
    ...(typeof node !== 'object' ? [{ op: 'replace', path: pointer, value: 99 }] : []),
    ...(typeof node === 'object' && !Array.isArray(node)
      ? [{ op: 'add', path: `${pointer}/new`, value: 99 }]
      : []),
    ...(isRemovable ? [{ op: 'remove', path: pointer }] : []),
  ];
  return AGENTS.map((agent) => [
    typeof node !== 'object' && reads(gate, agent, path),
    ...operations.map((operation) => outcomeOf(gate, agent, operation)),
  ]);
}

function placeAfter(path: Path, from: Path, given: Path): Path {
  const to = given.at(-1) === '-' ? ['list', '3'] : given;
  if (startsWithPath(path, from)) return [...to, ...path.slice(from.length)];
  const isShifted = from.length === 2 && from[0] === 'list' && path[0] === 'list' && path[1]! > from[1]!;
  return isShifted ? ['list', String(Number(path[1]) - 1), ...path.slice(2)] : path;
}

test("a move is refused and changes nothing, or leaves each agent's rights on each node as they were", () => {
  const seen = { refused: 0, moved: 0, withRules: 0 };
  const places = [fc.constantFrom(...SOURCES), fc.constantFrom(...TARGETS)] as const;
  fc.assert(
    fc.property(
      fc.array(grant, { maxLength: 4 }),
      fc.boolean(),
      policy,
      ...places,
      (grants, isOpen, document, source, target) => {
        const gate = new Gate(TREE).register('second', ['AGENT'], ['team']).register('third', ['AGENT']);
        if (isOpen) gate.grant('ALLOW', 'READ ADD REPLACE REMOVE', '', { to: 'group:team' });
        for (const terms of grants) gate.record('admin', 'GrantIssued', terms, { reason: 'test' });
        gate.record('admin', 'PolicySet', { document }, { reason: 'test' });
        const earlier = Object.assign(Object.create(Gate.prototype), {
          ...gate,
          state: deserializeState(serializeState(gate.state)),
        });
        try {
          seen.withRules += Number(move(gate, source, target).length > 1);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          expect(gate.state.size).toBe(earlier.state.size);
          return void seen.refused++;
        }
        seen.moved++;
        const [from, to] = [parsePointer(source)!, parsePointer(target)!];
        const pastTree = earlier.state.trees.get('t');
        for (const path of pathsIn(TREE)) {
          const now = placeAfter(path, from, to);
          const isParent = [from, to].some((each) => path.length < each.length && startsWithPath(each, path));
          const isRemovable = !isParent && ![path, now].some((each) => /^\d$/.test(each.at(-1) ?? ''));
          expect([path, rightsOn(gate, now, isRemovable)]).toEqual([
            path,
            rightsOn(earlier, path, isRemovable),
          ]);
          if (typeof nodeAt(TREE, path) === 'object') continue;
          const readers = (from: Gate) => AGENTS.filter((agent) => reads(from, agent, path, pastTree));
          expect([path, readers(gate)]).toEqual([path, readers(earlier)]);
        }
      },
    ),
    { seed: 16, numRuns: 200 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(5);
});
