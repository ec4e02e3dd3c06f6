import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from '@test/scratch';
import { readLines, readText, splitLines } from '../src';

const folder = scratchFolder();

function file(bytes: string | Buffer) {
  writeFileSync(join(folder, 'file'), bytes);
  return join(folder, 'file');
}

async function all(runs: AsyncIterable<any[]>) {
  const found = [];
  for await (const run of runs) found.push(...run);
  return found;
}

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
// Longer than one read, so that some character lies across two.
const TEXT = `é\u2028${'𝄞'.repeat(40_000)}`;

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE with a mark', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16BE with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
])('%s is read, whole and by line', async (_, bytes) => {
  expect(await readText(file(bytes))).toBe(TEXT);
  expect(await all(readLines(file(bytes)))).toEqual([{ number: 1, text: TEXT }]);
});

test.each([
  ['UTF-16LE with no mark', utf16('task,calls')],
  ['UTF-16BE with no mark', utf16('task,calls').swap16()],
  ['UTF-32', Buffer.from('fffe000061000000', 'hex')],
  ['half a surrogate pair', utf16('\uFEFFa\uD834b')],
  ['Latin-1, far into the file', Buffer.from(`${'a'.repeat(100_000)}é,`, 'latin1')],
  ['a character that is cut off', Buffer.from('aé').subarray(0, 2)],
  ['an archive', gzipSync('task,calls')],
])('%s is refused, whole and by line', async (_, bytes) => {
  await expect(readText(file(bytes))).rejects.toThrow('save it as UTF-8');
  await expect(all(readLines(file(bytes)))).rejects.toThrow('save it as UTF-8');
});

test('lines are numbered alike under any line end, even one that lies across two reads', async () => {
  const long = 'a'.repeat(64 * 1024 - 1);
  expect(await all(readLines(file(`${long}\r\nb\r \nc`)))).toEqual([
    { number: 1, text: long },
    { number: 2, text: 'b' },
    { number: 4, text: 'c' },
  ]);
});

test('a stream is split at line feeds alone, and a line past the limit ends it', async () => {
  const split = (...pieces: string[]) => all(splitLines(Readable.from(pieces), 5));
  expect(await split('a\rb', '\u2029c\n\nd')).toEqual(['a\rb\u2029c', '', 'd']);
  await expect(split('abc', 'def')).rejects.toThrow('limit of 5');
  await expect(split('abc', 'def\n')).rejects.toThrow('limit of 5');
});
