// `find` acts on files that the text does not name. They are given as wildcards, narrowed by its tests of the name.
import { ANY_FOLDERS, BREAK, isOpaque, STAR, withWildcards, type Word } from '../words/marks';
import type { Arguments } from './options';
import { program, type Call, type Programs } from './program';

/** What the files that have come this far look like, below a starting folder. */
type Found = Word[];

const ANYTHING = `${ANY_FOLDERS}/${STAR}`;
const RUNNERS = ['-exec', '-execdir', '-ok', '-okdir'];
const TAKES_VALUE =
  /^-(?:i?(?:l?name|path|wholename|regex)|x?type|m..depth|[acm](?:time|min)|[ac]?newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|fstype|regextype|printf|fprint0?|fprintf|fls)$/;
const MAX_NESTING = 32;

function read(args: readonly Word[]): Arguments {
  const rest = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-(?:[HLPEXx-]|O\d)$/.test(arg)),
    ),
  );
  const end = rest.findIndex((arg) => /^-.|^[(!]$/.test(arg));
  const flags = new Set<Word>();
  for (let at = end; at !== -1 && at < rest.length; at++) {
    const arg = rest[at] as Word;
    if (arg.startsWith('-') || isOpaque(arg)) flags.add(arg);
    if (RUNNERS.includes(arg)) at = endOfCommand(rest, at);
    else if (TAKES_VALUE.test(arg)) at++;
  }
  return { flags: [...flags], operands: end === -1 ? rest : rest.slice(0, end), values: [] };
}

function endOfCommand(args: readonly Word[], start: number): number {
  let at = start;
  while (at < args.length && args[at] !== ';' && !(args[at] === '+' && args[at - 1] === '{}')) at++;
  return at;
}

class Search {
  private at = 0;
  private printed: Found | undefined;
  private readonly starts: Word[];

  constructor(private readonly call: Call) {
    this.starts = call.operands.length > 0 ? call.operands : ['.'];
  }

  run(): void {
    this.call.spend(this.call.args.length ** 2);
    let found: Found = [];
    // Also past a bracket that closes nothing.
    for (; this.at <= this.call.args.length; this.at++) found = this.alternatives([ANYTHING], 0);
    if (!this.call.has('-printf', '-ls', ...RUNNERS))
      this.call.prints(this.paths(this.printed ?? found).join(BREAK));
  }

  private paths(found: Found): Word[] {
    this.call.spend(this.starts.join('').length * found.length + found.join('').length * this.starts.length);
    return this.starts.flatMap((start) => found.map((below) => `${start}/${below}`));
  }

  private alternatives(given: Found, depth: number): Found {
    const found = new Set<Word>();
    let current = given;
    for (let arg; (arg = this.call.args[this.at]) !== undefined && arg !== ')'; this.at++) {
      if (arg === '-o' || arg === '-or' || arg === ',') {
        for (const each of current) found.add(each);
        current = given;
      } else {
        current = this.term(current, depth);
      }
    }
    return [...new Set([...found, ...current])];
  }

  /** Ends on the term's last word. */
  private term(given: Found, depth: number): Found {
    const { call } = this;
    const arg = call.args[this.at] ?? '';
    if (arg === '(' || arg === '!' || arg === '-not') {
      this.at++;
      if (depth > MAX_NESTING) call.isOpaque();
      else if (arg === '(') return this.alternatives(given, depth + 1);
      else this.term(given, depth + 1);
    } else if (arg === '-delete') {
      call.deletes(this.paths(given));
    } else if (arg === '-print' || arg === '-print0') {
      this.printed = [...new Set([...(this.printed ?? []), ...given])];
    } else if (RUNNERS.includes(arg)) {
      const words = call.args.slice(this.at + 1, (this.at = endOfCommand(call.args, this.at)));
      for (const path of this.paths(given)) call.runs(words.map((word) => call.fill(word, '{}', path)));
    } else if (TAKES_VALUE.test(arg)) {
      return this.test(arg, call.args[++this.at] ?? '', given);
    }
    return given;
  }

  private test(name: string, value: Word, given: Found): Found {
    if (name.startsWith('-fp') || name === '-fls') this.call.writes([value]);
    // Both tests hold, so either describes the files.
    if (!given.includes(ANYTHING) || value.includes('..')) return given;
    if (/^-i?name$/.test(name)) return [`${ANY_FOLDERS}/${withWildcards(value)}`];
    const folder = /^-i?path$/.test(name) ? /^\*\/([^*?[]+)\/\*$/.exec(value)?.[1] : undefined;
    return folder === undefined ? given : [`${ANY_FOLDERS}/${folder}/${ANYTHING}`];
  }
}

const FD = program('e,extension= t,type= E,exclude= d,max-depth=');

function fd(call: Call): void {
  const start = call.args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  if (start === -1) return;
  const words = call.args.slice(start + 1, endOfCommand(call.args, start));
  const folders = FD.read(call.args.slice(0, start)).operands.slice(1);
  for (const folder of folders.length > 0 ? folders : ['.'])
    call.runs([...words.filter((word) => word !== '{}'), `${folder}/${ANYTHING}`]);
}

const find = { read, act: (call: Call): void => new Search(call).run() };
export const FINDERS: Programs = { find, gfind: find, fd: { ...FD, act: fd }, fdfind: { ...FD, act: fd } };
