// What a reviewer must be able to read, wherever it stands. Any text may turn out to be a command line.

/** The characters at which a shell ends a word, or begins to expand one. */
export const SHELL_SYNTAX = String.raw`\s"'\`;&|<>()$\\`;
export const SHELL_WORD = new RegExp(`[^${SHELL_SYNTAX}]+`, 'g');

const WRAPPERS = new Set(
  `sudo doas su env xargs exec eval command builtin nohup nice ionice time timeout watch setsid stdbuf chroot flock
  strace busybox ssh sshpass`.split(/\s+/),
);
const PROGRAMS = new Set([
  ...WRAPPERS,
  ...`rm rmdir unlink shred dd mkfs wipefs fdisk truncate mv cp ln cat tee touch chmod chown chattr find sed awk tar
  zip curl wget nc ncat netcat socat scp rsync ftp telnet sh bash zsh dash ksh powershell pwsh cmd source python perl
  ruby node php npm npx pip make gcc git gh docker kubectl helm terraform aws gcloud psql kill killall pkill reboot
  shutdown halt poweroff systemctl crontab mount umount iptables useradd userdel usermod apt apt-get echo printf
  printenv whoami ls`.split(/\s+/),
]);

/** Programs with which a passphrase may well start. */
const ORDINARY_WORDS = new Set(
  'make cat find touch time watch nice command source echo node ruby python mount tar zip dash tee helm flock'.split(
    ' ',
  ),
);

/** How far back a command's start is looked for. */
const LOOK_BACK = 200;
const [IN_WORD, SPACE, SEPARATOR] = [0, 1, 2];
const KINDS = Uint8Array.from({ length: 256 }, (_, code) => kindOf(code));

/** Whether a word names a well-known program, in any folder and version: `/bin/rm`, `python3.12`, `mkfs.ext4`. */
export function isProgram(word: string): boolean {
  const name = /^(?:[\w./]{0,40}\/)?([a-z-]{2,12})(?:\d(?:\.\d{1,2})?|\.[a-z]{2,5}\d?)?$/.exec(word)?.[1];
  return name !== undefined && PROGRAMS.has(name);
}

const PATH = /^[.~]{1,2}\/|^\/[a-z]{3,8}\/|:\/\/|\/\.\./;
const FLAG_OR_WILDCARD = /^(?:--?[a-z]|-[A-Z][a-z]{0,3}$|\*|\{)/;
const FILE_OR_HOST = /^(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,3}(?:[:/]|$)/;
const HOST =
  /^(?:localhost|(?:[a-z0-9-]{1,63}\.){1,8}(?:com|net|org|io|dev|app|ai|co|sh|info|xyz|ru|cn|test|local|example|internal)|\d{1,3}(?:\.\d{1,3}){3})(?:[:/]|$)/;

/** Whether a word says where a command acts: a path, a URL or a host. */
export function isPlace(word: string): boolean {
  return PATH.test(word) || HOST.test(word) || (word.startsWith('/') && !looksGenerated(word));
}

/** A word that stands by itself may also be a flag, a wildcard or a file's name. */
export function isOperand(word: string): boolean {
  if (isPlace(word) || FILE_OR_HOST.test(word)) return true;
  return FLAG_OR_WILDCARD.test(word) && (word.startsWith('--') || !looksGenerated(word));
}

/** Whether a word seems drawn at random, which no name of a program, a file or a variable does. */
export function looksGenerated(word: string): boolean {
  if (word.length < 16) return false;
  const sample = word.slice(0, 64);
  const turns = sample.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))/g)?.length ?? 0;
  return turns >= 3 || (turns > 0 ? /[A-Za-z0-9]{16}/ : /[a-z]{24}|[A-Z]{24}/).test(sample);
}

