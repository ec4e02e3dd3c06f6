// Secrets that are known by what stands before them: `password=`, `Bearer `, `https://user:`, `curl -u user:`.
import { couldBeSecret, isNoWord, NAME_ENDING, secretName, type SecretName } from './names';
import { Openings } from './openings';
import {
  closesQuote,
  holdsCommand,
  isOperand,
  isPlace,
  isProgram,
  isUnlikeCommand,
  looksGenerated,
  SHELL_SYNTAX,
  variablesRun,
  wouldRun,
} from './shell-words';
import { endOf, matchFrom, type Span } from './span';

const QUOTE = String.raw`\\{0,7}["']`;
const BLANK = String.raw`[ \t]{0,40}`;
const HOST = String.raw`(?:[a-z0-9-]{1,63}\.){1,8}(?:[a-z]{2}|\d)|localhost|\[`;
const PASSWORD: SecretName = { kind: 'password', takes: 'anything' };

/** The end of a name, and what joins it to its value. */
const LABEL = new RegExp(
  String.raw`(${NAME_ENDING})(?:${QUOTE}\]?)?(${BLANK}(?:=>|:=|=(?![=~])|:(?!:|//))${BLANK}|>|[ \t]{1,40}(?:is:? )?)`,
  'iy',
);
/** The same, where more than a sign stands between them. Such a value must look like a secret. */
const DISTANT_LABEL = new RegExp(
  String.raw`(${NAME_ENDING})(?:${[
    // `password: str = "x"`
    String.raw`: ?&?(?:str|string|SecretStr)(?: \| None)? ?= ?(?=${QUOTE})`,
    // `define("DB_PASSWORD", "x")`
    String.raw`(?<=["'][\w.-]{1,64})${QUOTE},${BLANK}(?=${QUOTE})`,
    // `name: DB_PASSWORD` and then `value: x`, in YAML, XML or JSON
    String.raw`(?:${QUOTE})?,?\s{1,40}(?:${QUOTE})?value(?:${QUOTE})?(?::${BLANK}|=(?=${QUOTE}))`,
    // `**Password:** x`
    String.raw`(?::\*\*|\*\*:) `,
  ].join('|')})`,
  'iy',
);
const NAME_START = /(?<=([\w.-]{0,64}))/y;
const OPENING_QUOTE = new RegExp(`b?(${QUOTE})`, 'y');
/** A value ends before shell syntax, the next of a list of options, a host, or a step out of a folder. */
const VALUE_END = new RegExp(String.raw`[${SHELL_SYNTAX}]|,[\w-]{1,32}[=:]|@(?:${HOST})|/\.\.|$`, 'g');
const SCHEME =
  /\b(?:bearer|(?<=authorization\\{0,7}["']?\]? {0,4}[:=] {0,4}\\{0,7}["']?)(?:basic|token|bot|apikey))[ \t]{1,8}/iy;
const HEADER = /(?<=authorization(?:: |\\{0,7}["']\]? {0,4}[:=] {0,4}|[:=] {0,4}(?=[\\"']))\\{0,7}["']?)/iy;
const URL_USER = /:(?:\\?\/){2}[^\s"'`;&|<>()\\/?#:[]{0,256}:/y;
/** A token given as the user's name, as Git hosts take it. */
const URL_TOKEN = /:\/\/([\w-]{20,256})(?=(?::(?:x-oauth-basic)?)?@)/y;
/** A password inside a URL that is itself in a URL, or after a name in one. */
const ENCODED = new RegExp(
  String.raw`%2F%2F[\w.-]{0,64}%3A([\w.~-]{3,256})(?=%40)|(?:password|passwd|secret|api_?key|token)(?:%22)?%3[AD](?:%22)?([\w.~-]{6,256})`,
  'iy',
);
const COOKIE_NAME = /(?:["']|; ?)?[\w.-]{1,64}=/y;
const MAX_IN_URL = 256;
const URL_PASSWORD = new RegExp(String.raw`[^\s"'\`\\]{1,${MAX_IN_URL}}@`, 'y');
/** As Go's MySQL driver takes one: `user:password@tcp(host)/name`. */
const BEFORE_TCP = /(?<=\w:([^\s:"'`]{3,128}))@tcp\(/y;
/** A character of one command, which a backslash may continue on the next line. */
const IN_COMMAND = String.raw`(?:[^\n;|]|(?<=\\)\n)`;
/** The programs below that need no other word, for a command that comes as a list. */
export const TAKES_PASSWORD = /^(?:[\w./]{0,40}\/)?(?:curl|mysql\w{0,6}|mariadb|7z[az]?|sshpass|redis-cli)$/;
/** Programs that take a password after a short flag, or in a place of their own. */
const COMMANDS = new RegExp(
  [
    String.raw`\bcurl\b${IN_COMMAND}{0,200}? (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@$-]{0,100}:`,
    String.raw`\b(?:mysql\w{0,6}|mariadb|7z[az]?) (?:${IN_COMMAND}{0,200}? )?-p(?=\S)`,
    String.raw`\b(?:sshpass|(?:docker|podman|az) login(?: ${IN_COMMAND}{0,200}?)?) -p ?`,
    String.raw`\bredis-cli (?:${IN_COMMAND}{0,200}? )?-a `,
    String.raw`\becho ["']?[\w.-]{1,32}:(?=\S{1,100} ?\| ?(?:sudo )?chpasswd)`,
    String.raw`\b(?:IDENTIFIED BY|identified by) (?=')`,
    String.raw`\bauth ?= ?\(${QUOTE}[\w.@-]{1,64}${QUOTE}, ?(?=${QUOTE})`,
    String.raw`\bjdbc:oracle:\w{1,8}:\w{1,64}/`,
  ].join('|'),
  'y',
);
/** What those of `COMMANDS` need that look far ahead, by their first two letters. */
const FLAGS_OF_PROGRAMS = new Map<string, RegExp>([
  ['cu', / (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@$-]{0,100}:/g],
  ['re', / -a /g],
  ...['my', 'ma', '7z'].map((start) => [start, / -p\S/g] as const),
  ...['do', 'po', 'az'].map((start) => [start, / -p/g] as const),
]);
const MAX_TO_FLAG = 220;
/** Whoever knows such an address can post to it. */
const WEBHOOK =
  /(?:hooks\.(slack)\.com\/(?:services|workflows|triggers)(?:\/\w{1,40}){2,3}\/|(discord)(?:app)?\.com\/api\/webhooks\/\d{1,24}\/|api\.(telegram)\.org\/bot\d{1,16}:)([\w-]{16,})/y;
const OPENINGS = new Openings(
  [
    'hoo dis api',
    ':// :\\/',
    'bea bas tok bot api',
    'cur mys mar 7z ssh doc pod az red ech ide aut jdb',
    'pas pw sec tok bea key cre aut coo sig',
    '%2F pas sec api tok',
    '@tc',
  ].map((list) => list.split(' ')),
);
const OPERATOR = /[;&|(<>]/;
const MAX_QUOTED = 256;
const MIN_LENGTH = 3;

/** Gives false if it gave up, having found more than `maxSpans`. */
export function findLabelled(text: string, codes: Uint8Array, spans: Span[], maxSpans: number): boolean {
  const openings = OPENINGS.find(codes, text.length);
  if (!openings) return true;
  const [webhooks, urls, schemes, commands, names, encoded, sources] = openings;
  const search = new LabelSearch(text, spans, maxSpans);
  if (webhooks) search.findWebhooks(webhooks);
  if (urls) search.findUrlPasswords(urls);
  if (schemes) search.findSchemes(schemes);
  if (commands) search.findInCommands(commands);
  if (names) search.findNamed(names);
  if (names) search.findDistantlyNamed(names);
  if (sources) search.findInDataSources(sources);
  if (encoded) search.findEncoded(encoded);
  return spans.length <= maxSpans;
}

/** Each search goes on from the end of the last value that it read, so it reads the text once. */
class LabelSearch {
  private run: Set<string> | undefined;
  private isCode: boolean | undefined;

  constructor(
    private readonly text: string,
    private readonly spans: Span[],
    private readonly maxSpans: number,
  ) {}

  findWebhooks(at: number[]): void {
    this.each(WEBHOOK, at, (match, end) => {
      const [, slack, discord, telegram = '', secret = ''] = match;
      this.spans.push({ start: end - secret.length, end, kind: slack ?? discord ?? telegram });
      return end;
    });
  }

  findEncoded(at: number[]): void {
    this.each(ENCODED, at, ([, inUrl, named = ''], end) => {
      if (inUrl !== undefined || isNoWord(named))
        this.addWords(end - (inUrl ?? named).length, end, 'password');
      return end;
    });
  }

  findUrlPasswords(at: number[]): void {
    this.each(URL_TOKEN, at, ([, user = ''], end) => {
      if (looksGenerated(user)) this.addWords(end - user.length, end, 'token');
      return end;
    });
    let nextAt = 0;
    this.each(URL_USER, at, (_, start) => {
      if (nextAt !== -1 && nextAt < start) nextAt = this.text.indexOf('@', start);
      if (nextAt === -1 || nextAt - start > MAX_IN_URL) return start;
      const upToAt = matchFrom(URL_PASSWORD, this.text, start)?.[0] ?? '';
      const first = upToAt.slice(0, Math.max(0, upToAt.indexOf('@')));
      // In `https://evil.com:80#@good.com` it is a port, and in `oci://image:tag/a.b@digest` a path.
      if (first === '' || /^(?:\d{0,5}|\$\{?\w+\}?)[/?#]|\/.*\./.test(first)) return start;
      if (this.text.startsWith('@sha256:', start + first.length)) return start;
      // Parsers differ on which @ ends the password, so whatever follows one and could be a host stays.
      const more = /^(?:@[^@./?#:,]{0,64}(?=@))*/.exec(upToAt.slice(first.length))?.[0] ?? '';
      // After one operator, the rest runs on into the host, and so names no program.
      const isOneValue = first.split(OPERATOR).length <= 2;
      if (couldBeSecret(first, PASSWORD))
        this.addWords(start, start + first.length + more.length, 'password', isOneValue);
      return start + first.length;
    });
  }

  findInDataSources(at: number[]): void {
    this.each(BEFORE_TCP, at, ({ 1: password = '', index }, end) => {
      if (couldBeSecret(password, PASSWORD)) this.addWords(index - password.length, index, 'password');
      return end;
    });
  }

  findSchemes(at: number[]): void {
    this.each(SCHEME, at, (match, start) => {
      const end = this.endOfValue(start);
      const value = this.text.slice(start, end);
      const isInHeader = matchFrom(HEADER, this.text, match.index) !== null;
      const isSecret = isInHeader
        ? value.length >= MIN_LENGTH && couldBeSecret(value, PASSWORD)
        : looksGenerated(value) || (isNoWord(value) && !wouldRun(this.text, start));
      if (isSecret) this.addWords(start, end, /^basic/i.test(match[0]) ? 'password' : 'bearer');
      return end;
    });
  }

  findInCommands(at: number[]): void {
    this.each(
      COMMANDS,
      this.withFlagAhead(at),
      (_, start) => this.addQuoted(start, PASSWORD) ?? this.addBare(start, PASSWORD),
    );
  }

  findNamed(at: number[]): void {
    const { text } = this;
    this.each(LABEL, at, (match, start) => {
      const [, ending = '', joint = ''] = match;
      const name = (matchFrom(NAME_START, text, match.index)?.[1] ?? '') + ending;
      const nameStart = match.index + ending.length - name.length;
      const meaning = secretName(name);
      if (!meaning || (text[nameStart - 1] === '/' && !joint.startsWith('='))) return start;
      if (joint === '=' && (this.run ??= variablesRun(text)).has(name)) return start;
      const sign = joint.trim();
      if (sign === ':' && /cookie/i.test(ending)) return this.addCookies(start, meaning);
      if (sign === '>') return text[nameStart - 1] === '<' ? this.addElement(start, meaning) : start;
      // `password= word` runs the word.
      if (/^=[ \t]/.test(joint) && !matchFrom(OPENING_QUOTE, text, start)) return start;
      if (wouldRun(text, start)) return this.addValue(start, { ...meaning, takes: 'generated' });
      if (sign === '' && name.startsWith('-')) return this.addValue(start, meaning);
      if (sign === '' || /^is/i.test(sign)) return this.addInProse(match, start, meaning);
      return this.addQuoted(start, meaning) ?? this.addUnquoted(nameStart, joint, start, meaning);
    });
  }

  findDistantlyNamed(at: number[]): void {
    const { text } = this;
    this.each(DISTANT_LABEL, at, ({ 1: ending = '', index }, start) => {
      const meaning = secretName((matchFrom(NAME_START, text, index)?.[1] ?? '') + ending);
      if (!meaning || wouldRun(text, start) || (this.run ??= variablesRun(text)).has('value')) return start;
      return this.addValue(start, meaning.takes === 'anything' ? { ...meaning, takes: 'no-word' } : meaning);
    });
  }

  /** Leaves out each program whose flag is too far off, so that a text of nothing but their names is read once. */
  private withFlagAhead(at: number[]): number[] {
    const nextFlags = new Map<RegExp, number>();
    return at.filter((index) => {
      const flag = FLAGS_OF_PROGRAMS.get(this.text.slice(index, index + 2));
      if (!flag) return true;
      if ((nextFlags.get(flag) ?? -1) < index)
        nextFlags.set(flag, matchFrom(flag, this.text, index)?.index ?? Infinity);
      return (nextFlags.get(flag) ?? 0) - index < MAX_TO_FLAG;
    });
  }

  /** `the password is hunter2`, `password hunter2` in a .netrc, or `PASSWORD 'word'` in SQL. */
  private addInProse([whole, ending, joint]: RegExpExecArray, start: number, meaning: SecretName): number {
    // A quote before the space ends a sentence that only mentions the word.
    if (meaning.takes !== 'anything' || whole !== `${ending}${joint}`) return start;
    if (ending === 'PASSWORD' && this.text[start] === "'") return this.addValue(start, meaning);
    // A name in capitals is a variable's, as in a Dockerfile's `ENV API_KEY value`.
    const isPassword = meaning.kind === 'password' || joint?.trim() !== '' || /^[A-Z]+$/.test(ending ?? '');
    return this.addValue(start, { ...meaning, takes: isPassword ? 'no-word' : 'generated' });
  }

  /** A shell reads each `name=value` after a semicolon as an assignment, and runs none. */
  private addCookies(start: number, meaning: SecretName): number {
    let end = start;
    for (let name; (name = matchFrom(COOKIE_NAME, this.text, end));) end = this.addBare(endOf(name), meaning);
    return end === start ? this.addValue(start, meaning) : end;
  }

  private addElement(start: number, meaning: SecretName): number {
    const end = this.endOfValue(start);
    return this.text.startsWith('</', end) ? this.addBare(start, meaning) : end;
  }

  /** In a program's source, what is not in quotes is an expression. */
  private addUnquoted(nameStart: number, joint: string, start: number, meaning: SecretName): number {
    const { text } = this;
    const end = this.endOfValue(start);
    const value = text.slice(start, Math.min(end, start + MAX_QUOTED));
    const next = text.slice(end, end + 3);
    if (next.startsWith('(') && this.seemsCode()) return end;
    if (/^[A-Za-z_][\w.]*(?:\[|$)/.test(value) && !looksGenerated(value)) {
      const isMember = /^(?:self|this|args|os|process|config|settings|req|request|data|user)\.|\[/.test(
        value,
      );
      if (isMember || next.startsWith('(')) return end;
      if (!isNoWord(value)) {
        const fillsLine =
          /(?:^|\n|\\n)[ \t-]*$/.test(text.slice(Math.max(0, nameStart - 40), nameStart)) &&
          /^(?:$|\r|\n|\\n| +#)/.test(next);
        const isArgument = /^[,)]/.test(next);
        if (joint === '=' ? isArgument && this.seemsCode() : !fillsLine || this.seemsCode()) return end;
      }
    }
    return /^[[{]/.test(value) ? start : this.addBare(start, meaning);
  }

  private seemsCode(): boolean {
    return (this.isCode ??=
      /(?:^|\n)[ \t]{0,40}(?:def|import|return|function|const|class|#include) |\w\(\w{1,40}=/.test(
        this.text,
      ));
  }

  private addValue(start: number, meaning: SecretName): number {
    return this.addQuoted(start, meaning) ?? this.addBare(start, meaning);
  }

  private addBare(start: number, meaning: SecretName): number {
    let end = this.endOfValue(start);
    // A dollar inside a word, as in `pa$$word`.
    while (end > start && this.text[end] === '$') end = this.endOfValue(end + 1);
    const value = this.text.slice(start, end);
    if (value.length >= MIN_LENGTH && couldBeSecret(value, meaning)) this.addWords(start, end, meaning.kind);
    return end;
  }

  /** Gives nothing if no quote opens here. */
  private addQuoted(from: number, meaning: SecretName): number | undefined {
    const opening = matchFrom(OPENING_QUOTE, this.text, from);
    if (!opening) return undefined;
    const [, quote = ''] = opening;
    const start = endOf(opening);
    const ahead = this.text.slice(start, start + MAX_QUOTED);
    // The quote ends a prompt, as in `input("Password: ")`.
    if (/^[\s;&|)<>,+]/.test(ahead)) return start;
    const value = ahead.slice(0, Math.max(0, ahead.indexOf(quote)));
    if (value === '' || /\n|\\n/.test(value) || holdsCommand(value)) return this.addBare(start, meaning);
    if (/\s/.test(value) && closesQuote(this.text, start - quote.length, quote))
      return this.addBare(start, meaning);
    const isOneValue = !/[\s"']/.test(value) && !closesQuote(this.text, start - quote.length, quote);
    if (value.length >= MIN_LENGTH && couldBeSecret(value, meaning))
      this.addWords(start, start + value.length, meaning.kind, isOneValue);
    return start + value.length;
  }

  /**
   * Adds the words of a value one by one, so that what stands between them stays. `isOneValue` says that no shell
   * would split it at an operator. One that reads it a second time might, so what could be a program still stays.
   */
  private addWords(from: number, to: number, kind: string, isOneValue: boolean = false): void {
    const { text } = this;
    const value = text.slice(from, to);
    for (let start = from, end; start < to && this.spans.length <= this.maxSpans; start = end + 1) {
      end = from + (matchFrom(VALUE_END, value, start - from)?.index ?? value.length);
      const word = text.slice(start, end);
      const isExpanded =
        text[start - 1] === '$' && (start === from + 1 || /^(?:\{|[A-Z_]{2}[A-Z0-9_]*(?![a-z]))/.test(word));
      const before = text.slice(Math.max(0, start - 4), start);
      const isAttached = /[=:](?: ?\\?["'])?$/.test(before);
      const isRunnable = isProgram(word) && !before.endsWith(':');
      const mayBeCommand = start > from && OPERATOR.test(before.slice(-1)) && !isUnlikeCommand(word);
      const isVisible =
        isExpanded || isRunnable || mayBeCommand || (isAttached ? isPlace(word) : isOperand(word));
      if (word !== '' && !isVisible) this.spans.push({ start, end, kind });
      if (isOneValue && OPERATOR.test(text[end] ?? '') && text[end - 1] !== '$') continue;
      // The next word would be run, or read or written as a file; or it is a host or a folder.
      if (/[;&|(`<>\n@/]/.test(text[end] ?? '')) return;
    }
  }

  /** Without the punctuation of a sentence or a list. */
  private endOfValue(start: number): number {
    const end = matchFrom(VALUE_END, this.text, start)?.index ?? start;
    if (!'.,}]'.includes(this.text.charAt(end - 1))) return end;
    const tail = this.text.slice(Math.max(start, end - 4), end);
    return tail.includes('{') ? end : end - (/[.,}\]]*$/.exec(tail)?.[0].length ?? 0);
  }

  /** `read` is given the end of each match, and gives the index from which to go on. */
  private each(pattern: RegExp, at: number[], read: (match: RegExpExecArray, end: number) => number): void {
    let from = 0;
    for (const index of at) {
      if (this.spans.length > this.maxSpans) return;
      const match = index < from ? null : matchFrom(pattern, this.text, index);
      if (match) from = Math.max(endOf(match), read(match, endOf(match)));
    }
  }
}
