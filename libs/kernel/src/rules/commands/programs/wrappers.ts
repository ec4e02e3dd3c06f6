// Programs that run another command, or code.
import { BREAK, DOWNLOADED, isLiteral, SOME_TEXT, type Word } from '../words/marks';
import type { Arguments } from './options';
import {
  each,
  program,
  wrapper,
  type Act,
  type Call,
  type Launch,
  type Program,
  type Programs,
} from './program';

const SETS_VARIABLE = /^\w+=/;
const IS_URL = /^https?:\/\//i;
const STANDARD_INPUT = ['-', '/dev/stdin', '/dev/fd/0', '/proc/self/fd/0'];

/** Runs its operands, after some of its own. */
function passingOn(options: string, own = 0): Program {
  return wrapper(options, (call) => call.runs(call.operands.slice(own)));
}

/** Gives the command, after any `NAME=value`. */
function withEnvironment(call: Call): [Word[], Launch] {
  const operands = call.operands.slice(call.operands[0] === '-' ? 1 : 0);
  const start = operands.findIndex((operand) => !SETS_VARIABLE.test(operand));
  const env = start === -1 ? operands : operands.slice(0, start);
  return [operands.slice(env.length), { env, folder: call.valuesOf('--chdir')[0] }];
}

function env(call: Call): void {
  const [words, launch] = withEnvironment(call);
  const [split] = call.valuesOf('--split-string');
  if (split === undefined) call.runs(words, launch);
  else call.runsScript(`env ${split} "$@"`, ['env', ...words], launch);
}

/** For programs that take a script under a flag, or else a command. */
function scriptOr(otherwise?: Act): Act {
  return (call) => {
    const [script] = call.valuesOf('--command');
    if (script === undefined) otherwise?.(call);
    else call.runsScript(script);
  };
}

function afterDashes(call: Call): void {
  const start = call.args.indexOf('--');
  if (start !== -1) call.runs(call.args.slice(start + 1));
}

function flock(call: Call): void {
  const [, flag, script = ''] = call.operands;
  if (flag === '-c' || flag === '--command') call.runsScript(script);
  else call.runs(call.operands.slice(1));
}

