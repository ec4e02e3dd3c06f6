import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { environmentOf } from '@test/agents';
import type { Api } from '@test/api';
import { approve } from '@test/changes';
import { DOCKET, launch, runDocket } from '@test/process';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

test("the team's tutorial: its commands undo the bad worker's totals, and the others redo them", async () => {
  const [admin, folder] = [await server.newWorkspace(), scratchFolder()];
  symlinkSync(resolve('examples'), join(folder, 'examples'));
  mkdirSync(join(folder, '.docket'));
  writeFileSync(join(folder, '.docket/admin.key'), admin.key!);
  const script = [...readFileSync('docs/govern/team.md', 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, block]) => block)
    .join('')
    .replaceAll('npx docket', `"${process.execPath}" "${DOCKET}"`)
    .replace(/^node /gm, `"${process.execPath}" `)
    .replace('http://127.0.0.1:4000', admin.url);
  expect(script).toContain(admin.url);
  const { exited, output } = launch(['bash', '-euo', 'pipefail', '-c', `cd "${folder}"\n${script}`]);
  expect([await exited, output.stderr]).toEqual([0, '']);
  for (const told of [
    'Checks oak: WRONG, worker-3 wrote 76 for 286',
    /worker-3, proposal \d+: Adds up cedar: 70\n {2}\/tasks\/cedar\/total: \(nothing\) -> 70/,
    /cedar\/total: 70 -> \(nothing\)[^]*conflicts.*\n {2}\/tasks\/oak[^]*Dry run: this would undo 6 patches[^]*Undid 6 patches/,
    /move along:\n {2}grant .*checker: tree:takings\/checks -> tree:takings\/audits\n {2}schema/,
    'ALLOW ADD on tree:takings/audits to checker',
  ])
    expect(output.stdout).toMatch(told);
  const tasks: any[] = Object.values((await admin.treeValue('takings')).tasks);
  const isRight = ({ assignee, sales, total }: any) =>
    assignee !== 'worker-3' && total === sales[0] + sales[1] + sales[2];
  expect(tasks.filter(isRight)).toHaveLength(12);
});

describe('on a small tree', () => {
  let admin: Api;
  let created: number;
  const docket = (line: string, ...more: string[]) =>
    runDocket([...line.split(' '), ...more], environmentOf(admin));
  const json = async (line: string) => {
    const { stdout, stderr } = await docket(`${line} --json`);
    expect([line, stderr]).toEqual([line, '']);
    return JSON.parse(stdout);
  };
  const failure = (status: number, text: string) => ({ status, stderr: expect.stringContaining(text) });

  beforeEach(async () => {
    admin = await server.newWorkspace();
    ({ version: created } = await admin.createTree('books', { total: 1, note: 'a' }));
    const invariants = [{ name: 'grows', at: '/total', expr: 'after > before' }];
    await admin.setPolicy({ trees: { books: { invariants } } });
  });

  test('a repair from a file names the waiver that it needs, does what its dry run showed, and is escaped in a diff', async () => {
    const file = join(scratchFolder(), 'repair.yaml');
    const patch =
      '- { op: replace, path: /total, value: 0 }\r\n- { op: add, path: "/a\\nb", value: "x\\u202e" }\r\n';
    writeFileSync(file, Buffer.from(`\ufeff${patch}`, 'utf16le'));
    const repair = `tree repair books ${file} --reason r`;
    expect(await docket(repair)).toMatchObject(
      failure(1, 'tree:books/total. To go ahead all the same, add --waive grows'),
    );
    const { plan, position } = await json(`${repair} --waive grows --dry-run`);
    expect([position, await admin.treeValue('books')]).toEqual([null, { total: 1, note: 'a' }]);
    expect((await docket(`${repair} --waive grows --expect ${plan}`)).stdout).toContain(
      'Repaired 2 places in books',
    );
    expect((await docket(`tree diff tree:books --from ${created}`)).stdout.split('\n').slice(1)).toEqual([
      '  /total: 1 -> 0',
      '  /a b: (nothing) -> "x\\u202e"',
      '',
    ]);
  });

  test('under change control, one person freezes and denies, and asks for a thaw or a wider grant', async () => {
    const ben = await admin.register('ben', ['OPERATOR']);
    await admin.register('clerk');
    await admin.setPolicy({ changeControl: { people: 2 } });
    const grant = 'grant add --to clerk --access read,add --resource tree:books --reason r';
    const [, denial, refused] = await Promise.all([
      docket('tree freeze books --reason audit'),
      json(`${grant} --deny --expires 2999-01-01`),
      docket(grant),
    ]);
    expect(denial).toMatchObject({
      effect: 'DENY',
      access: ['READ', 'ADD'],
      expiresAt: '2999-01-02T00:00:00.000Z',
    });
    expect(refused).toMatchObject(failure(2, 'add --request to this command'));
    expect((await docket('tree list')).stdout).toMatch(/^books {2}frozen by admin on .*: audit\n$/);
    const requests = ['tree thaw books --reason r', `grant end ${denial.id} --reason r`, grant];
    for (const request of await Promise.all(requests.map((line) => json(`${line} --request`))))
      await approve(ben, request);
    expect(await admin.ask('{ frozenTrees { name } }')).toEqual([]);
    expect(await admin.all('grants(', 'effect')).toEqual([{ effect: 'ALLOW' }]);
  });

  test('a slip is refused with its cause', async () => {
    const slips = [
      ['tree get books/none', 'nothing at books/none'],
      ['tree revert books --agent admin --reason r', '--agent and --since'],
      ['tree revert books --proposals 999 --reason r', '999'],
      ['tree repair books examples/payer.yaml --reason r', 'payer.yaml: The patch must be a list'],
    ] as const;
    expect(await Promise.all(slips.map(([line]) => docket(line)))).toMatchObject(
      slips.map(([, text]) => failure(2, text)),
    );
  });
});
