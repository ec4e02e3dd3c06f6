import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '@test/api';
import { runDocket } from '@test/process';
import { serve, type TestServer } from '@test/server';
import { scratchFolder } from '@test/stores';
import { parse } from 'csv-parse/sync';

const TITLE = '=1+1 <script>alert(1)</script>';
const SAMPLES = ['Η πληρωμή', 'Платёж', '这笔付款', '這筆付款', '支払いは誤り', '결제가', 'התשלום', 'دفع'];

let admin: Api;
let storage: TestServer['storage'];
let incident: string;
let issued: { stdout: string; stderr: string };
const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const docket = (...args: string[]) => runDocket(args, { DOCKET_URL: admin.url, DOCKET_KEY: admin.key! });
const reportIn = (name: string) => JSON.parse(readFileSync(at(name), 'utf8'));

const deadLinks = (page: string) =>
  [...page.matchAll(/href="#([^"]*)"/g)].filter(([, id]) => !page.includes(`id="${id}"`));

beforeAll(async () => {
  ({ admin, storage } = await serve('sqlite'));
  await admin.createTree('books', { iban: 'old' });
  const payer = await admin.agentWith('payer', ['REPLACE', 'tree:books']);
  await payer.propose({
    tree: 'books',
    patch: [{ op: 'replace', path: '/iban', value: 'new' }],
    reference: 'INV-1',
  });
  incident = JSON.parse(
    (await docket('incident', 'open', TITLE, '--reference', 'INV-1', '--json')).stdout,
  ).id;
  for (const text of [
    ...SAMPLES,
    'አ\n\n\u0000\u202egnp.exe \ud800',
    `${'word '.repeat(2000)}${'x'.repeat(999)} the end`,
  ])
    await admin.ask(
      'mutation ($id: ID!, $text: String!) { noteIncident(incident: $id, text: $text) { id } }',
      { id: incident, text },
    );
  issued = await docket(
    'report',
    '--incident',
    incident,
    ...['html', 'PDF', 'csv', 'json'].flatMap((end) => ['--out', at(`r.${end}`)]),
  );
});

test('the timeline shows what a step changed', async () => {
  const { status, stdout } = await docket('incident', 'timeline', incident);
  expect([status, stdout]).toEqual([0, expect.stringContaining('agrees at 14 of 14')]);
  expect(stdout).toContain('books/iban: "old" -> "new"');
});

test("the CSV and the JSON hold the same figures, and are their owner's alone", () => {
  const rows: any[] = parse(readFileSync(at('r.csv')), { bom: true, columns: true });
  const figures = rows
    .filter(({ kind }) => kind === 'figure')
    .map(({ key, value }) => ({ key, value: Number(value) }));
  expect(reportIn('r.json').figures).toMatchObject(figures);
  expect(figures).toContainEqual({ key: 'decisions/approved', value: 1 });
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
  expect(statSync(at('r.csv')).mode & 0o077).toBe(0);
});

test("on the page, people's text stays text and each link leads somewhere", () => {
  const page = readFileSync(at('r.html'), 'utf8');
  expect(page).not.toMatch(/<script|\u202e/);
  expect(page).toContain('[U+0000][U+202E]gnp.exe [U+D800]');
  expect(deadLinks(page)).toEqual([]);
});

test("on a period's page, a figure leads to its events in sentences", async () => {
  await docket('report', '--out', at('period.html'));
  const page = readFileSync(at('period.html'), 'utf8');
  expect(page).toMatch(
    /href="#decisions\/approved"[^]*id="decisions\/approved".*\n.*\d+: Docket approved payer/,
  );
  expect(page).toMatch(/What happened[^]*What needs attention[^]*2 December 2027[^]*<nav>/);
  expect(page).not.toMatch(/<script|Restart verdicts/);
  expect(deadLinks(page)).toEqual([]);
});

test('each file that the command writes is recorded as an export', async () => {
  const { stdout } = await docket('activity', '--kind', 'export');
  for (const format of ['HTML', 'PDF', 'CSV', 'JSON'])
    expect(stdout).toContain(`admin exported report ${reportIn('r.json').id} (${format}).`);
});

const hasPoppler = spawnSync('pdftotext', ['-v']).status === 0;
(hasPoppler ? test : test.skip)(
  'the PDF reads back in each script, and names a character that no font has',
  () => {
    const text = spawnSync('pdftotext', ['-layout', at('r.PDF'), '-'], { encoding: 'utf8' }).stdout;
    expect([...SAMPLES, TITLE, '[U+12A0]', 'the end'].filter((each) => !text.includes(each))).toEqual([]);
    expect(text.match(/\bword\b/g)?.length).toBeGreaterThanOrEqual(2000);
    expect(issued.stderr).toContain('No font has 1 character');
  },
);

test('made again it is the same, and a figure leads to its events', async () => {
  const { id } = reportIn('r.json');
  expect(await docket('report', '--again', id, '--out', at('again.json'))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('every figure is the same'),
  });
  expect(reportIn('again.json')).toEqual(reportIn('r.json'));
  expect(JSON.parse((await docket('report', '--again', id, '--json')).stdout)).toMatchObject({
    id,
    files: [],
  });
  expect((await docket('figure', id, 'decisions/approved')).stdout).toMatch(
    /UTC {2}Docket approved payer's patch on books[^]*1 event behind/,
  );
});

test.each([
  [['--out', 'r.docx'], 'must end in'],
  [['--out', 'nowhere/r.pdf'], 'nowhere/r.pdf'],
  [['--out', at('new.pdf'), '--since', '01/02/2027'], '--since takes a day'],
])('%j issues and writes nothing', async (args, words) => {
  const before = [await admin.size(), readdirSync(folder)];
  expect(await docket('report', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
  expect([await admin.size(), readdirSync(folder)]).toEqual(before);
});

test('a notification needs its kind of recipient, and can be corrected and withdrawn', async () => {
  const json = async (...args: string[]) => JSON.parse((await docket('incident', ...args, '--json')).stdout);
  const today = new Date().toISOString().slice(0, 10);
  expect((await docket('incident', 'notified', incident, '--to', 'Acme')).stderr).toContain('--as');
  const { notifications } = await json(
    'notified',
    incident,
    '--to',
    'Acme',
    '--as',
    'authority',
    '--at',
    today,
  );
  const which = [incident, String(notifications[0].position), '--reason', 'A slip'];
  expect(await json('correct', ...which, '--as', 'provider', '--incomplete')).toMatchObject({
    notifiedAt: null,
    notifications: [{ name: 'Acme', recipient: 'PROVIDER', complete: false }],
  });
  expect((await docket('incident', 'withdraw', ...which)).stdout).toMatch(
    /Withdrawn .*Acme.*\n +Corrected the recipient .* by admin on .*: A slip\n +Withdrawn, by admin/,
  );
});

test('a ledger that was altered fails the command, and the page says so first', async () => {
  await storage.tamper(`UPDATE ledger_events SET leaf = replace(leaf, '"tree:books"', '"tree:books/iban"')`);
  expect(await docket('report', '--out', at('altered.html'))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('DOES NOT AGREE'),
  });
  expect(readFileSync(at('altered.html'), 'utf8')).toMatch(/DOES NOT AGREE[^]*Decisions recorded/);
});
