// Paths are resolved from their text alone. No disk is asked, so a symbolic link is not followed.
import { ANY_FOLDERS, DOUBT, HERE, HOME, isOpaque, literal, type Word } from './marks';

/** From the harness. Each is absolute, or starts with the mark of a folder that is not known. */
export interface Folders {
  cwd: Word;
  root: Word;
  home: Word;
}

const DRIVE = /^[a-z]:[\\/]/i;
const IS_UNTIDY = /\/\.{0,2}(?:\/|$)/;

export function foldersOf(given: Partial<Folders>): Folders {
  const home = given.home ? resolvePlain(given.home, HERE, HOME) : HOME;
  const cwd = given.cwd ? resolvePlain(given.cwd, HERE, home) : HERE;
  return { cwd, home, root: given.root ? resolvePlain(given.root, cwd, home) : cwd };
}

/** For a path that no shell has expanded. */
export function resolvePlain(text: string, folder: Word, home: Word): Word {
  return resolve(plainPath(text, home), folder);
}

export function plainPath(text: string, home: Word, markWildcards = (word: Word): Word => word): Word {
  const word = markWildcards(literal(text));
  if (DRIVE.test(word)) return `/${word.charAt(0).toUpperCase()}${word.slice(1).replaceAll('\\', '/')}`;
  return word.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
}

/** The result starts with DOUBT if any part of it is unknown, even one that `..` has taken away. */
export function resolve(word: Word, folder: Word): Word {
  const whole = isAbsolute(word) ? word : `${folder}/${word}`;
  if (!isOpaque(whole) && !IS_UNTIDY.test(whole)) return whole;
  let isUncertain = isOpaque(whole);
  const [anchor = '', ...rest] = whole.replaceAll(DOUBT, '').split('/');
  const segments: string[] = [];
  for (const segment of rest) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== '..')
      isUncertain = segments.pop() === ANY_FOLDERS || isUncertain;
    else if (anchor !== '') segments.push(segment);
  }
  return (isUncertain ? DOUBT : '') + ([anchor, ...segments].join('/') || '/');
}

function isAbsolute(word: Word): boolean {
  let start = 0;
  while (word[start] === DOUBT) start++;
  return word[start] === '/' || word[start] === HOME || word[start] === HERE;
}

export function folderOf(path: Word): Word {
  return resolve('..', path);
}

/** Whether a path is a folder or lies in it, by their text. */
export function liesIn(path: Word, folder: Word): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}
