import { csvLine } from '@docket/formats';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-2+3', "'-2+3"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['  =1', "'  =1"],
  ['\t=1', "\t'=1"],
  ['＝1', "'＝1"],
  ['a;=1', "a;'=1"],
  ['\0=1', '\ufffd=1'],
  ["'=1", "''=1"],
  ['a=1, "b"\r\n支払い', 'a=1, "b"\r\n支払い'],
])('the text %j is read back as %j', (text, cell) => {
  expect(parse(csvLine([text, 'next']))).toEqual([[cell, 'next']]);
});

test('numbers stay numbers, and nothing is an empty cell', () => {
  expect(csvLine([-1.5, true, null, undefined, 0])).toBe('-1.5,true,,,0\r\n');
});

test('no cell starts a formula, whichever separator a spreadsheet splits at, and the marks can be taken out', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@ ;,"\'\t\r\na'), maxLength: 8 });
  fc.assert(
    fc.property(text, (cell) => {
      const line = csvLine(['first', cell]);
      const [[, read]] = parse(line) as [[string, string]];
      expect(read.split(/[;\t\r\n]/).filter((part) => /^[ "]*[=+\-@]/.test(part))).toEqual([]);
      expect(read.replace(/(^|[;\t\r\n])'/g, '$1')).toBe(cell);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
