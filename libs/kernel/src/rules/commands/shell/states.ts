// Which branch a shell takes is not known, so every state that it could be in is followed.
import { LINE_LIMITS, tooIntricate } from '../words/budget';
import { DOUBT, isOpaque, SOME_TEXT, type Word } from '../words/marks';

export interface ShellState {
  readonly folder: Word;
  /** One that is not here is unknown. A name that no variable could have holds the shell's own settings. */
  readonly variables: ReadonlyMap<string, Word>;
  /** It is here only because a `cd` failed, and nothing has tested for that. */
  readonly isAstray: boolean;
}

/** The states after a command, by its exit status. */
export interface Outcomes {
  ok: ShellState[];
  failed: ShellState[];
}

export const SETTINGS = { exitsOnError: '-e', dotGlob: '-dotglob', folderStack: '-dirs', exported: '-x ' };
const MAX_STATES = 8;

export function either(states: ShellState[]): Outcomes {
  return { ok: states, failed: states };
}

export function withVariable(state: ShellState, name: string, value: Word | undefined): ShellState {
  if (state.variables.get(name) === value) return state;
  if (state.variables.size > LINE_LIMITS.variables) throw tooIntricate();
  const variables = new Map(state.variables);
  if (value === undefined) variables.delete(name);
  else variables.set(name, value);
  return { ...state, variables };
}

/** For a branch that was written for the failure. */
export function tested(states: ShellState[]): ShellState[] {
  return states.map((state) => (state.isAstray ? { ...state, isAstray: false } : state));
}

export function union(first: ShellState[], second: ShellState[]): ShellState[] {
  if (first === second || second.length === 0) return first;
  const states = [...first];
  for (const state of second) if (!states.some((other) => covers(other, state))) states.push(state);
  return states.length > MAX_STATES ? fewer(states) : states;
}

export function unionOfOutcomes(first: Outcomes, second: Outcomes): Outcomes {
  return { ok: union(first.ok, second.ok), failed: union(first.failed, second.failed) };
}

export function covers(state: ShellState, other: ShellState): boolean {
  if (state === other) return true;
  if (state.folder !== other.folder || (state.isAstray && !other.isAstray)) return false;
  if (state.variables === other.variables) return true;
  if (state.variables.size !== other.variables.size) return false;
  for (const [name, value] of state.variables) if (other.variables.get(name) !== value) return false;
  return true;
}

/** One state for two, in which all that differs between them is unknown. The first stays as the likely one. */
export function blurred(state: ShellState, other: ShellState): ShellState {
  const variables = new Map<string, Word>();
  for (const [name, value] of state.variables)
    variables.set(name, other.variables.get(name) === value ? value : doubted(value));
  for (const name of other.variables.keys()) if (!variables.has(name)) variables.set(name, SOME_TEXT);
  const folder = state.folder === other.folder ? state.folder : doubted(state.folder);
  return { folder, variables, isAstray: state.isAstray && other.isAstray };
}

function doubted(word: Word): Word {
  return isOpaque(word) ? word : DOUBT + word;
}

/** Gives up the variables before the folders. */
function fewer(states: ShellState[]): ShellState[] {
  const byFolder = new Map<Word, ShellState>();
  for (const state of states) {
    const held = byFolder.get(state.folder);
    byFolder.set(state.folder, held ? blurred(held, state) : state);
  }
  const kept = [...byFolder.values()].sort((a, b) => Number(a.isAstray) - Number(b.isAstray));
  return kept.length > MAX_STATES
    ? [...kept.slice(0, MAX_STATES - 1), kept.slice(MAX_STATES - 1).reduce(blurred)]
    : kept;
}
