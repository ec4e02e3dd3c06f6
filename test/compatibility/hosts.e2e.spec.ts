// A decision depends on the ledger and the rules' version alone, so an auditor's machine must not matter.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOCKET, launch } from '@test/process';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';
import { Release, type Recording } from './releases';

const OTHER_NODE = process.env.DOCKET_TEST_OTHER_NODE;
const HERE = { TZ: 'UTC', LC_ALL: 'C' };
/** Half an hour of summer time, and a language whose capital of i is İ. */
const ELSEWHERE = { TZ: 'Australia/Lord_Howe', LC_ALL: 'tr_TR.UTF-8', LANG: 'tr_TR.UTF-8' };

const DENIALS: [resource: string, when?: string][] = [
  ['tool:sunday', 'timestamp(args.at).getDayOfWeek(args.zone) == 0'],
  ['tool:night', 'timestamp(args.at).getHours(args.zone) < 6'],
  ['tool:new-year', 'timestamp(args.at).getDayOfYear() == 0'],
  ['tool:WIRE'],
  ['tool:Überweisung'],
  ['tool:ΟΔΟΣ'],
  ['tool:letters', 'args.text.matches("^\\\\p{L}+$")'],
];
const SCHEMAS = {
  '/word': { type: 'string', pattern: '^\\p{Lu}\\p{Ll}+$', maxLength: 6 },
  '/at': { type: 'string', format: 'date-time' },
  '/host': { type: 'string', format: 'hostname' },
};

const at = (tool: string, time: string, zone?: string) => ({ tool, args: { at: time, zone } });
const put = (path: string, value: string) => ({ tree: 't', patch: [{ op: 'add', path, value }] });
const ANY = expect.any(String);

/** Each with its answer. Where that rests on how recent a table is, any will do, so long as every host gives it. */
const PROPOSALS: [object, string][] = [
  [at('sunday', '2027-01-02T23:30:00Z', 'Europe/Berlin'), 'FORBIDDEN'],
  [at('sunday', '2027-01-03T23:30:00Z', 'Europe/Berlin'), 'APPROVED'],
  [at('night', '2027-01-02T23:30:00Z', 'Europe/Berlin'), 'FORBIDDEN'],
  // In the half hour that Lord Howe skips.
  [at('night', '2027-10-03T02:15:00Z', 'UTC'), 'FORBIDDEN'],
  // Paraguay gave up winter time in 2025, and the zone of Coyhaique dates from then.
  [at('night', '2027-07-01T09:30:00Z', 'America/Asuncion'), 'APPROVED'],
  [at('night', '2027-07-01T09:30:00Z', 'America/Coyhaique'), 'APPROVED'],
  [at('new-year', '2027-01-01T23:30:00Z'), 'FORBIDDEN'],
  [at('new-year', '2026-12-31T23:30:00Z'), 'APPROVED'],
  [{ tool: 'wire' }, 'FORBIDDEN'],
  [{ tool: 'wıre' }, ANY],
  [{ tool: 'u\u0308berweisung' }, 'FORBIDDEN'],
  [{ tool: 'οδος' }, 'FORBIDDEN'],
  [{ tool: '送金' }, 'APPROVED'],
  [{ tool: 'letters', args: { text: 'İé' } }, 'FORBIDDEN'],
  // Letters that came with Unicode 16 and 17.
  [{ tool: 'letters', args: { text: '\u{10D50}' } }, ANY],
  [{ tool: 'letters', args: { text: '\u{16EA0}' } }, ANY],
  [put('/word', '\u{16EA0}\u{16EBB}'), ANY],
  [put('/word', 'İzmir'), 'APPROVED'],
  [put('/word', 'ızmir'), 'SCHEMA'],
  [put('/at', '2027-10-03T02:15:00+10:30'), 'APPROVED'],
  [put('/at', '2027-02-30T00:00:00Z'), 'SCHEMA'],
  [put('/host', 'xn--fa-hia.example'), 'APPROVED'],
  [put('/host', 'xn--dh0d.example'), ANY],
];

async function freshEvidence() {
  const { admin } = await serve('sqlite');
  await admin.createTree('t', {});
  const agent = await admin.agentWith('agent', ['CALL', 'tool:*'], ['READ ADD REPLACE', 'tree:t']);
  for (const [resource, when] of DENIALS)
    await admin.grant({ to: 'agent', effect: 'DENY', access: ['CALL'], resource, when });
  await admin.setPolicy({ trees: { t: { schemas: SCHEMAS } } });
  for (const [input, answer] of PROPOSALS) {
    const { status, code } = await agent.propose(input);
    expect([input, code ?? status]).toEqual([input, answer]);
  }
  const file = join(scratchFolder(), 'evidence.jsonl');
  writeFileSync(file, (await admin.get('/evidence')).text);
  return { file, key: (await admin.ask('{ checkpoint { verifierKey } }')).verifierKey as string };
}

const storedEvidence = (release: Release) => async () => ({
  file: release.path('evidence.jsonl'),
  key: release.json<Recording>('sqlite', 'recording.json').verifierKey,
});

describe.each([
  ...Release.all().map((release) => [`the evidence of ${release.version}`, storedEvidence(release)] as const),
  ['fresh evidence with time zones, Unicode names and schemas', freshEvidence] as const,
])('%s', (_, make) => {
  let verify: (node: string, variables: object) => Promise<object>;
  let expected: object;

  beforeAll(async () => {
    const { file, key } = await make();
    verify = async (node, variables) => {
      const { output, exited } = launch([node, DOCKET, 'verify', file, '--key', key, '--replay', '--json'], {
        ...variables,
      });
      return { status: await exited, result: output.stdout ? JSON.parse(output.stdout) : output.stderr };
    };
    expected = await verify(process.execPath, HERE);
    expect(expected).toMatchObject({ status: 0, result: { replay: { diverged: 0, divergedInputs: 0 } } });
  });

  test('replays alike in another time zone and locale', async () => {
    expect(await verify(process.execPath, ELSEWHERE)).toEqual(expected);
  });

  (OTHER_NODE ? test : test.skip)('replays alike on another Node', async () => {
    const major = (version: string) => version.split('.')[0];
    expect(major(execFileSync(OTHER_NODE!, ['--version'], { encoding: 'utf8' }))).not.toBe(
      major(process.version),
    );
    for (const host of [HERE, ELSEWHERE]) expect(await verify(OTHER_NODE!, host)).toEqual(expected);
  });
});
