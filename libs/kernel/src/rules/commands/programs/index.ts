// Every program that `shell` knows. A change here changes decisions, and so needs a new version of the rules.
import type { Word } from '../words/marks';
import { FINDERS } from './find';
import { GIT, GIT_SUBCOMMANDS } from './git';
import { NETWORK } from './network';
import { PATCHERS } from './patch';
import { PRINTERS } from './printers';
import { program, type Program } from './program';
import { READERS } from './readers';
import { TOOLCHAINS } from './toolchains';
import { WRAPPERS } from './wrappers';
import { WRITERS } from './writers';

const PROGRAMS = new Map(
  Object.entries({
    ...READERS,
    ...WRITERS,
    ...TOOLCHAINS,
    ...NETWORK,
    ...FINDERS,
    ...GIT,
    ...WRAPPERS,
    ...PRINTERS,
    ...PATCHERS,
  }),
);
const OTHER = program('');

export function programNamed(name: Word): Program {
  return PROGRAMS.get(/^(?:python|pypy)[\d.]*$/.test(name) ? 'python' : name) ?? OTHER;
}

/** The ways in which a flag may come out, for each of git's subcommands among `words`. */
export function spellingsOf(flag: string, name: string, words: readonly string[]): Word[][] {
  const subcommands = name === 'git' ? words.flatMap((word) => GIT_SUBCOMMANDS.get(word) ?? []) : [];
  const readers = subcommands.length > 0 ? subcommands : [name === 'git' ? OTHER : programNamed(name)];
  return readers.map((reader) => reader.read([flag, 'x']).flags);
}
