// Private keys in PEM or PGP armour. Anything else between such markers could be a command, and stays.
import { isProgram } from './shell-words';
import { endOf, matchFrom, type Span } from './span';

const BEGIN = /-----BEGIN (?:[A-Z0-9]{1,10} )?PRIVATE KEY(?: BLOCK)?-----/g;
/** Line breaks as they are, escaped, or flattened to spaces. */
const GAP = String.raw`(?:\s|\\{1,4}[nr]){0,80}`;
const HEADER = new RegExp(
  String.raw`${GAP}(?:Proc-Type: 4,ENCRYPTED|DEK-Info: [A-Z0-9-]{1,20},[0-9A-Fa-f]{16,32}|(?:Version|Comment): [\w .@-]{0,80})`,
  'y',
);
const LINE = new RegExp(`${GAP}([A-Za-z0-9+/=]+)`, 'y');
const END = new RegExp(`${GAP}-----END (?:[A-Z0-9]{1,10} )?PRIVATE KEY(?: BLOCK)?-----`, 'y');
const MAX_HEADERS = 3;
const MIN_WIDTH = 60;
const OPENSSH = 'openssh-key-v1\0';
const DER_SEQUENCE = 0x30;
const DER_INTEGER = 0x02;
/** The first byte of a secret-key packet, in each of its length forms. */
const PGP_PACKETS = [0x94, 0x95, 0x96, 0xc5];
const PGP_CHECKSUM = /^=.{4}$/;

interface Line {
  text: string;
  end: number;
}

export function findPrivateKeys(text: string, spans: Span[]): void {
  if (text.length < MIN_WIDTH || !text.includes('PRIVATE KEY')) return;
  for (let from = 0, begin; (begin = matchFrom(BEGIN, text, from));) {
    from = endOf(begin);
    const headers: string[] = [];
    for (let header; headers.length < MAX_HEADERS && (header = matchFrom(HEADER, text, from));) {
      headers.push(header[0]);
      from = endOf(header);
    }
    const bodyStart = from;
    const lines: Line[] = [];
    for (let line; (line = matchFrom(LINE, text, from));)
      lines.push({ text: line[1] ?? '', end: (from = endOf(line)) });
    const marker = matchFrom(END, text, from);
    const isEncrypted = headers.some((header) => header.includes('DEK-Info'));
    const end = marker && isWholeKey(lines, isEncrypted) ? endOf(marker) : endOfCutKey(lines, isEncrypted);
    // A comment is free text, so it stays.
    const start = headers.some((header) => /Version|Comment/.test(header)) ? bodyStart : begin.index;
    if (end !== undefined) spans.push({ start, end, kind: 'privatekey' });
  }
}

function isWholeKey(all: Line[], isEncrypted: boolean): boolean {
  const lines = all.map(({ text }) => text).filter((line) => !PGP_CHECKSUM.test(line));
  const width = lines[0]?.length ?? 0;
  const last = lines.at(-1) ?? '';
  const isRegular = lines.slice(0, -1).every((line) => line.length === width) && last.length <= width;
  if (width < MIN_WIDTH || !isRegular || isProgram(last) || all.length > lines.length + 1) return false;
  const bytes = Buffer.from(lines.join(''), 'base64');
  if (isEncrypted) return bytes.length % 8 === 0;
  return bytes[0] === DER_SEQUENCE ? derOf(bytes)?.length === bytes.length : startsLikeKey(bytes);
}

/** A key that was cut short, or has something spliced in, still gives much away. Its full lines go. */
function endOfCutKey(lines: Line[], isEncrypted: boolean): number | undefined {
  const first = lines[0]?.text ?? '';
  if (first.length < MIN_WIDTH || isEncrypted || !startsLikeKey(Buffer.from(first, 'base64')))
    return undefined;
  const odd = lines.findIndex(({ text }) => text.length !== first.length);
  if (odd === -1) return lines.at(-1)?.end;
  // No program's name is this long and has capitals in it.
  return lines[/^(?=.{16})[^A-Z]{0,15}[A-Z]/.test(lines[odd]?.text ?? '') ? odd : odd - 1]?.end;
}

function startsLikeKey(bytes: Buffer): boolean {
  const isOpenSsh = bytes.toString('latin1', 0, OPENSSH.length) === OPENSSH;
  return isOpenSsh || PGP_PACKETS.includes(bytes[0] ?? 0) || derOf(bytes) !== undefined;
}

/** PKCS #1, PKCS #8 and SEC 1 keys are a sequence that opens with a version, or with the cipher that locks it. */
function derOf(bytes: Buffer): { length: number } | undefined {
  const [tag, size = 0] = bytes;
  const sizeBytes = size < 0x80 ? 0 : size - 0x80;
  if (tag !== DER_SEQUENCE || sizeBytes > 2) return undefined;
  const [first, firstSize] = bytes.subarray(2 + sizeBytes);
  if (first !== DER_SEQUENCE && !(first === DER_INTEGER && firstSize === 1)) return undefined;
  return { length: 2 + sizeBytes + (sizeBytes === 0 ? size : bytes.readUIntBE(2, sizeBytes)) };
}
