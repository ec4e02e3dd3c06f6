// Turns a word as it is written into the words that a program would get.
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word as Written,
  type WordPart,
} from 'unbash';
import { nameFits } from '../words/globs';
import {
  BREAK,
  CLASS,
  CLOSE,
  DOT_STAR,
  DOUBT,
  isLiteral,
  isOpaque,
  literal,
  NUMBER,
  ONE,
  OPEN,
  SOME_TEXT,
  STAR,
  UNKNOWN,
  withWildcards,
  type Word,
} from '../words/marks';
import { expandBraces, markBraces } from './braces';
import { OpaqueLine, type LineBudget } from '../words/budget';
import { SETTINGS, type ShellState } from './states';

/** Its script is parsed when it is first read. */
export interface Substitution {
  readonly text: string;
  readonly script?: ParsedScript | undefined;
}

/** What expansion needs of whoever follows the line. */
export interface Substitutions {
  readonly budget: LineBudget;
  readonly home: Word;
  /** Follows a script in a subshell, and gives its output. */
  substitute(part: Substitution, state: ShellState, input: Word): Word;
  /** A new name, under which that text can be read. */
  pipeWith(content: Word): Word;
}

const NUMERIC = [
  '$',
  '!',
  '?',
  '#',
  'RANDOM',
  'SRANDOM',
  'BASHPID',
  'PPID',
  'UID',
  'EUID',
  'SECONDS',
  'EPOCHSECONDS',
];
const MAX_TRIMMED_LENGTH = 256;

export class Expansion {
  constructor(
    private readonly shell: Substitutions,
    private readonly state: ShellState,
    private readonly input: Word,
  ) {}

  /** With braces expanded, and split where a value is not quoted. */
  fields(word: Written): Word[] {
    const { parts } = word;
    this.shell.budget.spendOn(word.text);
    if (!parts) return [this.withHome(word.value, word.text)];
    const joined = this.withHome(this.join(parts, true), word.text);
    if (joined !== '' && isLiteral(joined)) return [joined];
    const expanded = joined.includes(OPEN)
      ? expandBraces(joined, this.shell.budget).map((each) => this.withHome(each, each))
      : [joined];
    const isQuoted = parts.some(({ type }) => type.endsWith('Quoted')) && !word.text.includes('@');
    const fields = expanded.flatMap((each) => each.split(BREAK)).filter((field) => isQuoted || field !== '');
    this.shell.budget.spend(fields.length);
    if (!this.state.variables.has(SETTINGS.dotGlob)) return fields;
    return fields.map((field) => field.replace(/(?<=^|\/)\ufdd0(?!\ufdd0\/)/g, DOT_STAR));
  }

  /** As in an assignment, where nothing is split and no wildcard counts. */
  text(word: Written): Word {
    return this.withHome(word.parts ? this.join(word.parts, false) : word.value, word.text).replaceAll(
      BREAK,
      ' ',
    );
  }

  join(parts: readonly WordPart[], isSplit: boolean): Word {
    let text = '';
    for (const part of parts) {
      const piece = this.part(part, isSplit);
      this.shell.budget.spendOn(piece);
      text += piece;
    }
    return text;
  }

