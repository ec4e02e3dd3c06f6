// `npm run record-release`. It runs under Jest for the tests' own PostgreSQL, identity provider and clock.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogue } from '@docket/events';
import { findPostgres } from '@test/postgres';
import { ADMIN_KEY } from '@test/process';
import { scratchFolder, type StoreKind } from '@test/stores';
import { downloadsOf, questionsAbout } from './questions';
import { Release, typesIn, type Exchange, type Recording } from './releases';
import { SIGNING_KEY_PHRASE, Stage } from './stage';
import { tellStory } from './story';

const release = new Release(JSON.parse(readFileSync('package.json', 'utf8')).version);

test(`records ${release.version}`, async () => {
  if (existsSync(release.path()))
    throw new Error(`${release.version} is already recorded. Raise the version in package.json.`);
  if (!process.env.DOCKET_TEST_CLUSTER_URL) throw new Error('Recording a release needs PostgreSQL.');

  // Made apart, so that a failure leaves no half of a release.
  const draft = scratchFolder();
  for (const kind of ['sqlite', 'postgres'] as const) await recordLedger(kind, draft);
  cpSync(draft, release.path(), { recursive: true });
});

async function recordLedger(kind: StoreKind, draft: string) {
  const stage = await Stage.create(kind);
  const ids = await tellStory(stage);
  const { admin, storage } = stage;
  const events = await admin.all('events(', 'position time type');
  const reads: Exchange[] = [];
  for (const query of questionsAbout(ids))
    reads.push({ key: ADMIN_KEY, query, answer: await admin.ask(query) });
  const recording: Recording = {
    signingKeyPhrase: SIGNING_KEY_PHRASE,
    adminKey: ADMIN_KEY,
    verifierKey: (await admin.ask('{ checkpoint { verifierKey } }')).verifierKey,
    endedAt: events.at(-1).time,
    size: events.length,
    pending: ids.pending,
    reads,
    retries: stage.retries,
    downloads: downloadsOf(ids),
  };

  const evidence = (await admin.get('/evidence')).text;
  expect(typesIn(evidence)).toEqual(Object.keys(catalogue).sort());
  if (kind === 'sqlite') {
    const oneOfEach = new Map(events.map(({ type, position }) => [type, position])).values();
    writeFileSync(join(draft, 'evidence.jsonl'), evidence);
    writeFileSync(
      join(draft, 'excerpt.jsonl'),
      (await admin.get(`/evidence?positions=${[...oneOfEach]}`)).text,
    );
  }

  await stage.server.stop();
  expect(await storage.sql('SELECT size FROM snapshots')).not.toEqual([]);
  mkdirSync(join(draft, kind));
  cpSync(storage.folder, join(draft, kind, 'data'), { recursive: true });
  writeFileSync(join(draft, kind, 'recording.json'), lineByLine(recording));
  if (storage.url) writeFileSync(join(draft, kind, 'dump.sql'), dump(storage.url));
}

/** Plain SQL, which any client can load: no COPY, and none of psql's own commands. */
function dump(url: string) {
  const flags = ['--no-owner', '--no-privileges', '--rows-per-insert=1000', url];
  return execFileSync(join(findPostgres()!, 'pg_dump'), flags, { encoding: 'utf8' }).replace(
    /^\\(un)?restrict .*\n/gm,
    '',
  );
}

/** JSON with a line for each member, or for each item of a member that is a list. */
function lineByLine(object: object) {
  const text = (value: unknown) =>
    Array.isArray(value)
      ? `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`
      : JSON.stringify(value);
  return `{\n${Object.entries(object)
    .map(([name, value]) => `"${name}": ${text(value)}`)
    .join(',\n')}\n}\n`;
}
