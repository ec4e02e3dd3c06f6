import { hash } from 'node:crypto';
import { refusingAt, SERVER_ACTOR, type InputType, type KernelLimits, type Payload } from '@docket/events';
import { planManifest } from '../concepts/manifest/manifest';
import { readManifest, refuseUnfitManifest } from '../concepts/manifest/manifest-format';
import { withoutChangeControl } from '../concepts/policy/policy';
import { compileNewPolicy } from '../gate/policy';
import { ADOPTION } from '../concepts/upgrade/adoption';
import { evolve } from '../kernel';
import { isRevoked } from '../model/permissions';
import { emptyState, forkState, updatePrincipal, type WorkspaceState } from '../model/state';
import { RuleCoverage, type UnreachedRule } from './coverage';
import type { TestFailure } from './failure';
import { readTests } from './format';
import { RulesUnderTest } from './rules-under-test';
import { Sandbox, type SandboxLimits } from './sandbox';
import { TestRun } from './test-run';

/** The first principal of every workspace. */
const ADMIN = 'admin';

export interface TestResult {
  name: string;
  failure?: TestFailure;
}

export interface TestReport {
  results: TestResult[];
  unreached: UnreachedRule[];
  /** Where the tests' workspace differs from the real one. */
  notes: string[];
}

/**
 * Runs a manifest's tests under the rules of `applied`, the state once it has been applied, which stays as it is.
 * `time` only says which grants have expired. It yields often, and refuses tests that are badly written.
 */
export function* runTests(
  applied: WorkspaceState,
  manifest: unknown,
  { time, limits }: { time: string; limits: SandboxLimits },
): Generator<void, TestReport, void> {
  const tests = yield* readTests(manifest);
  if (tests.length === 0) return { results: [], unreached: [], notes: [] };
  const rules = yield* RulesUnderTest.of(yield* asIfUnrevoked(applied, manifest, time), manifest, time);
  const coverage = new RuleCoverage();
  const results = [];
  for (const [index, test] of tests.entries()) {
    const place = ['tests', index];
    const state = refusingAt(place, () => rules.freshState(test));
    yield;
    const sandbox = new Sandbox(state, limits, (...seen) => coverage.watch(...seen));
    results.push({ name: test.name, failure: yield* new TestRun(test, sandbox, rules).run(place) });
  }
  return { results, unreached: coverage.unreached(rules), notes: rules.notes };
}

/** A new workspace that is held in memory, for trying manifests with no server. */
export class ScratchWorkspace {
  private readonly sandbox: Sandbox;

  constructor(time: string, limits: KernelLimits & SandboxLimits) {
    const { treeBytes, jsonDepth, expressionSteps } = limits;
    this.sandbox = new Sandbox({ ...emptyState(), time }, limits);
    this.sandbox.record(SERVER_ACTOR, {
      type: 'WorkspaceCreated',
      data: {
        origin: 'test',
        verifierKey: '',
        keySalt: '',
        limits: { treeBytes, jsonDepth, expressionSteps },
      },
    });
    this.sandbox.record(SERVER_ACTOR, ADOPTION);
    this.sandbox.record(SERVER_ACTOR, {
      type: 'PrincipalRegistered',
      data: { principal: ADMIN, roles: ['ADMIN'], groups: [], keyHash: keyHashFor(ADMIN) },
    });
  }

  get state(): WorkspaceState {
    return this.sandbox.state;
  }

  /** Gives the notes of its plan. */
  *apply(manifest: unknown): Generator<void, string[]> {
    refuseUnfitManifest(manifest, this.state.limits);
    const options = { time: this.state.time, reason: 'Test', prune: false, keyHashFor };
    const { steps, notes } = yield* planManifest(this.state, manifest, options);
    for (const { place, payload } of steps) {
      // It bears on no proposal, and the people whom it needs may be in no manifest.
      if (payload.type === 'PolicySet') {
        refusingAt(place, () => compileNewPolicy(payload.data.document));
        payload.data.document = withoutChangeControl(payload.data.document);
      }
      refusingAt(place, () => this.sandbox.record(ADMIN, this.withoutOutsiders(payload)));
    }
    return notes;
  }

  /** An owner may be someone whom only the server knows, and keys, which no test uses, may since have expired. */
  private withoutOutsiders(payload: Payload<InputType>): Payload<InputType> {
    if (payload.type !== 'PrincipalRegistered' && payload.type !== 'PrincipalUpdated') return payload;
    const { owner } = payload.data;
    const known = owner && !this.state.principals.has(owner) ? undefined : owner;
    return {
      ...payload,
      data: { ...payload.data, owner: known, keyExpiresAt: undefined },
    } as Payload<InputType>;
  }
}

/** Tests are of the rules, so they run those whom the manifest lists as it describes them, as with no server. */
function* asIfUnrevoked(
  applied: WorkspaceState,
  manifest: unknown,
  time: string,
): Generator<void, WorkspaceState> {
  const { principals, grants } = readManifest(manifest);
  const named = [...(principals ?? []).map(({ id }) => id), ...(grants ?? []).map(({ to }) => to)];
  const revoked = named.filter((id) => isRevoked(applied, id));
  if (revoked.length === 0) return applied;
  const state = forkState(applied);
  for (const id of revoked) updatePrincipal(state, id, { ownStanding: 'ACTIVE' });
  const options = { time, reason: 'Test', prune: false, keyHashFor };
  const { steps } = yield* planManifest(state, { principals, grants }, options);
  for (const { payload } of steps) {
    evolve(state, { position: state.size, time, actor: SERVER_ACTOR, ...payload });
    yield;
  }
  return state;
}

function keyHashFor(principal: string): string {
  return hash('sha256', principal);
}
