// What is known of a program: how it reads its arguments, and what it then does.
import type { Word } from '../words/marks';
import { Options, type Arguments } from './options';

/** How a program starts another. */
export interface Launch {
  /** Relative to its own. */
  folder?: Word;
  env?: Word[];
  /** The other's standard input, if it is not this one's. */
  input?: Word;
}

/** One run of a program. Paths may be relative. */
export interface Call extends Arguments {
  readonly args: readonly Word[];
  /** Its standard input, as far as that is known. */
  readonly input: Word;
  readonly folder: Word;
  readonly home: Word;
  has(...flags: string[]): boolean;
  valuesOf(...flags: string[]): Word[];
  reads(paths: readonly Word[], isRecursive?: boolean): void;
  writes(paths: readonly Word[], isRecursive?: boolean): void;
  deletes(paths: readonly Word[], isRecursive?: boolean): void;
  /** For work that grows faster than the line does. */
  spend(characters: number): void;
  /** Puts the item in each such place, as for the `{}` of `find`. */
  fill(template: Word, place: string | RegExp, item: Word): Word;
  /** What it prints and writes then comes from the network. */
  downloads(): void;
  prints(text: Word): void;
  /** What a file holds, if the line itself has put that there. */
  contentOf(path: Word): Word | undefined;
  /** As for `git -C`. */
  movesTo(folder: Word): void;
  runs(words: readonly Word[], launch?: Launch): void;
  /** In a new shell. The parameters start at `$0`. */
  runsScript(text: Word, parameters?: readonly Word[], launch?: Launch): void;
  /** Code in another language, which is not looked into. */
  interprets(code: Word | undefined): void;
  /** Something that it runs cannot be known. */
  isOpaque(): void;
}

export interface Program {
  read(args: readonly Word[]): Arguments;
  act?(call: Call): void;
}

export type Programs = Record<string, Program>;
export type Act = (call: Call) => void;

export function program(options: string, act?: Act, endAtOperand = false): Program {
  // Most lines use few programs, and a short-lived process should not prepare them all.
  let compiled: Options | undefined;
  return { read: (args) => (compiled ??= new Options(options, endAtOperand)).read(args), act };
}

/** One whose own flags end at its first operand. */
export function wrapper(options: string, act?: Act): Program {
  return program(options, act, true);
}

export function each(names: string, shared: Program): Programs {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, shared]),
  );
}
