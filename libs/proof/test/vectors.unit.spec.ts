import { readdirSync } from 'node:fs';
import { describeWithShared, sharedJson, sharedPath, sharedText } from '@test/shared';
import { openNote, parseVerifierKey, peekCheckpoint, verifyConsistency, verifyInclusion } from '../src';

const bytes = (base64: string | null) => Buffer.from(base64 ?? '', 'base64');

function cases(kind: string) {
  const folder = `data/vectors/rfc6962/${kind}`;
  const files = readdirSync(sharedPath(folder), { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.json'),
  );
  expect(files.length).toBeGreaterThan(50);
  return files.map((file) => ({ file, ...sharedJson(`${folder}/${file}`) }));
}

describeWithShared('conformance cases', () => {
  test('RFC 6962 inclusion proofs', () => {
    for (const { file, leafIdx, treeSize, root, leafHash, proof, wantErr } of cases('inclusion')) {
      const holds = verifyInclusion(
        { size: treeSize, root: bytes(root) },
        leafIdx,
        bytes(leafHash),
        (proof ?? []).map(bytes),
      );
      expect({ file, holds }).toEqual({ file, holds: !wantErr });
    }
  });

  test('RFC 6962 consistency proofs', () => {
    for (const { file, size1, size2, root1, root2, proof, wantErr } of cases('consistency')) {
      const holds = verifyConsistency(
        { size: size1, root: bytes(root1) },
        { size: size2, root: bytes(root2) },
        (proof ?? []).map(bytes),
      );
      expect({ file, holds }).toEqual({ file, holds: !wantErr });
    }
  });

  test('the C2SP signed note', () => {
    const key = parseVerifierKey(sharedText('data/vectors/c2sp/example.vkey'));
    const note = sharedText('data/vectors/c2sp/example.note');
    expect(openNote(note, key)).toBe(`${note.split('\n')[0]}\n`);
    expect(() => openNote(`x${note}`, key)).toThrow('signature is wrong');
  });

  test('the C2SP checkpoint', () => {
    const note = sharedText('data/vectors/c2sp/example.checkpoint');
    const [origin, size, root] = note.split('\n');
    expect(peekCheckpoint(note)).toEqual({ origin, size: Number(size), root: bytes(root!) });
  });
});
