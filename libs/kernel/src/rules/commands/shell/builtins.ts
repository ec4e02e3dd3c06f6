// The commands that change the shell itself: its folder, its variables and its settings.
import type { Call } from '../programs/program';
import { codeIn } from '../programs/wrappers';
import { BREAK, DOWNLOADED, DOUBT, isOpaque, SOME_TEXT, UNKNOWN, type Word } from '../words/marks';
import { OpaqueLine } from '../words/budget';
import { liesIn, resolve } from '../words/paths';
import { either, SETTINGS, withVariable, type Outcomes, type ShellState } from './states';

export type Jump = 'break' | 'continue' | 'return' | 'exit';

/** What a builtin needs of whoever follows the line. */
export interface Shell {
  /** Folders that are known to be there, as are those above them. */
  readonly existing: Word[];
  /** In this very shell. */
  evaluate(script: Word, state: ShellState): Outcomes;
  execute(words: readonly Word[], state: ShellState): Outcomes;
  jump(kind: Jump, state: ShellState): Outcomes;
}

type Builtin = (call: Call, state: ShellState, shell: Shell) => Outcomes;

const ASSIGNMENT = /^([a-z_]\w*)(\+?=|\[|$)(.*)$/is;

const only = (state: ShellState): Outcomes => ({ ok: [state], failed: [] });

function moveTo(target: Word, state: ShellState, shell: Shell, moved = state): Outcomes {
  const folder = resolve(state.variables.has('CDPATH') ? DOUBT + target : target, state.folder);
  const after = { ...withVariable(moved, 'OLDPWD', state.folder), folder };
  const isThere = !isOpaque(folder) && [state.folder, ...shell.existing].some((each) => liesIn(each, folder));
  return { ok: [after], failed: isThere ? [] : [{ ...state, isAstray: true }] };
}

const cd: Builtin = ({ operands: [target], home }, state, shell) => {
  const name = target === undefined ? 'HOME' : target === '-' ? 'OLDPWD' : undefined;
  const known = name && (state.variables.get(name) ?? (name === 'HOME' ? home : UNKNOWN + name));
  return moveTo(known ?? target ?? '', state, shell);
};

const pushd: Builtin = ({ operands: [target = SOME_TEXT] }, state, shell) => {
  const stack = `${state.variables.get(SETTINGS.folderStack) ?? SOME_TEXT}${BREAK}${state.folder}`;
  return moveTo(
    target.startsWith('+') ? SOME_TEXT : target,
    state,
    shell,
    withVariable(state, SETTINGS.folderStack, stack),
  );
};

const popd: Builtin = (_, state) => {
  const stack = state.variables.get(SETTINGS.folderStack)?.split(BREAK) ?? [];
  const folder = resolve(stack.pop() || SOME_TEXT, state.folder);
  return only({ ...withVariable(state, SETTINGS.folderStack, stack.join(BREAK)), folder });
};

function declaring(isExported: boolean): Builtin {
  return (call, state) => {
    if (!isExported && call.has('-n')) throw new OpaqueLine('makes one variable stand for another');
    // Each of these makes the value other than its text.
    const isPlain = !call.has('-i', '-l', '-u', '-A');
    for (const operand of call.operands) {
      const [, name, operator, value = ''] = ASSIGNMENT.exec(operand) ?? [];
      if (name === undefined) continue;
      if (operator !== '')
        state = withVariable(state, name, operator === '=' && isPlain ? value : UNKNOWN + name);
      if (isExported || call.has('-x')) state = withVariable(state, SETTINGS.exported + name, '');
    }
    return either([state]);
  };
}

/** `read` and its kin set the variables that they name. */
const reading: Builtin = ({ args, input }, state) => {
  for (const name of [...args, 'REPLY'].filter((arg) => /^[a-z_]\w*$/i.test(arg)))
    state = withVariable(state, name, input.includes(DOWNLOADED) ? DOWNLOADED : UNKNOWN + name);
  return either([state]);
};

/** The lines of a `find` can be told, and are followed as the wildcards that stand for them. */
const read: Builtin = (call, state, shell) => {
  const [name, other] = call.operands.filter((operand) => operand !== '');
  const isOneItem = name !== undefined && other === undefined && !call.has('-a', '-u', '-n', '-N');
  if (!isOneItem || isOpaque(call.input) || /[ \t\n\\]/.test(call.input)) return reading(call, state, shell);
  const items = call.input.split(BREAK);
  if (items.length > 4) return reading(call, state, shell);
  return {
    ok: items.map((item) => withVariable(state, name, item)),
    failed: [withVariable(state, name, '')],
  };
};

const set: Builtin = ({ args }, state) => {
  const start = args.findIndex(
    (arg, at) => arg === '--' || (!/^[+-]/.test(arg) && !/^[+-]\w*o$/.test(args[at - 1] ?? '')),
  );
  for (const [at, arg] of (start === -1 ? args : args.slice(0, start)).entries())
    if (/^[+-]\w*e/.test(arg) || (/^[+-]/.test(arg) && args[at + 1] === 'errexit'))
      state = withVariable(state, SETTINGS.exitsOnError, arg.startsWith('-') ? '' : undefined);
  return only(
    start === -1
      ? state
      : withVariable(state, '@', args.slice(start + Number(args[start] === '--')).join(BREAK)),
  );
};

const shift: Builtin = ({ operands: [count = '1'] }, state) => {
  const parameters = state.variables.get('@');
  const isKnown = parameters !== undefined && !isOpaque(parameters) && /^\d+$/.test(count);
  return either([
    withVariable(state, '@', isKnown ? parameters.split(BREAK).slice(Number(count)).join(BREAK) : undefined),
  ]);
};

const source: Builtin = (call, state, shell) => {
  const [file = ''] = call.operands;
  call.reads([file]);
  const code = codeIn(call, file);
  return code === undefined ? either([state]) : shell.evaluate(code, state);
};

/** For code that runs later, if at all. */
function keeping(scriptsIn: (call: Call) => Word[]): Builtin {
  return (call, state, shell) => {
    for (const script of scriptsIn(call)) shell.evaluate(script, state);
    return only(state);
  };
}

const passOn: Builtin = (call, state, shell) => {
  const start = call.args.findIndex((arg) => !arg.startsWith('-'));
  const isQuery = call.args.slice(0, start).some((arg) => /v/i.test(arg));
  return start === -1 || isQuery ? either([state]) : shell.execute(call.args.slice(start), state);
};

const jumping =
  (kind: Jump): Builtin =>
  (_, state, shell) =>
    shell.jump(kind, state);

export const BUILTINS = new Map<string, Builtin>(
  Object.entries({
    cd,
    pushd,
    popd,
    export: declaring(true),
    declare: declaring(false),
    typeset: declaring(false),
    local: declaring(false),
    readonly: declaring(false),
    unset: (call, state) =>
      only(call.operands.reduce((after, name) => withVariable(after, name, UNKNOWN + name), state)),
    read,
    mapfile: reading,
    readarray: reading,
    getopts: reading,
    printf: (call, state) =>
      either([call.valuesOf('-v').reduce((after, name) => withVariable(after, name, UNKNOWN + name), state)]),
    set,
    shift,
    shopt: (call, state) =>
      only(
        call.has('-s') && call.operands.includes('dotglob')
          ? withVariable(state, SETTINGS.dotGlob, '')
          : state,
      ),
    mkdir(call, state, shell) {
      for (const folder of call.operands.slice(0, 16)) shell.existing.push(resolve(folder, state.folder));
      shell.existing.splice(3, shell.existing.length - 64);
      return either([state]);
    },
    eval: ({ args }, state, shell) => shell.evaluate(args.slice(Number(args[0] === '--')).join(' '), state),
    source,
    '.': source,
    trap: keeping(({ operands }) =>
      operands.slice(0, Math.min(1, operands.length - 1)).filter((each) => each !== '-'),
    ),
    // What an alias will be given is not known.
    alias: keeping(({ operands }) =>
      operands.flatMap((each) =>
        each.includes('=') ? `${each.slice(each.indexOf('=') + 1)} ${SOME_TEXT}` : [],
      ),
    ),
    command: passOn,
    builtin: passOn,
    break: jumping('break'),
    continue: jumping('continue'),
    return: jumping('return'),
    exit: jumping('exit'),
  } satisfies Record<string, Builtin>),
);
