import { HandMadeLedger, rootOf, sealed } from '@test/evidence';
import { EvidenceVerifier, hashLeaf, MerkleFrontier, parseVerifierKey, ProofError } from '../src';

function ledgerOf(size: number) {
  const ledger = new HandMadeLedger();
  for (let n = 0; n < size; n++)
    ledger.add('Noted', { n }, n % 2 === 0 ? sealed(`{"text":"né ${n} \uFFFD"}`) : undefined);
  return ledger;
}

function verify(ledger: HandMadeLedger, [header, ...lines] = ledger.file(), options: object = {}) {
  const verifier = new EvidenceVerifier(header!, { key: parseVerifierKey(ledger.verifierKey), ...options });
  for (const line of lines) verifier.add(line);
  return verifier.finish();
}

test('the frontier has the root that RFC 6962 defines, at every size', () => {
  const leaves = Array.from({ length: 70 }, (_, n) => `leaf é ${n}`);
  const tree = new MerkleFrontier();
  leaves.forEach((leaf, index) => {
    tree.append(hashLeaf(leaf));
    expect(tree.root()).toEqual(rootOf(leaves.slice(0, index + 1)));
  });
});

describe('a full file', () => {
  const ledger = ledgerOf(5);
  const file = ledger.file();

  test('verifies', () => {
    expect(verify(ledger)).toEqual({ origin: ledger.origin, size: 5, events: 5, erased: 0, complete: true });
  });

  test('fails after a change to any one character', () => {
    const text = file.join('\n');
    for (let at = 0; at < text.length; at++) {
      const edited = text.slice(0, at) + String.fromCharCode(text.charCodeAt(at) ^ 1) + text.slice(at + 1);
      expect(() => verify(ledger, edited.split('\n'))).toThrow(ProofError);
    }
  });

  test('fails after a cut at any character', () => {
    const text = file.join('\n');
    for (let at = 0; at < text.length; at++)
      expect(() => verify(ledger, text.slice(0, at).split('\n'))).toThrow(ProofError);
  });

  test('fails with any line dropped, repeated or swapped', () => {
    for (let at = 1; at < file.length; at++) {
      expect(() => verify(ledger, file.toSpliced(at, 1))).toThrow(ProofError);
      expect(() => verify(ledger, file.toSpliced(at, 0, file[at]!))).toThrow(ProofError);
      expect(() => verify(ledger, file.toSpliced(at - 1, 2, file[at]!, file[at - 1]!))).toThrow(ProofError);
    }
  });

  test('fails when it is rehashed and signed with another key', () => {
    expect(() => verify(ledger, ledgerOf(5).file())).toThrow('not signed by the key');
  });

  const [first, ...rest] = ledger.lines;
  const salt = Buffer.from(first.salt, 'base64');
  test.each([
    ['content dropped', { leaf: first.leaf }, 'is missing'],
    [
      'a byte moved into the salt',
      {
        ...first,
        salt: Buffer.concat([salt, Buffer.from('{')]).toString('base64'),
        content: first.content.slice(1),
      },
      '16 bytes',
    ],
    [
      'a lone surrogate that hashes as U+FFFD',
      { ...first, content: first.content.replace('\uFFFD', '\uD800') },
      'ill-formed',
    ],
    ['an extra field', { ...first, approved: true }, 'not part of the format'],
  ])('fails with %s', (_, line, cause) => {
    expect(() => verify(ledger, ledger.file([line, ...rest]))).toThrow(cause);
  });

  test('fails with content on a leaf that has none', () => {
    const lines = ledger.lines.with(1, { ...ledger.lines[1], salt: first.salt, content: '{}' });
    expect(() => verify(ledger, ledger.file(lines))).toThrow('commits to none');
  });

  test('fails with a repeated key, on a line or in signed content', () => {
    expect(() => verify(ledger, file.with(1, file[1]!.replace('{', '{"content":"{}",')))).toThrow('repeated');
    expect(() => verify(new HandMadeLedger().add('Noted', {}, sealed('{"a":1,"a":2}')))).toThrow('repeated');
  });

  test('extends an earlier checkpoint, but not a later or a forked one', () => {
    const forked = ledgerOf(5);
    const [earlier, whole] = [forked.checkpoint(3), forked.checkpoint()];
    expect(verify(forked, forked.file(), { since: earlier }).complete).toBe(true);
    forked.lines.splice(2);
    expect(() => verify(forked, forked.file(), { since: whole })).toThrow('fewer than the kept');
    forked.add('Rewritten', {}).add('Rewritten', {});
    expect(() => verify(forked, forked.file(), { since: earlier })).toThrow('not those of the kept');
  });
});

describe('erased content', () => {
  function erased(...replacements: (ReturnType<typeof sealed> | undefined)[]) {
    const ledger = ledgerOf(3);
    for (const each of replacements)
      ledger.add('ContentErased', { erased: [{ position: 0, contentHash: each?.contentHash ?? null }] });
    const carrying = (seal?: { salt: string; content: string }) =>
      ledger.file(
        ledger.lines.with(0, { leaf: ledger.lines[0].leaf, salt: seal?.salt, content: seal?.content }),
      );
    return { ledger, carrying };
  }
  const [older, newer] = [sealed('{"text":"x1"}'), sealed('{"text":"x2"}')];

  test('passes and is counted, when replaced or dropped', () => {
    for (const latest of [newer, undefined]) {
      const { ledger, carrying } = erased(older, latest);
      expect(verify(ledger, carrying(latest)).erased).toBe(1);
    }
  });

  test('must be what the latest erasure left', () => {
    const { ledger, carrying } = erased(older, newer);
    for (const seal of [older, undefined, ledger.lines[0]])
      expect(() => verify(ledger, carrying(seal))).toThrow('position 0');
  });
});

describe('an excerpt', () => {
  const ledger = ledgerOf(7);

  test('passes only when it is asked for', () => {
    expect(verify(ledger, ledger.excerpt(1, 4, 6), { excerpt: true })).toMatchObject({
      events: 3,
      complete: false,
    });
    expect(() => verify(ledger, ledger.excerpt(1, 4, 6))).toThrow('--excerpt');
    expect(() => verify(ledger, ledger.excerpt(0, 1))).toThrow('ends after 2');
  });

  test('needs a true proof on every line', () => {
    expect(() => verify(ledger, ledger.file().slice(0, 3), { excerpt: true })).toThrow('no inclusion proof');
    const edited = ledger.excerpt(1).map((line) => line.replace('Noted', 'Voted'));
    expect(() => verify(ledger, edited, { excerpt: true })).toThrow('does not lead to the checkpoint');
  });
});
