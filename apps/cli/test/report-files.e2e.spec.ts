// Against the built server, since a thread cannot run the source.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from '@test/api';
import { runDocket, spawnServer, type ServerProcess } from '@test/process';
import { scratchFolder } from '@test/stores';

const KEY = 'a-key-of-more-than-thirty-two-characters';
const FORMATS = ['html', 'pdf', 'csv', 'json'];
const folder = scratchFolder();
let server: ServerProcess;
let admin: Api;
let id: string;

const get = (name: string, key = KEY) =>
  fetch(`${server.url}/exports/reports/${name}`, { headers: { authorization: `Bearer ${key}` } });

beforeAll(async () => {
  server = await spawnServer(scratchFolder(), { DOCKET_ADMIN_KEY: KEY });
  admin = new Api(server.url, KEY);
  const payer = await admin.agentWith('payer', ['CALL', 'tool:pay']);
  for (const tool of ['pay', 'steal']) await payer.propose({ tool, args: {} });
  const files = FORMATS.flatMap((format) => ['--out', join(folder, `r.${format}`)]);
  const { stdout } = await runDocket(['report', '--json', ...files], {
    DOCKET_URL: server.url,
    DOCKET_KEY: KEY,
  });
  ({ id } = JSON.parse(stdout));
});
afterAll(() => server.stop());

test('the server gives the very files that the command writes', async () => {
  await Promise.all(
    FORMATS.map(async (format) => {
      const response = await get(`${id}.${format}`);
      expect(response.headers.get('content-disposition')).toBe(
        `attachment; filename="default-report-${id}.${format}"`,
      );
      expect(Buffer.from(await response.arrayBuffer()).toString('latin1')).toBe(
        readFileSync(join(folder, `r.${format}`), 'latin1'),
      );
    }),
  );
});

test('it refuses another format, an event that is no report, and a reviewer', async () => {
  const reviewer = await admin.register('reviewer', ['REVIEWER']);
  const answers = [await get(`${id}.docx`), await get('0.pdf'), await get(`${id}.csv`, reviewer.key)];
  expect(answers.map(({ status }) => status)).toEqual([400, 404, 403]);
});
