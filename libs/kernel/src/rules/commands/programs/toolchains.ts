// Compilers, formatters and their kin, as far as their arguments name what they write.
import { each, program, type Program, type Programs } from './program';

/** It rewrites its operands if it has one of `flags`. */
function formatter(options: string, ...flags: string[]): Program {
  return program(options, (call) => {
    if (call.has(...flags)) call.writes(call.operands);
  });
}

export const TOOLCHAINS: Programs = {
  ...each(
    'cc gcc g++ clang clang++ rustc',
    program('o= I= L= l= D= W=? f=? m=? -std', (call) => call.writes(call.valuesOf('-o'))),
  ),
  go: program('', (call) => {
    const at = call.args.indexOf('-o');
    if (at !== -1 && call.operands[0] === 'build') call.writes(call.args.slice(at + 1, at + 2));
  }),
  ...each(
    'venv virtualenv',
    program('p,python= prompt=', (call) => call.writes(call.operands)),
  ),
  ...each(
    'pip pip3',
    program('t,target= prefix=', (call) => call.writes(call.valuesOf('--target', '--prefix'))),
  ),
  prettier: formatter('w,write config= ignore-path= plugin= cache-location=', '--write'),
  eslint: formatter('fix c,config= ignore-path= cache-location=', '--fix'),
  ...each('gofmt goimports shfmt', formatter('w', '-w')),
  'clang-format': formatter('i -style=', '-i'),
};
