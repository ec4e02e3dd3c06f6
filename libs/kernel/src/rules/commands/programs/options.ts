// Reads a program's arguments as getopt does, and spells each flag one way.
import { LINE_LIMITS, tooIntricate } from '../words/budget';
import { isOpaque, type Word } from '../words/marks';

interface Option {
  /** Several for a flag such as git's `-D`, which is `--delete --force`. */
  names: string[];
  value?: 'needed' | 'attached';
}

export interface Arguments {
  flags: Word[];
  operands: Word[];
  values: [flag: string, value: Word][];
}

/**
 * Written as `r,R,recursive t,target-directory= i,in-place=? D,delete+force`. The last spelling stands for the others.
 * `=` takes a value, and `=?` takes one only if it is attached.
 */
export class Options {
  private readonly bySpelling = new Map<string, Option>();

  constructor(
    written: string,
    /** As for `sudo`, whose first operand starts another command. */
    private readonly endAtOperand = false,
  ) {
    for (const entry of written.split(/\s+/).filter(Boolean)) {
      const [list = '', ending] = entry.split('=');
      const spellings = list.split(',');
      const names = (spellings.at(-1) ?? '').split('+').map(dashed);
      const value = ending === undefined ? undefined : ending === '?' ? 'attached' : 'needed';
      for (const spelling of names.length > 1 ? spellings.slice(0, -1) : spellings)
        this.bySpelling.set(dashed(spelling), { names, value });
    }
  }

  read(args: readonly Word[]): Arguments {
    const result: Arguments = { flags: [], operands: [], values: [] };
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] as Word;
      const isFlag = arg.startsWith('-') && arg !== '-';
      if (arg === '--' || (!isFlag && this.endAtOperand)) {
        result.operands = result.operands.concat(args.slice(isFlag ? index + 1 : index));
        if (isFlag && index + 1 < args.length) result.flags.push(arg);
        break;
      }
      if (!isFlag) result.operands.push(arg);
      else if (this.readFlag(arg, args[index + 1], result)) index++;
    }
    return result;
  }

  /** Says whether it took the next argument as its value. */
  private readFlag(arg: Word, next: Word | undefined, result: Arguments): boolean {
    const whole = this.bySpelling.get(arg);
    if (whole) return add(whole, undefined, next, result);
    if (arg.startsWith('--')) {
      const split = arg.indexOf('=');
      const name = split === -1 ? arg : arg.slice(0, split);
      if (name.startsWith('--no-')) {
        const undone = this.bySpelling.get(`--${name.slice(5)}`)?.names;
        if (undone) result.flags = result.flags.filter((flag) => !undone.includes(flag));
      }
      return add(this.longOption(name), split === -1 ? undefined : arg.slice(split + 1), next, result);
    }
    for (let at = 1; at < arg.length; at++) {
      const flag = `-${arg.charAt(at)}`;
      const option = this.bySpelling.get(flag);
      if (option?.value) return add(option, arg.slice(at + 1) || undefined, next, result);
      if (!option && !/[a-z]/i.test(flag))
        return add({ names: [`-${arg.slice(at)}`] }, undefined, next, result);
      add(option ?? { names: [flag] }, undefined, next, result);
    }
    return false;
  }

  /** A long flag may be cut short. */
  private longOption(name: Word): Option {
    const exact = this.bySpelling.get(name);
    if (exact) return exact;
    if (name.length > 2 && !isOpaque(name))
      for (const [spelling, option] of this.bySpelling) if (spelling.startsWith(name)) return option;
    return { names: [name] };
  }
}

function add(
  { names, value }: Option,
  attached: Word | undefined,
  next: Word | undefined,
  result: Arguments,
): boolean {
  for (const name of names) if (!result.flags.includes(name)) result.flags.push(name);
  if (result.flags.length > LINE_LIMITS.flags) throw tooIntricate();
  const takesNext = value === 'needed' && attached === undefined;
  const given = takesNext ? next : attached;
  if (given !== undefined) result.values.push([names[0] ?? '', given]);
  return takesNext;
}

function dashed(spelling: string): string {
  if (spelling.startsWith('-')) return spelling;
  return spelling.length === 1 ? `-${spelling}` : `--${spelling}`;
}
