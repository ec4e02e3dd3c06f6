// Follows lists, pipes, branches and loops through every state that the shell could be in.
import type {
  AndOr,
  Case,
  Command,
  For,
  Function as Definition,
  If,
  Pipeline,
  Redirected,
  Select,
  Statement,
  SyntaxNode,
} from 'unbash';
import { BREAK, isLiteral, NUMBER, SOME_TEXT, UNKNOWN, type Word } from '../words/marks';
import type { Jump } from './builtins';
import type { Expansion } from './expansion';
import { outputOf, type Streams } from './invocation';
import { LineBudget } from '../words/budget';
import {
  blurred,
  covers,
  either,
  SETTINGS,
  tested,
  union,
  unionOfOutcomes,
  withVariable,
  type Outcomes,
  type ShellState,
} from './states';

type Jumps = Partial<Record<Jump, ShellState[]>> & { outer?: Jumps };

const NONE: Outcomes = { ok: [], failed: [] };
const MAX_UNROLLED_NUMBERS = 3;

const all = ({ ok, failed }: Outcomes): ShellState[] => union(ok, failed);

export abstract class ControlFlow {
  readonly budget = new LineBudget();
  /** Whether any part has been followed more than once. */
  protected hasRepeats = false;
  /** Where the states go that leave the innermost loop and function. */
  private jumps: Jumps = {};

  protected abstract simpleCommand(node: Command, state: ShellState, streams: Streams): Outcomes;
  /** Gives the streams for what is inside. */
  protected abstract redirect(node: Redirected, state: ShellState, streams: Streams): Streams;
  protected abstract define(node: Definition, states: ShellState[]): void;
  protected abstract expansion(state: ShellState, input: Word): Expansion;

  protected follow(node: SyntaxNode, states: ShellState[], streams: Streams): Outcomes {
    this.budget.enter();
    const outcomes = this.step(node, states, streams);
    this.budget.leave();
    return outcomes;
  }

  /** No state, and no `break` or `return`, gets out of it. */
  protected inSubshell(node: SyntaxNode, states: ShellState[], streams: Streams): Outcomes {
    const outer = this.jumps;
    this.jumps = {};
    this.follow(node, states, streams);
    this.jumps = outer;
    return either(states);
  }

  protected inFunction(body: SyntaxNode, state: ShellState, streams: Streams): ShellState[] {
    const [outer, jumps]: [Jumps, Jumps] = [this.jumps, { return: [] }];
    this.jumps = jumps;
    const ended = all(this.follow(body, [state], streams));
    this.jumps = outer;
    return union(ended, jumps.return ?? []);
  }

  protected jump(kind: Jump, state: ShellState, mayGoFurther: boolean): Outcomes {
    const waiting = this.jumps[kind];
    if (!waiting) return kind === 'exit' ? NONE : either([state]);
    waiting.push(state);
    for (let { outer } = this.jumps; outer && mayGoFurther; { outer } = outer) outer[kind]?.push(state);
    return NONE;
  }

