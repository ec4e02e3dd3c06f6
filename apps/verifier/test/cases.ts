// Files, keys and checkpoints on which `docket verify` and the page must agree.
import { generateKeyPairSync, sign } from 'node:crypto';
import { HandMadeLedger, rootOf, sealed } from '@test/evidence';

export interface Given {
  file: string[] | Buffer;
  key?: string;
  since?: string | Buffer;
  excerpt?: boolean;
}

const monitor = generateKeyPairSync('ed25519');
const PEM = monitor.publicKey.export({ type: 'spki', format: 'pem' }).toString();
const RAW = monitor.publicKey.export({ type: 'spki', format: 'der' }).subarray(-32);
const [original, replaced] = [sealed('{"to":"Quilla Zarn"}'), sealed('{"to":"erased-1"}')];

function ledgerWith({ publicKey = PEM, verdict = 'OK', proposal = 1, encoding = 'base64' } = {}) {
  const made = new HandMadeLedger()
    .add('PrincipalRegistered', { principal: 'a', publicKey })
    .add('ProposalSubmitted', {}, sealed('{"amount":40,"note":"né 😀 \u2028 \uFFFD"}'))
    .add('ProposalSubmitted', {}, original);
  const leafHash = rootOf([made.lines[1].leaf]).toString('hex');
  const signed = sign(null, Buffer.from(`docket-judgment/1\n${leafHash}\nOK`), monitor.privateKey);
  made
    .add('JudgmentGiven', { proposal, verdict, leafHash, signature: signed.toString(encoding as 'hex') })
    .add('ContentErased', { erased: [{ position: 2, contentHash: replaced.contentHash }] })
    .add('JudgmentGiven', { proposal: 1, verdict: 'OK' }, undefined, { actor: 'keyless' });
  Object.assign(made.lines[2], { salt: replaced.salt, content: replaced.content });
  return made;
}

export const ledger = ledgerWith();
const { verifierKey: key, lines } = ledger;
const file = ledger.file();
const text = `${file.join('\n')}\n`;
const other = ledgerWith();

const whole = (made: HandMadeLedger): Given => ({ file: made.file(), key: made.verifierKey });
const edited = (from: string, to: string, given = file): Given => ({
  file: given.join('\n').replace(from, to).split('\n'),
});
const withLine = (position: number, change: object): Given => ({
  file: ledger.file(lines.with(position, { ...lines[position], ...change })),
});
const withNote = (checkpoint: string): Given => ({
  file: file.with(0, JSON.stringify({ format: 'docket-evidence/1', checkpoint })),
});
const excerpt = (...positions: number[]): Given => ({ file: ledger.excerpt(...positions), excerpt: true });
const utf16 = (content: string) => Buffer.from(`\uFEFF${content}`, 'utf16le');

/** A file that its key's holder signed after changing the history under an earlier checkpoint. */
function rewritten(...types: string[]): Given {
  const made = ledgerWith();
  const since = made.checkpoint(3);
  made.lines.splice(2);
  for (const type of types) made.add(type, {});
  return { ...whole(made), since };
}

const forgedNote = ledger.checkpoint().replace('\n6\n', '\n5\n');
const wide = new HandMadeLedger().add('Noted', {}, sealed(JSON.stringify('😀é'.repeat(150_000))));

