// A snapshot's text lies in parts of a bounded size. Each line of a part belongs to one owner, such as a tree.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { promisify } from 'node:util';
import { constants, gunzip, gzip } from 'node:zlib';
import type { Signer } from './signer';
import type { SnapshotStore } from './store';

/** Making or reading one part takes a few milliseconds of the thread. */
const PART_BYTES = 256 * 1024;
const LINES_PER_SLICE = 200;
const MAC_BYTES = 18;

interface Owner {
  name: string;
  /** The ids of the parts that hold its lines. */
  parts: string[];
}
type Writer = Owner & { lines: Iterable<string> };
type Reader = Owner & { read(line: string): void };

export const pack = (text: string): Promise<Buffer> =>
  promisify(gzip)(text, { level: constants.Z_BEST_SPEED });
export const unpack = async (packed: Buffer): Promise<string> => (await promisify(gunzip)(packed)).toString();

/** The size of the snapshot that wrote the part. */
export function sizeOfPart(id: string): number {
  return parseInt(id);
}

/** A part's id gives its place and authenticates it, so whatever vouches for the id vouches for the text. */
export class SnapshotParts {
  constructor(
    private readonly store: SnapshotStore,
    private readonly signer: Signer,
    private readonly erasure: number,
  ) {}

  /** Adds to each owner's `parts` those that its lines went into. Gives the length of the text. */
  async write(size: number, owners: Writer[]): Promise<number> {
    let [text, count, total] = ['', 0, 0];
    const holders = new Set<string[]>();
    const flush = async (): Promise<void> => {
      const packed = await pack(text);
      const id = `${size}.${count++}.${this.authenticate(packed)}`;
      await this.store.savePart(this.erasure, size, id, packed);
      for (const parts of holders) parts.push(id);
      holders.clear();
      [text, total] = ['', total + text.length];
    };
    for (const { name, lines, parts } of owners) {
      for (const line of lines) {
        text += `${name}\t${line}\n`;
        holders.add(parts);
        if (text.length >= PART_BYTES) await flush();
      }
    }
    if (text !== '') await flush();
    return total;
  }

  /** Gives each owner its lines in order, and reads a shared part once. Stops at a part that is lost or damaged. */
  async read(owners: Reader[]): Promise<{ bytes: number; lost?: string }> {
    const readers = new Map<string, Map<string, Reader>>();
    for (const owner of owners) {
      for (const id of owner.parts)
        readers.set(id, (readers.get(id) ?? new Map<string, Reader>()).set(owner.name, owner));
    }
    let bytes = 0;
    for (const [id, byName] of [...readers].sort(([left], [right]) => inOrder(left, right))) {
      const packed = await this.store.readPart(this.erasure, sizeOfPart(id), id);
      if (!packed || id.split('.')[2] !== this.authenticate(packed)) return { bytes, lost: id };
      const text = await unpack(packed);
      bytes += text.length;
      for (const [index, line] of text.split('\n').entries()) {
        const tab = line.indexOf('\t');
        if (tab !== -1) byName.get(line.slice(0, tab))?.read(line.slice(tab + 1));
        // A short line may be a patch that moves a long array's elements.
        if (index % LINES_PER_SLICE === LINES_PER_SLICE - 1) await yieldToOthers();
      }
    }
    return { bytes };
  }

  private authenticate(packed: Buffer): string {
    return this.signer.mac('snapshot-part', packed).toString('base64url', 0, MAC_BYTES);
  }
}

function inOrder(left: string, right: string): number {
  const indexOf = (id: string): number => Number(id.split('.')[1]);
  return sizeOfPart(left) - sizeOfPart(right) || indexOf(left) - indexOf(right);
}