  private step(node: SyntaxNode, states: ShellState[], streams: Streams): Outcomes {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return this.list(node.commands, states, streams);
      case 'Command':
        return this.inEach(states, (state) => this.simpleCommand(node, state, streams));
      case 'AndOr':
        return this.andOr(node, states, streams);
      case 'Pipeline':
        return this.pipeline(node, states, streams);
      case 'Redirected':
        return this.inEach(states, (state) =>
          this.follow(node.command, [state], this.redirect(node, state, streams)),
        );
      case 'BraceGroup':
        return this.follow(node.body, states, streams);
      case 'Subshell':
      case 'Coproc':
        return this.inSubshell(node.body, states, streams);
      case 'If':
        return this.branches(node, states, streams);
      case 'Case':
        return this.cases(node, states, streams);
      case 'For':
      case 'Select':
        return this.inEach(states, (state) => this.forLoop(node, state, streams));
      case 'While':
        return this.loop(states, (entering) => {
          const { ok, failed } = this.follow(node.clause, entering, streams);
          const [staying, leaving] = node.kind === 'while' ? [ok, failed] : [tested(failed), ok];
          this.jumps.break?.push(...leaving);
          return all(this.follow(node.body, staying.length > 0 ? staying : entering, streams));
        });
      case 'ArithmeticFor': {
        const counter = /^[a-z_]\w*/i.exec(
          node.initialize?.type === 'ArithmeticBinary' && node.initialize.left.type === 'ArithmeticWord'
            ? node.initialize.left.value
            : '',
        )?.[0];
        this.scan([node.initialize, node.test, node.update], states, streams);
        const counting = states.map((state) => (counter ? withVariable(state, counter, NUMBER) : state));
        return this.loop(counting, (entering) => all(this.follow(node.body, entering, streams)));
      }
      case 'Function':
        this.define(node, states);
        return { ok: states, failed: [] };
      default:
        this.scan([node], states, streams);
        return either(states);
    }
  }

  private inEach(states: ShellState[], follow: (state: ShellState) => Outcomes): Outcomes {
    if (states.length === 1) return follow(states[0] as ShellState);
    this.hasRepeats = true;
    return states.reduce((outcomes, state) => unionOfOutcomes(outcomes, follow(state)), NONE);
  }

  private scan(nodes: (SyntaxNode | undefined)[], states: ShellState[], { input }: Streams): void {
    this.hasRepeats ||= states.length > 1;
    for (const state of states) for (const node of nodes) if (node) this.expansion(state, input).scan(node);
  }

  private list(statements: readonly Statement[], given: ShellState[], streams: Streams): Outcomes {
    let [states, outcomes]: [ShellState[], Outcomes] = [given, { ok: given, failed: [] }];
    let hasEnded = false;
    for (const { command, background } of statements) {
      const isExempt =
        command.type === 'AndOr' || (command.type === 'Pipeline' && command.prefixes.length > 0);
      outcomes = background
        ? this.inSubshell(command, states, streams)
        : this.follow(command, states, streams);
      const goesOn = (state: ShellState): boolean =>
        isExempt || !state.isAstray || !state.variables.has(SETTINGS.exitsOnError);
      const next = union(
        outcomes.ok,
        outcomes.failed.every(goesOn) ? outcomes.failed : outcomes.failed.filter(goesOn),
      );
      // What follows an `exit` is followed all the same, in case that is not what it seems.
      hasEnded ||= next.length === 0;
      if (next.length > 0) states = isAstray(next) && !isAstray(states) ? tested(next) : next;
    }
    return hasEnded ? NONE : outcomes;
  }

  private andOr({ commands, operators }: AndOr, states: ShellState[], streams: Streams): Outcomes {
    let outcomes = this.follow(commands[0] as SyntaxNode, states, streams);
    for (const [index, operator] of operators.entries()) {
      const { ok, failed } = outcomes;
      const next = this.reach(
        commands[index + 1] as SyntaxNode,
        operator === '&&' ? ok : tested(failed),
        states,
        streams,
      );
      outcomes =
        operator === '&&'
          ? { ok: next.ok, failed: union(next.failed, failed) }
          : { ok: union(ok, next.ok), failed: next.failed };
    }
    return outcomes;
  }

  /** A branch that no state seems to take is followed too, from where it was decided. */
  private reach(node: SyntaxNode, states: ShellState[], fallback: ShellState[], streams: Streams): Outcomes {
    const outcomes = this.follow(node, states.length > 0 ? states : fallback, streams);
    return states.length > 0 ? outcomes : NONE;
  }

  private pipeline({ commands, prefixes }: Pipeline, states: ShellState[], streams: Streams): Outcomes {
    const [first, second] = commands;
    if (first && !second) {
      const { ok, failed } = this.follow(first, states, streams);
      return prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
        ? { ok: tested(failed), failed: ok }
        : { ok, failed };
    }
    return this.inEach(states, (state) => {
      let { input } = streams;
      for (const command of commands) {
        const output: Word[] = [];
        this.inSubshell(command, [state], { input, output });
        input = outputOf(output);
      }
      streams.output.push(input);
      return either([state]);
    });
  }

  private branches(node: If, states: ShellState[], streams: Streams): Outcomes {
    let [undecided, outcomes] = [states, NONE];
    for (const { clause, then } of [node, ...node.elif]) {
      const { ok, failed } = this.reach(clause, undecided, states, streams);
      outcomes = unionOfOutcomes(outcomes, this.reach(then, ok, states, streams));
      undecided = failed;
    }
    const otherwise = node.else
      ? this.reach(node.else, tested(undecided), states, streams)
      : { ok: undecided, failed: [] };
    return unionOfOutcomes(outcomes, otherwise);
  }

  private cases({ word, items }: Case, states: ShellState[], streams: Streams): Outcomes {
    this.scan([word, ...items.flatMap(({ pattern }) => pattern)], states, streams);
    let [entering, outcomes] = [states, either(states)];
    for (const { body, terminator } of items) {
      const after = this.follow(body, entering, streams);
      outcomes = unionOfOutcomes(outcomes, after);
      entering = terminator === ';;' ? states : union(states, all(after));
    }
    return outcomes;
  }

  private forLoop({ name, wordlist, body }: For | Select, state: ShellState, streams: Streams): Outcomes {
    const expansion = this.expansion(state, streams.input);
    const listed = wordlist?.flatMap((word) => expansion.fields(word)) ?? expansion.valueOf('@').split(BREAK);
    const areNumbers =
      listed.length > MAX_UNROLLED_NUMBERS && listed.every((item) => /^\d[\d.]*$/.test(item));
    const items = areNumbers ? [NUMBER] : listed.length > 0 ? listed : [UNKNOWN + name.value];
    const turn = (item: Word, entering: ShellState[]): ShellState[] =>
      all(
        this.follow(
          body,
          entering.map((each) => withVariable(each, name.value, item)),
          streams,
        ),
      );
    this.hasRepeats ||= items.length > 1;
    const jumps = { ...this.jumps, break: [] as ShellState[] };
    let states = [state];
    for (const item of items) {
      const after = isLiteral(item)
        ? this.once(states, jumps, (each) => turn(item, each))
        : this.loop(states, (each) => turn(item, each), name.value).ok;
      if (after.length > 0) states = after;
    }
    streams.output.push(SOME_TEXT);
    return either(union(states, jumps.break));
  }

  /** One turn of a loop. Gives the states in which the next starts. */
  private once(
    states: ShellState[],
    shared: Jumps,
    turn: (states: ShellState[]) => ShellState[],
  ): ShellState[] {
    const [outer, jumps]: [Jumps, Jumps] = [this.jumps, { ...shared, continue: [], outer: this.jumps }];
    this.jumps = jumps;
    const ended = turn(states);
    this.jumps = outer;
    return union(ended, jumps.continue ?? []);
  }

  /** Any number of turns. Whatever one turn changes is unknown in the next, until nothing more changes. */
  private loop(states: ShellState[], turn: (states: ShellState[]) => ShellState[], own = ''): Outcomes {
    const jumps = { ...this.jumps, break: [] as ShellState[] };
    const withoutOwn = (state: ShellState): ShellState => withVariable(state, own, undefined);
    const first = this.once(states, jumps, turn);
    const known = states.map(withoutOwn);
    let changed = first.map(withoutOwn).filter((state) => !known.some((each) => covers(each, state)));
    let blur: ShellState | undefined;
    while (changed.length > 0) {
      this.hasRepeats = true;
      const wider = [...changed, ...known].reduce(blurred, blur ?? (changed[0] as ShellState));
      if (blur && covers(blur, wider)) break;
      blur = wider;
      changed = this.once([blur], jumps, turn).map(withoutOwn);
    }
    return either(union(union(union(states, first), blur ? [blur] : []), jumps.break));
  }
}

function isAstray(states: ShellState[]): boolean {
  return states.every((state) => state.isAstray);
}
