// One run of a program, which notes what the program's description says that it does.
import type { Call, Launch, Program } from '../programs/program';
import {
  baseName,
  DOWNLOADED,
  hasWildcard,
  isOpaque,
  lowerAscii,
  NUMBER,
  SOME_TEXT,
  type Word,
} from '../words/marks';
import { LINE_LIMITS, OpaqueLine, type LineBudget } from '../words/budget';
import { resolve } from '../words/paths';
import type { Command, FileUse } from './line';
import type { ShellState } from './states';

/** Where a command's standard input comes from, and what it and the others beside it have printed. */
export interface Streams {
  input: Word;
  output: Word[];
}

/** What a program needs of whoever follows the line. */
export interface Launcher {
  readonly budget: LineBudget;
  readonly home: Word;
  /** What the line has put in pipes and has downloaded, by path. */
  readonly contents: Map<Word, Word>;
  launch(words: readonly Word[], state: ShellState, streams: Streams, env: readonly Word[]): void;
  launchShell(
    script: Word,
    parameters: readonly Word[],
    state: ShellState,
    streams: Streams,
    env: readonly Word[],
  ): void;
}

const NO_FILE = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+|(?:tcp|udp)\/.*)$/;

export function outputOf(printed: Word[]): Word {
  if (printed.length === 1) return printed[0] as Word;
  return printed.some((text) => text.includes(DOWNLOADED)) ? DOWNLOADED : SOME_TEXT;
}

/** In lower case, since some file systems would run `RM` as `rm`. */
export function programOf(invokedAs: Word): Word {
  return lowerAscii(baseName(invokedAs));
}

export class Invocation implements Call {
  readonly command: Command;
  readonly args: readonly Word[];
  readonly flags: Word[];
  readonly operands: Word[];
  readonly values: [string, Word][];
  readonly home: Word;
  folder: Word;
  input = SOME_TEXT;
  private readonly printed: Word[] = [];
  private handlesDownload = false;

  constructor(
    private readonly launcher: Launcher,
    words: readonly Word[],
    name: Word,
    private readonly program: Program,
    private readonly state: ShellState,
    private readonly env: readonly Word[],
  ) {
    const invokedAs = words[0] ?? '';
    this.args = words.slice(1);
    const { flags, operands, values } = program.read(this.args);
    launcher.budget.spend(words.length);
    this.flags = flags;
    this.operands = operands;
    this.values = values;
    this.home = launcher.home;
    this.folder = state.folder;
    this.command = {
      invokedAs,
      program: name,
      args: this.args,
      flags,
      operands,
      reads: [],
      writes: [],
      deletes: [],
      runsOpaque: isOpaque(name) || hasWildcard(name) || name === NUMBER,
      runsDownload: name.includes(DOWNLOADED),
    };
    if (invokedAs.includes('/')) this.interprets(this.contentOf(invokedAs));
  }

  /** Gives what it prints. */
  act(): Word {
    this.program.act?.(this);
    this.handlesDownload ||= this.input.includes(DOWNLOADED);
    if (!this.handlesDownload) {
      const output = outputOf(this.printed);
      if (!output.includes(DOWNLOADED)) return output;
    }
    for (const { path } of this.command.writes) this.launcher.contents.set(path, DOWNLOADED);
    return DOWNLOADED;
  }

  has(...flags: string[]): boolean {
    return flags.some((flag) => this.flags.includes(flag));
  }

  valuesOf(...flags: string[]): Word[] {
    return this.values.filter(([flag]) => flags.includes(flag)).map(([, value]) => value);
  }

  reads(paths: readonly Word[], isRecursive = false): void {
    for (const file of this.files(paths, isRecursive)) {
      this.handlesDownload ||= this.launcher.contents.get(file.path) === DOWNLOADED;
      if (!this.state.isAstray && !NO_FILE.test(file.path)) this.command.reads.push(file);
    }
  }

  writes(paths: readonly Word[], isRecursive = false): void {
    if (this.state.isAstray) return;
    for (const file of this.files(paths, isRecursive))
      if (!NO_FILE.test(file.path)) this.command.writes.push(file);
  }

  deletes(paths: readonly Word[], isRecursive = false): void {
    this.writes(paths, isRecursive);
    for (const file of this.files(paths, isRecursive)) this.command.deletes.push(file);
  }

  spend(characters: number): void {
    this.launcher.budget.spendOn({ length: characters });
  }

  fill(template: Word, place: string | RegExp, item: Word): Word {
    const parts = template.split(place);
    this.spend(template.length + (parts.length - 1) * item.length);
    return parts.join(item);
  }

  downloads(): void {
    this.handlesDownload = true;
  }

  prints(text: Word): void {
    this.launcher.budget.spendOn(text);
    this.printed.push(text);
  }

  contentOf(path: Word): Word | undefined {
    const { contents } = this.launcher;
    return contents.size === 0 ? undefined : contents.get(resolve(path, this.folder));
  }

  movesTo(folder: Word): void {
    this.folder = resolve(folder, this.folder);
    this.launcher.budget.spendOn(this.folder);
  }

  runs(words: readonly Word[], launch: Launch = {}): void {
    for (const word of words) this.launcher.budget.spendOn(word);
    if (words.length > 0) this.launcher.launch(words, ...this.settingFor(launch));
  }

  runsScript(text: Word, parameters: readonly Word[] = [], launch: Launch = {}): void {
    this.launcher.launchShell(text, parameters, ...this.settingFor(launch));
  }

  interprets(code: Word | undefined): void {
    this.command.runsDownload ||= code?.includes(DOWNLOADED) === true;
  }

  isOpaque(): void {
    this.command.runsOpaque = true;
  }

  private settingFor({ folder = '.', env = [], input = this.input }: Launch): [ShellState, Streams, Word[]] {
    const state = { ...this.state, folder: resolve(folder, this.folder) };
    return [state, { input, output: this.printed }, [...this.env, ...env]];
  }

  private files(paths: readonly Word[], isRecursive: boolean): FileUse[] {
    const files: FileUse[] = [];
    for (const word of paths) {
      if (word === '' || word === '-') continue;
      const path = resolve(word, this.folder);
      if (path.length > LINE_LIMITS.pathLength) throw new OpaqueLine('has a path that is too long');
      this.launcher.budget.spendOn(path);
      files.push({ path, isRecursive });
    }
    return files;
  }
}
