import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileDurably } from '@docket/ledger';

/** Some 400,000 sessions. One full file is kept beside the one that is being written. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** A line that a crash has cut short matches nothing. */
const LINE = /^([\w-]{24}) ([A-Za-z0-9][\w.@+-]{0,127});$/gm;

export interface OpenedSession {
  sessionKey: string;
  agent: string;
}

/** The sessions that this server has opened, kept outside the database so that a restore cannot take them back. */
export class SessionJournal {
  constructor(
    private readonly folder: string,
    private readonly maxFileBytes = MAX_FILE_BYTES,
  ) {}

  /** Done before it returns, so that whatever is acknowledged afterwards outlasts the process. */
  append(workspace: string, sessions: OpenedSession[]): void {
    const path = this.pathOf(workspace, 'log');
    const { size } = statSync(path, { throwIfNoEntry: false }) ?? {};
    if (size === undefined) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    else if (size >= this.maxFileBytes) renameSync(path, this.pathOf(workspace, 'old'));
    appendFileSync(path, sessions.map(({ sessionKey, agent }) => `\n${sessionKey} ${agent};`).join(''));
  }

  /** Newest first, in parts. */
  async *read(workspace: string, partSize: number): AsyncGenerator<OpenedSession[]> {
    const texts = [await this.textOf(workspace, 'log'), await this.textOf(workspace, 'old')];
    for (const lines of texts.map((text) => text.split('\n'))) {
      while (lines.length > 0) {
        const found = lines.splice(-partSize).join('\n').matchAll(LINE);
        yield Array.from(found, ([, sessionKey = '', agent = '']) => ({ sessionKey, agent }));
      }
    }
  }

  /** The ledger's origin when all of these were last known to be on its record. */
  checkedOrigin(workspace: string): Promise<string> {
    return this.textOf(workspace, 'checked');
  }

  async markChecked(workspace: string, origin: string): Promise<void> {
    await writeFileDurably(this.pathOf(workspace, 'checked'), origin);
  }

  private textOf(workspace: string, extension: string): Promise<string> {
    return readFile(this.pathOf(workspace, extension), 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
      return '';
    });
  }

  private pathOf(workspace: string, extension: string): string {
    return join(this.folder, `${workspace}.${extension}`);
  }
}