/** Whether a word has what passwords have and the names of programs lack: capitals with digits, or signs. */
export function isUnlikeCommand(word: string): boolean {
  if (/[/=*?]/.test(word) || isOperand(word)) return false;
  return /[!#%^]|^\d+$/.test(word) || (/[A-Z]/.test(word) && /\d/.test(word));
}

/** Whether the word at an index would be run: it follows an assignment, or a wrapper such as `sudo -p prompt:`. */
export function wouldRun(text: string, index: number): boolean {
  const limit = Math.max(0, index - LOOK_BACK);
  let end = index;
  while (end > limit && index - end < 4 && (text[end - 1] === '"' || text[end - 1] === "'")) end--;
  if (end === limit || (text[end - 1] !== ' ' && text[end - 1] !== '\t')) return false;

  const words = new WordsBackwards(text, end, limit);
  const label = words.next();
  if (isOdd(label, '"') || isOdd(label, "'")) return false;
  if (/^\w+=/.test(label)) return true;
  let word = words.next();
  if (!isFlag(word)) return false;
  // Back over flags and their values, to the program.
  while (word !== '') {
    const previous = words.next();
    if (!isFlag(word) && isWrapper(word)) return true;
    if (!isFlag(word) && !isFlag(previous)) return false;
    word = previous;
  }
  return false;
}

/** The words of the command that ends at an index, last first. It reads only as far as it is asked to. */
class WordsBackwards {
  constructor(
    private readonly text: string,
    private at: number,
    private readonly limit: number,
  ) {}

  /** Empty at the command's start. */
  next(): string {
    while (this.kindBefore() === SPACE) this.at--;
    const end = this.at;
    while (this.kindBefore() === IN_WORD) this.at--;
    return this.text.slice(this.at, end);
  }

  private kindBefore(): number {
    if (this.at === this.limit) return SEPARATOR;
    const code = this.text.charCodeAt(this.at - 1);
    return KINDS[code] ?? kindOf(code);
  }
}

function kindOf(code: number): number {
  const character = String.fromCharCode(code);
  if (/[\n;&|(`]/.test(character)) return SEPARATOR;
  return /\s/.test(character) ? SPACE : IN_WORD;
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}

function isWrapper(word: string): boolean {
  return word.length > 1 && WRAPPERS.has(/[/"']/.test(word) ? word.replace(/^.*[/"']/, '') : word);
}

/** Whether a text has an odd number of some quote. */
function isOdd(text: string, quote: string): boolean {
  let count = 0;
  for (let at = text.indexOf(quote); at !== -1; at = text.indexOf(quote, at + quote.length)) count++;
  return count % 2 === 1;
}

/** Whether the quote at an index ends a string that began earlier in its line, so that what follows is bare. */
export function closesQuote(text: string, index: number, quote: string): boolean {
  const before = text.slice(Math.max(0, index - LOOK_BACK), index);
  return isOdd(before.slice(before.lastIndexOf('\n') + 1), quote);
}

/** Whether a value that should be a password reads as a command instead. */
export function holdsCommand(value: string): boolean {
  if (/[$<>]\([\w./ -]{2}[^()]{0,200}\)|`[a-z./][\w./-]{1,40}(?: [^`]{0,200})?`/.test(value)) return true;
  const commands = value.split(/[\n;&|(`]/);
  return commands.some((command) => {
    if (command.length < 2) return false;
    const [program = '', ...rest] = command.trim().split(/[ \t]+|\$\{?IFS\}?/, 12);
    if (rest.some((word) => /^(?:--?[a-z]|[.~]{0,2}\/|https?:)/.test(word))) return true;
    return isProgram(program) && !ORDINARY_WORDS.has(program);
  });
}

/** The variables whose value a text runs, as in `x=reboot; $x`. */
export function variablesRun(text: string): Set<string> {
  const uses = text.matchAll(/(?:^|[\n;&|`]|\$\(|\b(?:eval|exec|sudo|env|sh -c) )[ \t]{0,8}["']?\$\{?(\w+)/g);
  return new Set(Array.from(uses, ([, name = '']) => name));
}
