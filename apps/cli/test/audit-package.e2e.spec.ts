import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { parseVerifierKey } from '@docket/proof';
import { eventually, refusal, type Api } from '@test/api';
import { ALLOW, approve, controlled, reject, request } from '@test/changes';
import { runDocket } from '@test/process';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore, scratchFolder } from '@test/stores';
import { parse } from 'csv-parse/sync';
import { ZipFile } from 'yazl';
import { verifyPackage } from '../src/audit-package/package-check';
import { openPackage } from '../src/audit-package/package-files';

const HOUR_MS = 3_600_000;
const FORMULA = '=HYPERLINK("http://x","<b>Mara Quill</b>")';
const SEED = 'Prüfung "Q4" <i>';
const START = 'mutation ($input: AuditPackageInput!) { startAuditPackage(input: $input) { id } }';
const hasPython = spawnSync('python3', ['--version']).status === 0;

describeAnyStore('an audit package', (kind) => {
  const folder = scratchFolder();
  const [archive, unpacked] = [join(folder, 'q4.zip'), join(folder, 'q4')];
  let server: TestServer, admin: Api, auditor: Api, ben: Api, made: any, period: string[];
  let ids: Record<string, string>;

  const docket = (args: string[], { key } = auditor) =>
    runDocket(args, { DOCKET_URL: server.url, DOCKET_KEY: key });
  const text = (name: string, at = unpacked) => fs.readFileSync(join(at, name), 'utf8');
  const table = (name: string): any[] => parse(text(`tables/${name}.csv`), { bom: true, columns: true });
  const cells = (name: string, columns: string) =>
    table(name).map((row) => columns.replace(/\w+/g, (column) => row[column]));
  const check = async (path: string) => {
    const files = (await openPackage(path))!;
    return verifyPackage(files, { key: parseVerifierKey(made.verifierKey) }).finally(() => files.close());
  };
  const finished = async (id: string) =>
    eventually(async () => {
      const job = await auditor.ask(`{ job(id: "${id}") { status result error { message } file { path } } }`);
      expect(job.status).toMatch(/DONE|FAILED/);
      return job;
    });

  beforeAll(async () => {
    server = await serve(kind, {}, {}, -9 * HOUR_MS);
    ({ admin } = server);
    const hourLater = () =>
      new Date(Date.now() + (server.clock.offsetMs += 2 * HOUR_MS) - HOUR_MS).toISOString();
    auditor = await admin.register('auditor', ['AUDITOR']);
    const past = await admin.grant({ to: 'auditor', access: ['READ'], resource: 'tree:*' });
    await admin.ask(`mutation { endGrant(id: "${past.id}", reason: "Before") { id } }`);
    const team = await controlled(admin);
    const { ana, bot, allow } = team;
    ({ ben } = team);
    await bot.propose({ tool: 'read', args: {} });

    const since = hourLater();
    const grant = { command: 'grant', arguments: { input: { ...ALLOW, reason: FORMULA } } };
    const approved = await approve(ben, await request(ana, { ...grant, reason: FORMULA }));
    const rejected = await reject(ana, await request(ben, grant));
    for (const tool of ['pay', 'pay', 'read', 'pay', 'steal', 'pay'])
      await bot.propose({ tool, args: { to: 'Mara Quill' }, justification: FORMULA });
    await ana.order('suspend', 'bot');
    await ana.order('resume', 'bot');
    const review = await ana.ask('mutation { startAccessReview(title: "Q4", holders: ["bot"]) { id } }');
    await ben.ask(`mutation {
      decideAccess(review: ${review.id}, rows: [${allow.id}], verdict: END, reason: "Unused") { id }
      closeAccessReview(id: ${review.id}, leaveUndecided: true, reason: "Done") { plan } }`);
    await auditor.ask(
      'mutation ($title: String!) { openIncident(input: { title: $title, scope: { agents: ["bot"] } }) { id } }',
      { title: FORMULA },
    );
    await ana.get('/exports/proposals.csv');

    period = ['--since', since, '--until', hourLater()];
    await bot.propose({ tool: 'pay', args: {} });
    await ana.order('revoke', 'bot');
    ids = { approved: approved.id, rejected: rejected.id, allow: allow.id };

    const flags = [...period, '--seed', SEED, '--sample', '2', '--out', archive, '--json'];
    const { stdout, stderr } = await docket(['audit-package', ...flags]);
    if (!stdout) throw new Error(stderr);
    made = JSON.parse(stdout);
    const files = (await openPackage(archive))!;
    fs.mkdirSync(join(unpacked, 'tables'), { recursive: true });
    for (const name of files.names) await fs.promises.writeFile(join(unpacked, name), files.read(name));
    files.close();
  });

  test('its tables hold what happened in the period, and what lasted into it', () => {
    expect(cells('access', 'holder access resource heldAtEnd ending endedBy')).toEqual([
      'admin ADMIN  true  ',
      'auditor AUDITOR  true  ',
      'ana OPERATOR  true  ',
      'ben OPERATOR  true  ',
      'bot AGENT  true REVOKED ana',
      'bot group:workers  true REVOKED ana',
      'bot CALL tool:read false ENDED ben',
      'bot CALL tool:pay true REVOKED ana',
    ]);
    expect(cells('changes', 'how type author request approvers rejectedBy peopleNeeded')).toEqual([
      `APPROVED grant ana ${ids.approved} ben  2`,
      `STEP GrantIssued ana ${ids.approved} ben  2`,
      `REJECTED grant ben ${ids.rejected}  ana 2`,
      'ALONE TransitionOrdered ana    2',
      'ALONE TransitionOrdered ana    2',
      'ALONE GrantEnded ben    2',
    ]);
    expect(
      cells('access-reviews', 'title reviewStatus access resource status reviewer verdictReason'),
    ).toEqual([
      'Q4 CLOSED AGENT  NOT_REVIEWED  ',
      'Q4 CLOSED CALL tool:read ENDED ben Unused',
      'Q4 CLOSED CALL tool:pay NOT_REVIEWED  ',
    ]);
    expect(cells('stops', 'subject standing orderedBy endedAs')).toEqual(['bot SUSPENDED ana ACTIVE']);
    expect(cells('incidents', 'openedBy status notification')).toEqual(['auditor OPEN NOT_ASSESSED']);
    expect(cells('exports', 'reader what format')).toEqual(['ana PROPOSALS csv']);
    expect(cells('decisions', 'tool code').join()).toBe('pay ,pay ,read ,pay ,steal FORBIDDEN,pay ');
  });

  test('tables, report and evidence agree, and each row names its event', () => {
    const [header, ...lines] = text('evidence.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const report = JSON.parse(text('report.json'));
    expect(report.checkpoint).toMatchObject({ note: header.checkpoint, size: lines.length });
    const figure = (wanted: string) => report.figures.find(({ key }: any) => key === wanted).value;
    const changes = (how: string) => table('changes').filter((row) => row.how === how).length;
    expect(['decisions/all', 'changes/applied', 'changes/alone', 'stops/all'].map(figure)).toEqual([
      ...[table('decisions').length, changes('APPROVED'), changes('ALONE'), table('stops').length],
    ]);
    for (const [name, type] of Object.entries({
      ...{ decisions: 'ProposalDecided', stops: 'ObserverTransitioned', incidents: 'IncidentOpened' },
      ...{ exports: 'DataRead', 'access-reviews': 'AccessReviewStarted' },
    }))
      for (const { event } of table(name)) expect(JSON.parse(lines[event].leaf).type).toBe(type);
    expect(hash('sha256', fs.readFileSync(archive))).toBe(made.sha256);
  });

  test("people's text stays text, and nothing says that anyone complies", () => {
    const quoted = [
      table('incidents')[0].title,
      table('changes')[0].reason,
      table('sample')[0].justification,
    ];
    expect(quoted).toEqual(Array(3).fill(`'${FORMULA}`));
    const pages = text('README.html') + text('how-to-verify.html');
    expect(pages).not.toMatch(/<i>|<script|compliant|complies/);
    const results = parse(text('criteria.csv')).map(([, clause, , result]) => `${clause} ${result}`);
    expect(results).toEqual(
      expect.arrayContaining([
        'CC6.3 gap',
        'CC6.4 nothing recorded',
        'CC6.7 records found',
        'CC7.3 gap',
        'CC8.1 records found',
      ]),
    );
  });

  (hasPython ? test : test.skip)("the page's script draws the same sample without Docket", () => {
    const script = /# Python 3[^<]*/.exec(text('how-to-verify.html'))![0];
    const input = script.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    const { stdout } = spawnSync('python3', { input, cwd: unpacked, encoding: 'utf8' });
    expect(stdout.trim().split(' ')).toEqual(cells('sample', 'event'));
    expect(table('sample')).toHaveLength(2);
  });

  test('its download is recorded', async () => {
    const reads = await auditor.all('events(where: { types: ["DataRead"] }', 'actor data content');
    expect(reads.filter(({ data }) => data.export).at(-1)).toMatchObject({
      actor: 'auditor',
      data: { export: { what: 'AUDIT_PACKAGE', format: 'zip' } },
      content: { filters: [{ where: { seed: SEED } }] },
    });
  });

  test.each<[string, string, (text: string) => string, RegExp]>([
    [
      'a denial left out',
      'tables/decisions.csv',
      (all) => all.replace(/.*steal.*\r\n/, ''),
      /decisions.csv: row 5 /,
    ],
    [
      'the last row left out',
      'tables/stops.csv',
      (all) => all.replace(/\n.*\r\n/, '\n'),
      /stops.csv: it ends before/,
    ],
    ['a row added', 'tables/exports.csv', (all) => all + all.split('\n')[1], /exports.csv: it has more rows/],
    ['another approver', 'tables/changes.csv', (all) => all.replace(',ben,', ',bea,'), /changes.csv: row 1 /],
    [
      'a longer last fact',
      'tables/changes.csv',
      (all) => all.replace(',2,ana,', ',22,ana,'),
      /changes.csv: row 1 /,
    ],
    [
      'swapped headings',
      'tables/access.csv',
      (all) => all.replace('givenBy,change', 'change,givenBy'),
      /headings/,
    ],
    ['an open quote', 'tables/access.csv', (all) => `${all}"`, /access.csv: it is not valid CSV/],
    ['another seed', 'manifest.json', (all) => all.replace('Q4', 'Q3'), /sample.csv: row 1 /],
    [
      'a longer period',
      'manifest.json',
      (all) => all.replace(/"end": "\d+/, '"end": "2999'),
      /row|ends before/,
    ],
    [
      'a later format',
      'manifest.json',
      (all) => all.replace('package/1', 'package/2'),
      /release that made it/,
    ],
    [
      'a changed event',
      'evidence.jsonl',
      (all) => all.replace('\\"steal', '\\"shake'),
      /evidence.jsonl: the leaves/,
    ],
  ])('%s is found, even if the list of hashes is made anew', async (_, name, change, message) => {
    const copy = scratchFolder();
    fs.cpSync(unpacked, copy, { recursive: true });
    fs.writeFileSync(join(copy, name), change(text(name)));
    await expect(check(copy)).rejects.toThrow(`${name} does not match SHA256SUMS`);
    const [before, after] = [unpacked, copy].map((at) => hash('sha256', text(name, at)));
    fs.writeFileSync(join(copy, 'SHA256SUMS'), text('SHA256SUMS').replace(before!, after!));
    await expect(check(copy)).rejects.toThrow(message);
  });

  test('an archive that is cut short, or a folder that lacks a file, does not pass', async () => {
    const [bytes, copy] = [fs.readFileSync(archive), scratchFolder()];
    for (const length of [2, bytes.length >> 1, bytes.length - 1]) {
      fs.writeFileSync(join(folder, 'cut.zip'), bytes.subarray(0, length));
      await expect(check(join(folder, 'cut.zip'))).rejects.toThrow('cut short or damaged');
    }
    await expect(check(copy)).rejects.toThrow('holds no audit package');
    fs.cpSync(unpacked, copy, { recursive: true });
    for (const name of ['tables/stops.csv', 'SHA256SUMS']) {
      fs.rmSync(join(copy, name));
      await expect(check(copy)).rejects.toThrow(`${name} is missing`);
    }
  });

  test("a folder that was packed again passes, and someone's notes in it are named", async () => {
    const zip = new ZipFile();
    for (const name of ['SHA256SUMS', ...text('SHA256SUMS').match(/(?<= {2}).*/g)!])
      zip.addFile(join(unpacked, name), `q4/${name}`);
    for (const name of ['q4/notes.txt', 'q4/.DS_Store']) zip.addBuffer(Buffer.from('mine'), name);
    zip.end();
    await fs.promises.writeFile(join(folder, 'again.zip'), zip.outputStream);
    expect((await check(join(folder, 'again.zip'))).package.otherFiles).toEqual(['notes.txt']);
  });

  test('what cannot be made is refused before any report is issued', async () => {
    for (const [input, message] of [
      [{ since: '2999-01-01T00:00:00Z' }, 'lies in the future'],
      [{ since: period[3], until: period[1] }, 'must lie after'],
      [{ until: '2020-01-01T00:00:00Z' }, 'the ledger began only on'],
      [{ seed: 'two  spaces' }, 'seed'],
      [{ sampleSize: 10_001 }, 'from 1 to 10,000'],
    ] as const)
      await expect(auditor.ask(START, { input })).rejects.toMatchObject(refusal('BAD_INPUT', message));
    const again = await docket(['audit-package', '--out', archive]);
    expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining('it exists') });
    expect((await auditor.ask('{ reports { nodes { id } } }')).nodes).toEqual([{ id: made.report }]);
  });

  test('an empty period that has not ended says both, and an erasure takes its file away', async () => {
    const since = new Date(Date.now() + (server.clock.offsetMs += 2 * HOUR_MS) - HOUR_MS).toISOString();
    const { id } = await auditor.ask(START, { input: { since, until: '2999-01-01T00:00:00Z' } });
    const { result, file } = await finished(id);
    expect(result.notes).toEqual([
      expect.stringMatching(/has not ended/),
      expect.stringMatching(/No decision/),
    ]);
    expect(result.rows).toMatchObject({ access: 4, incidents: 1, stops: 0, changes: 0, sample: 0 });

    const erasure = { command: 'erase', arguments: { texts: ['Mara Quill'], reason: 'She asked' } };
    await approve(ben, await request(admin, erasure));
    await eventually(async () => expect((await auditor.get(file.path)).status).toBe(404));
  });

  test('docket verify takes the archive with the server stopped, and says what it has not proved', async () => {
    await server.stop();
    const { status, stdout } = await docket(['verify', archive, '--key', made.verifierKey, '--replay']);
    expect(stdout).toMatch(
      /^Verified: all .*0 diverged.*No row is missing.*2 of 6 decisions.*Not proved: the names/s,
    );
    expect(status).toBe(0);
  });
});