function xargs(call: Call): void {
  const words = call.operands.length > 0 ? call.operands : ['echo'];
  call.reads(call.valuesOf('--arg-file'));
  // Quotes and other separators would split it otherwise.
  const isPlain = !call.has('--arg-file', '--delimiter') && !/["'\\]/.test(call.input);
  const input = isPlain ? call.input : SOME_TEXT;
  const launch = { input: SOME_TEXT };
  const place = call.valuesOf('-I', '--replace')[0] ?? (call.has('--replace') ? '{}' : undefined);
  if (!place) return call.runs([...words, ...input.split(/[ \t\n\ufdda]/).filter(Boolean)], launch);
  for (const item of input.replaceAll(BREAK, '\n').split('\n').filter(Boolean))
    call.runs(
      words.map((word) => call.fill(word, place, item)),
      launch,
    );
}

function parallel(call: Call): void {
  const end = call.operands.findIndex((operand) => operand.startsWith(':::'));
  const words = end === -1 ? call.operands : call.operands.slice(0, end);
  const items = call.operands[end] === ':::' ? call.operands.slice(end + 1) : [SOME_TEXT];
  const script = words.join(' ');
  for (const item of items)
    call.runsScript(script.includes('{') ? call.fill(script, /\{[\d./]{0,4}\}/, item) : `${script} ${item}`);
}

/** What it would run from a file or from its standard input, if the line shows that. */
export function codeIn(call: Call, file: Word | undefined): Word | undefined {
  return file === undefined || STANDARD_INPUT.includes(file) ? call.input : call.contentOf(file);
}

const shellOptions = wrapper('c s n o= O= rcfile= init-file= version help');

const shell: Program = {
  read: (args) =>
    shellOptions.read(
      args.map((arg) => (/^\+[a-z]*o$/i.test(arg) ? '-o' : /^\+[a-z]+$/.test(arg) ? '-e' : arg)),
    ),
  act(call) {
    const [first, ...rest] = call.operands;
    if (call.has('-n', '--version', '--help')) return;
    // With no script it has been given one by xargs or the like, or fails.
    if (call.has('-c')) return call.runsScript(first ?? SOME_TEXT, rest);
    const file = call.has('-s') ? undefined : first;
    if (file !== undefined) call.reads([file]);
    const code = codeIn(call, file);
    const parameters = file === undefined ? ['sh', ...call.operands] : call.operands;
    if (code !== undefined) call.runsScript(code, parameters, { input: SOME_TEXT });
  },
};

/** `codeFlags` give the code itself. */
function interpreter(options: string, ...codeFlags: string[]): Program {
  return wrapper(options, (call) => {
    const given = call.valuesOf(...codeFlags);
    for (const code of given) call.interprets(code);
    if (given.length === 0 && !call.has('-m', '--version')) call.interprets(codeIn(call, call.operands[0]));
    if (!call.has('-n', '-p', '-i') || !codeFlags.includes('-E')) return;
    const files = call.operands.slice(given.length > 0 ? 0 : 1);
    call.reads(files);
    if (call.has('-i')) call.writes(files);
  });
}

const pythonOptions = interpreter('c= m= W= X= V,version', '-c');
const python: Program = {
  act(call) {
    pythonOptions.act?.(call);
    const [module] = call.valuesOf('-m');
    if (module === 'venv' || module === 'virtualenv') call.runs([module, ...call.operands]);
  },
  // What follows the code or the module is not Python's own.
  read(args) {
    const end = args.findIndex((arg) => arg === '-c' || arg === '-m');
    return pythonOptions.read(end === -1 ? args : args.toSpliced(end + 2, 0, '--'));
  },
};

function runPackage(call: Call, { operands: [name, ...rest], values }: Arguments): void {
  for (const [flag, script] of values) if (flag === '--call') call.runsScript(script);
  if (IS_URL.test(name ?? '')) call.interprets(DOWNLOADED);
  if (name !== undefined) call.runs([isLiteral(name) ? name.replace(/(?<=.)@[^/]*$/, '') : name, ...rest]);
}

const RUNNER = 'p,package= c,call= with= python= project= directory= n,name= group= extra= env-file=';
const DELETERS = ['rimraf', 'del', 'del-cli', 'shx'];
const runner = wrapper(RUNNER);

/** Such as `uv run` and `pnpm exec`. */
function runningAfter(...subcommands: string[]): Program {
  const other = program('');
  return {
    read: (args) => other.read(args),
    act(call) {
      const [name = ''] = call.operands;
      const start = call.args.findIndex((arg) => subcommands.includes(arg));
      if (start !== -1 && name === call.args[start])
        runPackage(call, runner.read(call.args.slice(start + 1)));
      // Yarn and pnpm run an installed program by its name alone.
      else if (DELETERS.includes(name)) call.runs(call.args.slice(call.args.indexOf(name)));
    },
  };
}

export const WRAPPERS: Programs = {
  ...each(
    'sudo doas pkexec run0',
    wrapper(
      'u,user= g,group= h,host= p,prompt= C,close-from= D,chdir= R= T= U= r= t= E,preserve-env=? i,login s,shell',
      (call) => call.runs(...withEnvironment(call)),
    ),
  ),
  ...each(
    'su runuser',
    program(
      'c,command= u,user= s,shell= g,group= l,login',
      scriptOr((call) => call.runs(call.has('--user') ? call.operands : [])),
    ),
  ),
  script: program('c,command=', scriptOr()),
  env: wrapper('u,unset= C,chdir= S,split-string= i,ignore-environment', env),
  ...each('timeout gtimeout', passingOn('s,signal= k,kill-after=', 1)),
  ...each(
    'nohup setsid unbuffer busybox toybox caffeinate chronic valgrind fakeroot eatmydata cross-env shx',
    wrapper('', (call) => call.runs(...withEnvironment(call))),
  ),
  ...each('dotenv dotenvx mise op doppler', program('', afterDashes)),
  direnv: wrapper('', (call) => call.runs(call.operands[0] === 'exec' ? call.operands.slice(2) : [])),
  nice: passingOn('n,adjustment='),
  ionice: passingOn('c,class= n,classdata='),
  ...each('chrt taskset chroot gosu', passingOn('', 1)),
  stdbuf: passingOn('i,input= o,output= e,error='),
  time: passingOn('f,format= o,output='),
  exec: passingOn('a='),
  unshare: passingOn(''),
  'xvfb-run': passingOn('s,server-args= n,server-num= e,error-file='),
  ...each('strace ltrace', passingOn('e= o= p= s= P= E=')),
  flock: wrapper('w,wait,timeout= E,conflict-exit-code=', flock),
  watch: wrapper('n,interval= x,exec', (call) =>
    call.has('--exec') ? call.runs(call.operands) : call.runsScript(call.operands.join(' ')),
  ),
  xargs: wrapper(
    '0,null a,arg-file= d,delimiter= E= J,I= i,replace=? L= n,max-args= P,max-procs= s,max-chars= r,no-run-if-empty',
    xargs,
  ),
  parallel: wrapper('j,jobs= n,max-args= N=', parallel),
  ...each(
    'npx bunx pnpx uvx',
    wrapper(RUNNER, (call) => runPackage(call, call)),
  ),
  ...each('npm pnpm yarn bun bundle', runningAfter('exec', 'dlx', 'x')),
  ...each('uv poetry pipenv pdm hatch pipx conda mamba micromamba pixi', runningAfter('run')),
  ...each('sh bash dash zsh ksh ash mksh fish csh tcsh', shell),
  python,
  ...each('node nodejs', interpreter('e,eval= p,print= r,require= v,version', '--eval', '--print')),
  ...each('perl ruby', interpreter('e= E= i=? I= M=? m=? F=? r= 0 v,version', '-e', '-E')),
  deno: program('c,config= import-map= location=', (call) => {
    const [script] = call.operands.slice(call.operands[0] === 'run' ? 1 : 0);
    call.interprets(IS_URL.test(script ?? '') ? DOWNLOADED : codeIn(call, script));
  }),
  php: interpreter('r= d= v,version', '-r'),
  ...each('lua Rscript pwsh', interpreter('e,c,-Command= version', '-Command')),
};
