// Each run of the hook is a process of its own, and several may run at once. What one must tell the next
// is kept in a private folder for each key and session. A note permits nothing: only Docket's answer does.
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { stringifyExact } from '@docket/json';
import { UsageError } from '../failure';
import { describeError } from './calls';

/** `open` holds calls that have not ended, `owed` outcomes that are not yet recorded, and `ended` the rest. */
const SHELVES = ['open', 'owed', 'ended', 'said'] as const;
type Shelf = (typeof SHELVES)[number] | '.';

const KEEP_MS = 30 * 86_400_000;

export class Notes {
  private readonly folder: string;

  constructor(
    private readonly key: string,
    session: string | undefined,
  ) {
    const all = folderOfAll();
    this.folder = join(all, this.digest(session));
    if (!existsSync(this.folder)) sweep(all);
    for (const shelf of SHELVES) mkdirSync(this.pathOf(shelf, ''), { recursive: true, mode: 0o700 });
  }

  /** Keyed, so that a name gives away nothing of a call or a message. */
  digest(...parts: unknown[]): string {
    const text = stringifyExact([this.key, ...parts.map((part) => part ?? null)]);
    return createHash('sha256').update(text).digest('hex').slice(0, 32);
  }

  pathOf(shelf: Shelf, name: string): string {
    return join(this.folder, shelf, name);
  }

  names(shelf: Shelf): string[] {
    return unlessGone(() => readdirSync(this.pathOf(shelf, ''))) ?? [];
  }

  /** Nothing if another run has removed it, or if a crash of the machine left it empty. */
  read<Note>(shelf: Shelf, name: string): Note | undefined {
    const text = unlessGone(() => readFileSync(this.pathOf(shelf, name), 'utf8'));
    if (text === '') this.remove(shelf, name);
    return text ? (JSON.parse(text) as Note) : undefined;
  }

  all<Note>(shelf: Shelf): [name: string, note: Note][] {
    return this.names(shelf).flatMap((name) => {
      const note = this.read<Note>(shelf, name);
      return note === undefined ? [] : [[name, note]];
    });
  }

  /** Gives the note that stands, which is another run's if that came first. */
  add<Note>(shelf: Shelf, name: string, note: Note): Note {
    const standing = this.read<Note>(shelf, name);
    if (standing !== undefined) return standing;
    const draft = this.draft(note);
    try {
      linkSync(draft, this.pathOf(shelf, name));
      return note;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      return this.read<Note>(shelf, name) ?? note;
    } finally {
      unlinkSync(draft);
    }
  }

  replace(shelf: Shelf, name: string, note: unknown): void {
    renameSync(this.draft(note), this.pathOf(shelf, name));
  }

  remove(shelf: Shelf, name: string): void {
    unlessGone(() => unlinkSync(this.pathOf(shelf, name)));
  }

  private draft(note: unknown): string {
    const path = this.pathOf('.', `${randomUUID()}.draft`);
    writeFileSync(path, JSON.stringify(note), { mode: 0o600 });
    return path;
  }
}

export function homeFolder(): string | undefined {
  try {
    return process.env.HOME || process.getBuiltinModule('os').homedir();
  } catch {
    // A container's user may have none.
    return undefined;
  }
}

function folderOfAll(): string {
  const [given = '', home] = [process.env.XDG_STATE_HOME, homeFolder()];
  try {
    if (!isAbsolute(given) && home === undefined) throw new Error('There is no home folder.');
    return ownFolder(
      join(isAbsolute(given) ? given : join(home ?? '', '.local', 'state'), 'docket', 'hooks'),
    );
  } catch (error) {
    try {
      return ownFolder(join(process.getBuiltinModule('os').tmpdir(), `docket-hooks-${process.getuid?.()}`));
    } catch {
      throw new UsageError(
        `The hook has nowhere to keep its notes: set XDG_STATE_HOME to a folder of yours. ${describeError(error)}`,
      );
    }
  }
}

function ownFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  if (process.getuid && lstatSync(path).uid !== process.getuid())
    throw new Error(`${path} belongs to another user.`);
  return path;
}

/** Every note is drafted in its session's folder, so that folder's time is that of its last use. */
function sweep(all: string): void {
  for (const name of readdirSync(all)) {
    const usedAtMs = lstatSync(join(all, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - usedAtMs > KEEP_MS) rmSync(join(all, name), { recursive: true, force: true });
  }
}

function unlessGone<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
