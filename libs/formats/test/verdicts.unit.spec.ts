import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@test/scratch';
import { VerdictCollector } from '../src';

const file = join(scratchFolder(), 'verdicts');

async function collect(content: string | Buffer, words = {}, names = {}) {
  writeFileSync(file, content);
  const collector = new VerdictCollector(words);
  const table = await collector.collect(file, names);
  return { ...table, problems: collector.problems.map((problem) => problem.slice(file.length)) };
}

const HEADER = 'item,unit,truth,monitor,source,verdict\n';
const CLEAN = `${HEADER}1,u,bad,a,erp,ok\n1,u,bad,b,,bad\n2,,good,b,,ok\n2,,good,a,erp,ok\n`;
const EXPECTED = {
  monitors: [{ id: 'a', source: 'erp' }, { id: 'b' }],
  items: [
    { id: '1', truth: 'BAD', unit: 'u', approvers: ['a'] },
    { id: '2', truth: 'GOOD', approvers: ['a', 'b'] },
  ],
  reading: { itemsLeftOut: 0, missingRows: [], repeatedRows: 0, otherVerdicts: [] },
  problems: [],
};
const asJsonLines = (csv: string) => {
  const [keys, ...rows] = csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows
    .map((row) => JSON.stringify(Object.fromEntries(keys!.map((key, n) => [key, row[n] || null]))))
    .join('\n');
};

test.each<[string, string | Buffer]>([
  ['clean', CLEAN],
  [
    'a spreadsheet',
    `\uFEFFVerdicts of May\r\n\r\n${CLEAN.replaceAll(',', ';').replaceAll('\n', '\r\n')};;;;;\r\n`,
  ],
  ['UTF-16 with tabs', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
  ['words in capitals', CLEAN.replace(/ok|bad|good|truth/g, (word) => ` ${word.toUpperCase()} `)],
  ['a unit and a source given once', CLEAN.replace('1,u,bad,b', '1,,bad,b').replace('a,erp', 'a,')],
  ['a unit in two spellings', CLEAN.replace('1,u,bad,b', '1,U,bad,b')],
  ['JSON Lines', asJsonLines(CLEAN)],
])('%s reads the same', async (_, content) => {
  expect(await collect(content)).toEqual(EXPECTED);
});

test("a file's own columns and words are mapped", async () => {
  const own = CLEAN.replace('monitor', 'judge')
    .replaceAll('u,bad', 'u,1')
    .replaceAll('good', '0')
    .replaceAll('ok', 'Allow');
  expect(await collect(own, { good: '0', bad: '1', ok: 'allow' }, { monitor: 'judge' })).toEqual(EXPECTED);
});

test('incomplete items, repeats and other verdicts are counted', async () => {
  const { items, reading } = await collect(
    `${CLEAN}1,u,bad,a,erp,ok\n3,,bad,b,,ok\n4,,good,a,,Error\n4,,good,b,,\n`,
  );
  expect(items).toEqual([...EXPECTED.items, { id: '4', truth: 'GOOD', approvers: [], silent: ['a', 'b'] }]);
  expect(reading).toEqual({
    itemsLeftOut: 1,
    missingRows: [{ monitor: 'a', items: 1 }],
    repeatedRows: 1,
    otherVerdicts: [
      { verdict: 'error', rows: 1 },
      { verdict: '', rows: 1 },
    ],
  });
});

test.each([
  ['1,u,bad,a,erp,bad', '"a" does not approve the item "1" here, and does on line 2'],
  ['1,u,bad,b,,ok', '"b" approves the item "1" here, and does not on line 3'],
  ['1,u,good,a,erp,ok', 'the truth of "1" is "GOOD" here, and "BAD" on line 2'],
  ['1,v,bad,a,erp,ok', 'the unit of "1" is "v" here, and "u" on line 2'],
  ['3,,bad,a,mail,ok', 'the source of "a" is "mail" here, and "erp" on line 2'],
  ['3,,bad,A,erp,ok', 'monitor is "A" here and "a" earlier'],
  ['3,,bad,b,ERP,ok', 'source is "ERP" here and "erp" earlier'],
  ['3,,true,a,erp,ok', 'truth is "true", which is neither good nor bad'],
  ['3,,,a,erp,ok', 'truth is missing'],
])('the row %s is named', async (row, cause) => {
  expect((await collect(`${CLEAN}${row}\n`)).problems).toEqual([
    expect.stringContaining(`, line 6: ${cause}`),
  ]);
});

test('a file with another word for approval is not read as all refusals', async () => {
  expect((await collect(CLEAN.replaceAll('ok', 'pass'))).problems).toEqual([
    expect.stringContaining('--words ok=YOURS'),
  ]);
});

test('the 65th monitor is refused', async () => {
  const rows = Array.from({ length: 65 }, (_, n) => `1,,bad,m${n},,ok\n`);
  expect((await collect(HEADER + rows.join(''))).problems).toEqual([
    expect.stringContaining('line 66: "m64" is one monitor too many'),
  ]);
});
