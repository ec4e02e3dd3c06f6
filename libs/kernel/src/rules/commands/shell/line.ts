// What a command line would do.
import type { Word } from '../words/marks';

export interface FileUse {
  /** Resolved. */
  path: Word;
  /** All that lies in it is meant too. */
  isRecursive: boolean;
}

export interface Command {
  /** As it was called, such as `/bin/rm`. Empty for a redirection or an assignment that stands alone. */
  invokedAs: Word;
  program: Word;
  args: readonly Word[];
  flags: Word[];
  operands: Word[];
  reads: FileUse[];
  /** Includes what it deletes. */
  writes: FileUse[];
  deletes: FileUse[];
  runsOpaque: boolean;
  runsDownload: boolean;
}