  /** For what gives no word, such as a test, but may hold commands. */
  scan(node: SyntaxNode): void {
    this.shell.budget.enter();
    // In arithmetic, single quotes do not stop a substitution.
    if (node.type === 'ArithmeticWord' && node.value.includes("'") && /\$\(|`/.test(node.value))
      throw new OpaqueLine('has a quoted command inside arithmetic');
    if (
      node.type === 'CommandExpansion' ||
      node.type === 'ProcessSubstitution' ||
      node.type === 'ArithmeticCommandExpansion'
    )
      this.shell.substitute(node, this.state, this.input);
    else forEachChild(node, (child) => this.scan(child));
    this.shell.budget.leave();
  }

  private part(part: WordPart, isSplit: boolean): Word {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
        return part.value;
      case 'AnsiCQuoted':
        return literal(part.value);
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.join(part.parts, false);
      case 'Glob':
        if (part.kind !== 'bracket') return isSplit ? (part.kind === 'star' ? STAR : ONE) : part.text;
        return `${isSplit ? CLASS : '['}${this.join(part.parts, false)}]`;
      case 'ExtendedGlob':
        this.scan(part);
        return part.pattern.includes('.') && part.operator !== '!' ? DOT_STAR : STAR;
      case 'BraceExpansion': {
        if (!isSplit) return part.parts ? `{${this.join(part.parts, false)}}` : part.text;
        const inner = part.parts?.map((each) =>
          each.type === 'Literal' ? markBraces(each.text) : this.join([each], true),
        );
        return inner ? OPEN + inner.join('') + CLOSE : markBraces(part.text);
      }
      case 'ArithmeticExpansion':
        this.scan(part);
        return NUMBER;
      case 'ProcessSubstitution':
        return this.shell.pipeWith(
          this.shell.substitute(part, this.state, part.operator === '<' ? this.input : SOME_TEXT),
        );
      case 'CommandExpansion':
        return this.split(this.shell.substitute(part, this.state, this.input), isSplit);
      case 'SimpleExpansion':
        return this.split(this.valueOf(part.text.slice(1)), isSplit);
      case 'ParameterExpansion': {
        this.shell.budget.enter();
        const value = this.parameter(part);
        this.shell.budget.leave();
        return this.split(value, isSplit);
      }
    }
  }

  private split(value: Word, isSplit: boolean): Word {
    if (!isSplit) return value;
    const fields = withWildcards(value).replace(/[ \t\n]+/g, BREAK);
    return this.state.variables.has('IFS') ? DOUBT + fields : fields;
  }

  valueOf(name: string): Word {
    const { variables, folder } = this.state;
    if (/^[1-9]\d*$/.test(name) && variables.has('@'))
      return variables.get('@')?.split(BREAK)[Number(name) - 1] ?? '';
    const value = variables.get(name === '*' ? '@' : name);
    if (value !== undefined) return value;
    if (name === 'HOME') return this.shell.home;
    if (name === 'PWD') return folder;
    if (name === 'XDG_CONFIG_HOME') return `${DOUBT}${this.shell.home}/.config`;
    return NUMERIC.includes(name) ? NUMBER : UNKNOWN + (/^\w+$/.test(name) ? name : '…');
  }

  private parameter(part: ParameterExpansionPart): Word {
    const { parameter, prefix, index, operation } = part;
    const whole = this.valueOf(parameter);
    if (prefix || (operation && operation.type !== 'Default' && operation.type !== 'Remove')) {
      this.scan(part);
      return prefix === '#' ? NUMBER : SOME_TEXT;
    }
    const value = index ? itemOf(whole, this.text(index)) : whole;
    if (!operation) return value;
    const operand = this.text(operation.operand);
    if (operation.type === 'Remove') return trimmed(value, operation.operator, operand, this.shell.budget);
    if (operation.operator.endsWith('?')) return value;
    if (parameter === 'TMPDIR' && operand === '/tmp' && isOpaque(value)) return operand;
    if (isOpaque(value)) return DOUBT + operand;
    if (operation.operator.endsWith('+')) return value === '' ? DOUBT : operand;
    return value === '' && operation.operator.startsWith(':') ? operand : value;
  }

  /** Only a `~` that was written bare counts: at the start, or as in `of=~/x`. */
  private withHome(word: Word, written: string): Word {
    if (!written.includes('~')) return word;
    const [bare, before = '', user = ''] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(written) ?? [];
    if (bare === undefined) return word;
    const rest = word.slice(bare.length);
    if (user === '' || user === '+' || user === '-')
      return before + this.valueOf(user === '' ? 'HOME' : user === '+' ? 'PWD' : 'OLDPWD') + rest;
    return before + (user === 'root' ? '/root' : `${DOUBT}/home/${user}`) + rest;
  }
}

function itemOf(list: Word, index: Word): Word {
  if (index === '@' || index === '*' || isOpaque(list)) return list;
  return /^\d+$/.test(index) ? (list.split(BREAK)[Number(index)] ?? '') : SOME_TEXT;
}

/** `${name%.c}` and its kin. */
function trimmed(value: Word, operator: string, pattern: Word, budget: LineBudget): Word {
  if (!isLiteral(value + pattern) || pattern.includes('[') || value.length > MAX_TRIMMED_LENGTH)
    return (
      DOUBT +
      (value.endsWith(pattern) && operator.startsWith('%')
        ? value.slice(0, value.length - pattern.length)
        : SOME_TEXT)
    );
  budget.spend(Math.floor((value.length ** 2 * pattern.length) / 256));
  const [glob, isPrefix] = [withWildcards(pattern), operator.startsWith('#')];
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const cut = isPrefix ? length : value.length - length;
    if (nameFits(isPrefix ? value.slice(0, cut) : value.slice(cut), glob))
      return isPrefix ? value.slice(cut) : value.slice(0, cut);
  }
  return value;
}
