import { generateKeyPairSync } from 'node:crypto';
import { formatVerifierKey } from '@docket/proof';
import { serve } from '@test/server';
import { checkInclusion } from '../src/domain/proof';

test("the browser's check accepts the server's proofs at every size, and no altered one", async () => {
  const { admin } = await serve('sqlite');
  const proofOf = (position: number) =>
    admin.ask(
      `{ inclusionProof(position: ${position}) { position leaf proof checkpoint { note verifierKey } } }`,
    );
  for (let round = 0; round < 9; round++) {
    await admin.register(`agent-${round}`);
    for (let position = (await admin.size()) - 1; position >= 0; position--)
      expect(await checkInclusion(await proofOf(position))).toBe('holds');
  }

  const good = await proofOf(3);
  const { note, verifierKey } = good.checkpoint;
  const otherKey = formatVerifierKey(verifierKey.split('+')[0], generateKeyPairSync('ed25519').privateKey);
  for (const change of [
    { leaf: `${good.leaf} ` },
    { position: 2 },
    { position: 3 + 1024 },
    { proof: good.proof.slice(1) },
    { proof: [...good.proof, good.proof[0]] },
    { checkpoint: { note, verifierKey: otherKey } },
    { checkpoint: { note: note.split('\n\n')[0], verifierKey } },
  ]) {
    expect(await checkInclusion({ ...good, ...change })).toBe('fails');
  }
});