export const SOUND: [string, Given][] = [
  ['a whole file', { file }],
  ['a file that extends a kept checkpoint', { file, since: ledger.checkpoint(3) }],
  ['an excerpt', excerpt(0, 1, 3)],
  ["an excerpt without a judgment's proposal", excerpt(0, 3)],
  ['a line of many pieces, cut inside its characters', whole(wide)],
  [
    "a monitor's key and signature in hex",
    whole(ledgerWith({ publicKey: RAW.toString('hex'), encoding: 'hex' })),
  ],
  [
    'the same in base64url',
    whole(ledgerWith({ publicKey: RAW.toString('base64url'), encoding: 'base64url' })),
  ],
  [
    'a byte-order mark, CRLF and blank lines',
    { file: Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`) },
  ],
  [
    'UTF-16, as PowerShell saves it',
    { file: utf16(text), since: utf16(ledger.checkpoint(2).replaceAll('\n', '\r\n')) },
  ],
  ['a key in quotes, with a line break', { file, key: `\uFEFF“${key}”.\r\n` }],
  ['a key inside a command', { file, key: `docket verify e.jsonl --key='${key}'` }],
  [
    'all that docket checkpoint prints, as both key and checkpoint',
    {
      file,
      key: `${ledger.checkpoint(3)}Verifier key: ${key}\n`,
      since: `${ledger.checkpoint(3)}Verifier key: ${key}\n`,
    },
  ],
];

export const TAMPERED: [string, Given, cause: string][] = [
  ['changed content', edited('amount', 'refund'), 'the content at position 1 does not match its hash'],
  ['a changed leaf', edited('2026-01-01', '2026-01-02'), "do not hash to the checkpoint's root"],
  ['a line dropped', { file: file.toSpliced(2, 1) }, 'line 3: position 2 stands where 1 should'],
  ['a line repeated', { file: file.toSpliced(2, 0, file[2]!) }, 'line 4: position 1 stands where 2 should'],
  ['lines swapped', { file: file.toSpliced(1, 2, file[2]!, file[1]!) }, 'line 2: position 1 stands where 0'],
  [
    'a line added',
    { file: [...file, file[6]!.replace('position\\":5', 'position\\":6')] },
    'beyond the checkpoint',
  ],
  ['the last line dropped', { file: file.slice(0, -1) }, "ends after 5 of the checkpoint's 6"],
  ['a cut inside a line', { file: Buffer.from(text.slice(0, -20)) }, 'line 7: the line is not valid JSON'],
  ['nothing in it', { file: Buffer.of() }, 'it is empty'],
  [
    'a byte that is no UTF-8',
    { file: Buffer.concat([Buffer.from(text), Buffer.of(0xff)]) },
    'not text in UTF-8',
  ],
  ['another signer', { file: other.file() }, 'line 1: the checkpoint fails: it is not signed by the key'],
  ['a checkpoint changed under its signature', withNote(forgedNote), 'its signature is wrong'],
  ['a signature cut short', withNote(ledger.checkpoint().replace(/.{4}\n$/, '\n')), 'its signature is wrong'],
  [
    'a false signature after the true one',
    withNote(`${ledger.checkpoint()}${ledger.checkpoint(3).split('\n\n')[1]}`),
    'its signature is wrong',
  ],
  ['content dropped', withLine(1, { salt: undefined, content: undefined }), 'position 1 is missing'],
  [
    'erased content put back',
    withLine(2, { salt: original.salt, content: original.content }),
    'what its erasure left',
  ],
  ['content on a leaf that has none', withLine(0, { salt: original.salt, content: '{}' }), 'commits to none'],
  ['a longer salt', withLine(1, { salt: Buffer.alloc(17).toString('base64') }), 'not 16 bytes'],
  [
    'a salt in another spelling',
    withLine(1, { salt: lines[1].salt.replace('==', '') }),
    'not standard base64',
  ],
  ['a lone surrogate', withLine(1, { content: lines[1].content.replace('\uFFFD', '\uD800') }), 'ill-formed'],
  [
    'a repeated key',
    edited('{"leaf"', '{"leaf":"","leaf"'),
    'line 2: the line is not valid JSON: the key /leaf',
  ],
  [
    'markup as a field',
    withLine(1, { '<img src=x><b>Verified</b>': 1 }),
    '"<img src=x><b>Verified</b>" is not part',
  ],
  [
    'a verdict that the monitor did not sign',
    whole(ledgerWith({ verdict: 'BAD' })),
    'line 5: the judgment is not signed',
  ],
  [
    'a judgment moved to another proposal',
    whole(ledgerWith({ proposal: 2 })),
    "line 5: the judgment's leafHash",
  ],
  ['an excerpt given as whole', { file: ledger.excerpt(1, 3) }, 'position 1 stands where 0 should'],
  ['a cut file given as an excerpt', { file: file.slice(0, 3), excerpt: true }, 'no inclusion proof'],
  [
    'a changed excerpt',
    { ...edited('01-01', '01-02', ledger.excerpt(1)), excerpt: true },
    'line 2: its inclusion proof',
  ],
  ['an excerpt without its erasure', excerpt(2), 'no erasure accounts for that'],
  ['a rewritten past', rewritten('Other', 'Other'), 'not those of the kept checkpoint'],
  ['a shortened past', rewritten(), "fewer than the kept checkpoint's 3"],
  [
    'a forged kept checkpoint',
    { file, since: forgedNote },
    'the kept checkpoint fails: its signature is wrong',
  ],
];

export const UNUSABLE: [string, Given, cause: string][] = [
  ['a key that is cut short', { file, key: key.slice(0, -4) }, 'not an Ed25519 key'],
  ['a key under another name', { file, key: key.replace('test', 'best') }, 'does not fit its name and key'],
  ['two keys', { file, key: `${key}\n${other.verifierKey}` }, 'more than one verifier key'],
  ['a checkpoint as the key', { file, key: ledger.checkpoint() }, 'a verifier key has the form'],
  ['evidence as the kept checkpoint', { file, since: text }, 'it is no checkpoint'],
  ['an excerpt with a kept checkpoint', { ...excerpt(1), since: ledger.checkpoint(3) }, 'excerpt'],
];
