// The files of an audit package, in its archive or in the folder that it was unpacked to.
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { FILES } from '@docket/audit';
import { FileError, toFileError } from '@docket/formats';
import { ProofError } from '@docket/proof';
import type { Entry } from 'yauzl';

/** What a file manager leaves behind. */
const LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|\._)/;

export interface PackageFiles {
  /** With slashes, from the package's own folder. */
  names: string[];
  read(name: string): AsyncIterable<Buffer>;
  close(): void;
}

/** Undefined for a file that is no archive. An archive that is cut short or damaged throws a `ProofError`. */
export async function openPackage(path: string): Promise<PackageFiles | undefined> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) return openFolder(path);
  if (!found?.isFile()) return undefined;
  const start = await buffer(createReadStream(path, { end: 1 })).catch(() => undefined);
  return start?.toString() === 'PK' ? openArchive(path) : undefined;
}

async function openFolder(folder: string): Promise<PackageFiles> {
  try {
    if (!(await readdir(folder)).some(isOfPackage))
      throw new FileError('it is a folder, and holds no audit package');
    const entries = await readdir(folder, { recursive: true, withFileTypes: true });
    const names = entries
      .filter((entry) => !entry.isDirectory())
      .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'));
    return {
      names: names.filter((name) => !LITTER.test(name)),
      async *read(name) {
        try {
          yield* createReadStream(join(folder, name));
        } catch (error) {
          throw new FileError(`${name}: ${toFileError(error).message}`);
        }
      },
      close: () => undefined,
    };
  } catch (error) {
    throw toFileError(error);
  }
}

async function openArchive(path: string): Promise<PackageFiles> {
  const { openPromise } = await import('yauzl');
  const archive = await openPromise(path, { autoClose: false }).catch(refuseDamaged);
  try {
    const entries = new Map<string, Entry>();
    for await (const entry of archive.eachEntry()) {
      const { fileName } = entry;
      // Another program might unpack the one that was not checked.
      if (entries.has(fileName)) throw new ProofError(`the archive holds ${fileName} twice`);
      if (!fileName.endsWith('/') && !LITTER.test(fileName)) entries.set(fileName, entry);
    }
    const marks = [...entries.keys()].filter((name) => isOfPackage(basename(name)));
    const [mark] = marks.sort((a, b) => a.split('/').length - b.split('/').length);
    if (mark === undefined) throw new FileError('it is an archive, and holds no audit package');
    // Whoever packs the folder again puts it inside the archive.
    const folder = mark.slice(0, -basename(mark).length);
    return {
      names: [...entries.keys()].map((name) =>
        name.startsWith(folder) ? name.slice(folder.length) : `../${name}`,
      ),
      async *read(name) {
        try {
          yield* await archive.openReadStreamPromise(entries.get(folder + name) as Entry);
        } catch (error) {
          refuseDamaged(error);
        }
      },
      close: () => archive.close(),
    };
  } catch (error) {
    archive.close();
    return refuseDamaged(error);
  }
}

function isOfPackage(name: string): boolean {
  return name === FILES.hashes || name === FILES.verifying || name === FILES.evidence;
}

function refuseDamaged(error: unknown): never {
  if (error instanceof ProofError || error instanceof FileError) throw error;
  throw new ProofError(
    `the archive is cut short or damaged (${(error as Error).message.replace(/\..*/s, '')})`,
  );
}
