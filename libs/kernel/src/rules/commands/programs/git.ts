// Git's flags depend on its subcommand, which is given as the first operand.
import { hasWildcard, isOpaque, SOME_TEXT, withWildcards, type Word } from '../words/marks';
import type { Arguments } from './options';
import { each, program, wrapper, type Call, type Program, type Programs } from './program';

const OWN = wrapper('C= c= git-dir= work-tree= namespace= config-env= no-pager');
const IS_EXCLUDED = /^:(?:[!^]|\(exclude\))/;
const FORCE = 'f,force q,quiet n,dry-run';

/** `HEAD:.env` shows a file too. */
function show(call: Call, operands: Word[]): void {
  call.writes(call.valuesOf('--output'));
  if (call.has('--name-only')) printPaths(call);
  if (call.has('--stat', '--name-only', '--name-status', '--oneline') && !call.has('--patch')) return;
  const included = operands.filter((operand) => !IS_EXCLUDED.test(operand));
  call.reads(included.map((operand) => operand.slice(operand.lastIndexOf(':') + 1)));
}

/** Which they are is unknown, but they are no branches. */
function printPaths(call: Call): void {
  call.prints(`./${SOME_TEXT}`);
}

function remove(call: Call, operands: Word[]): void {
  if (call.has('--cached', '--dry-run')) return;
  // Git expands wildcards itself.
  call.deletes(
    operands.map((path) => (hasWildcard(path) ? path : withWildcards(path))),
    call.has('--recursive'),
  );
}

/** With no path, or one such as `:!src`, it takes in the whole tree, which the text does not name. */
function clean(call: Call, operands: Word[]): void {
  if (call.has('--dry-run') || operands.some((path) => path.startsWith(':'))) return;
  call.deletes(operands.map(withWildcards), true);
}

function configure(call: Call, operands: Word[]): void {
  const changes = (operands.length > 1 && operands[0] !== 'get') || call.has('--unset', '--unset-all');
  if (!changes || call.has('--get', '--get-all')) return;
  if (call.has('--global')) call.writes([`${call.home}/.gitconfig`]);
  if (call.has('--system')) call.writes(['/etc/gitconfig']);
  call.writes(call.valuesOf('--file'));
}

function subcommand(options: string, act?: (call: Call, operands: Word[]) => void): Program {
  return program(options, act && ((call): void => act(call, call.operands.slice(1))));
}

function runAfter(word: string, options = ''): Program {
  return program(options, (call) => {
    const start = call.args.indexOf(word);
    if (start !== -1)
      call.runsScript(
        call.args
          .slice(start + 1)
          .filter((arg) => arg !== '--recursive')
          .join(' '),
      );
  });
}

export const GIT_SUBCOMMANDS = new Map<string, Program>(
  Object.entries({
    push: subcommand(
      `${FORCE} force-with-lease=? force-if-includes d,delete mirror prune branches,all tags follow-tags u,set-upstream
       o,push-option= repo= receive-pack= exec= v,verbose`,
    ),
    reset: subcommand('hard soft mixed merge keep q,quiet p,patch'),
    clean: subcommand(`${FORCE} e,exclude= i,interactive`, clean),
    checkout: subcommand(
      'f,force q,quiet b= B= orphan= p,patch d,detach t,track ours theirs m,merge pathspec-from-file=',
    ),
    switch: subcommand('f,discard-changes,force c,create= C,force-create= d,detach q,quiet'),
    restore: subcommand('S,staged W,worktree s,source= p,patch q,quiet'),
    branch: subcommand(
      'f,force d,delete D,delete+force m,move M,move+force c,copy C,copy+force a,all r,remotes u,set-upstream-to=',
    ),
    tag: subcommand('f,force d,delete m,message= F,file= a,annotate'),
    stash: subcommand('m,message= u,include-untracked a,all'),
    commit: subcommand('m,message= F,file= a,all amend n,no-verify C,reuse-message= author= date=', (call) =>
      call.reads(call.valuesOf('--file')),
    ),
    add: subcommand(`${FORCE} A,all u,update p,patch`),
    rm: subcommand(`${FORCE} r,recursive cached`, remove),
    mv: subcommand(FORCE, (call, operands) => call.writes(operands)),
    gc: subcommand('prune=? aggressive'),
    ...each('prune reflog checkout-index', subcommand(FORCE)),
    'read-tree': subcommand('reset u'),
    'update-ref': subcommand('d,delete m='),
    worktree: subcommand('f,force b= B=', (call, [action, path]) => {
      if (action === 'add' && path !== undefined) call.writes([path]);
    }),
    rebase: subcommand('x,exec= i,interactive onto=', (call) => {
      for (const script of call.valuesOf('--exec')) call.runsScript(script);
    }),
    'ls-files': subcommand('', printPaths),
    init: subcommand('b,initial-branch= template=', (call, operands) => call.writes(operands)),
    archive: subcommand('o,output=', (call) => call.writes(call.valuesOf('--output'))),
    subtree: subcommand('P,prefix= m,message= b,branch='),
    submodule: runAfter('foreach', 'f,force'),
    bisect: runAfter('run'),
    ...each('show diff blame cat-file', subcommand('p,u,patch S= G= L= format=? output=', show)),
    log: subcommand('p,u,patch S= G= L= n,max-count= grep=', (call, operands) => {
      if (call.has('--patch')) show(call, operands);
    }),
    grep: subcommand('e= A= B= C=', (call, operands) => show(call, operands.slice(call.has('-e') ? 0 : 1))),
    clone: subcommand('b,branch= depth= o,origin= c,config= j,jobs= filter= reference=', (call, operands) =>
      call.writes([operands[1] ?? '.']),
    ),
    config: subcommand('f,file= global system get get-all unset unset-all', configure),
  }),
);
const OTHER = program('');

function read(args: readonly Word[]): Arguments {
  const own = OWN.read(args);
  const [name, ...rest] = own.operands;
  if (name === undefined) return own;
  const { flags, operands, values } = (GIT_SUBCOMMANDS.get(name) ?? OTHER).read(rest);
  return { flags, operands: [name, ...operands], values };
}

function act(call: Call): void {
  const [name = '', ...rest] = OWN.read(call.args).operands;
  for (const [flag, value] of OWN.read(call.args).values) {
    if (flag === '-C' || flag === '--work-tree') call.movesTo(value);
    if (flag !== '-c' || !value.startsWith(`alias.${name}=`)) continue;
    const alias = value.slice(value.indexOf('=') + 1);
    call.runsScript(`${alias.startsWith('!') ? alias.slice(1) : `git ${alias}`} "$@"`, ['git', ...rest]);
  }
  if (isOpaque(name)) call.isOpaque();
  GIT_SUBCOMMANDS.get(name)?.act?.(call);
}

export const GIT: Programs = { git: { read, act } };
