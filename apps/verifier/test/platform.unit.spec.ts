import * as node from 'node:crypto';
import fc from 'fast-check';
import { Buffer as PageBuffer } from '../src/platform/buffer';
import { createPublicKey, hash, verify, withSignatures } from '../src/platform/crypto';
import { canCheck } from '../src/platform/self-test';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

test("the page's SHA-256 is Node's, at every length around the padding and on any text", () => {
  const bytes = Uint8Array.from({ length: 70_000 }, (_, at) => (at * at) % 251);
  for (const length of [...Array(260).keys(), bytes.length - 3]) {
    const message = bytes.subarray(3, 3 + length);
    expect(hash('sha256', message)).toBe(node.hash('sha256', message));
  }
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => hash('sha256', text) === node.hash('sha256', text)),
    { seed: 1 },
  );
});

test("the page's base64 takes as canonical just what Node's does, and reads loose signatures alike", () => {
  const texts = fc.string({ unit: fc.constantFrom(...'AQgwz09+/-_= \né'), maxLength: 8 });
  fc.assert(
    fc.property(texts, (text) => {
      const [ours, nodes] = [PageBuffer.from(text, 'base64'), Buffer.from(text, 'base64')];
      expect(ours.toString('base64') === text).toBe(nodes.toString('base64') === text);
      if (/^[\w+/-]*={0,2}$/.test(text)) expect(hex(ours)).toBe(hex(nodes));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('no signature passes before the browser has said so', async () => {
  const keys = node.generateKeyPairSync('ed25519');
  const der = keys.publicKey.export({ type: 'spki', format: 'der' });
  const key = createPublicKey({ format: 'der', key: PageBuffer.concat([der]) });
  const signature = PageBuffer.concat([node.sign(null, Buffer.from('true'), keys.privateKey)]);
  const holds = (text: string) => verify(null, PageBuffer.from(text), key, signature);
  const both = [
    withSignatures(() => ['true', 'false'].map(holds)),
    withSignatures(() => ['false', 'true'].map(holds)),
  ];
  expect(await Promise.all(both)).toEqual([
    [true, false],
    [false, true],
  ]);
  expect(() => holds('true')).toThrow('outside withSignatures');
  expect(await canCheck()).toBe(true);
});
