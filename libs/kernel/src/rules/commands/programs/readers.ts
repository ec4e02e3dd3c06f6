// Programs that show or search what files hold.
import { ANY_FOLDERS, withWildcards, type Word } from '../words/marks';
import { each, program, type Call, type Programs } from './program';

const readOperands = (call: Call): void => call.reads(call.operands);

function cat(call: Call): void {
  readOperands(call);
  const [only = '-', other] = call.operands;
  const text = only === '-' ? call.input : call.contentOf(only);
  if (text !== undefined && other === undefined && call.flags.length === 0) call.prints(text);
}

/** The first operand is a pattern or a script, unless a flag gives that. */
function filesAfterScript(call: Call, ...scriptFlags: string[]): Word[] {
  call.reads(call.valuesOf('--file'));
  return call.operands.slice(call.has('--file', ...scriptFlags) ? 0 : 1);
}

function search(call: Call, isRecursive: boolean, globs: Word[]): void {
  const given = filesAfterScript(call, '--regexp');
  const files = given.length === 0 && isRecursive ? ['.'] : given;
  const showsLines = !call.has('--files-with-matches', '--files-without-match');
  call.reads(files, isRecursive && showsLines);
  if (!isRecursive) return;
  for (const glob of globs.filter((name) => !name.startsWith('!')))
    call.reads(files.map((folder) => `${folder}/${ANY_FOLDERS}/${withWildcards(glob)}`));
}

function edit(call: Call, files: Word[], isInPlace: boolean): void {
  call.reads(files);
  if (isInPlace) call.writes(files);
}

function sed(call: Call): void {
  // The sed of macOS takes the backup's suffix as an argument of its own.
  const isSuffixApart = call.has('--in-place') && call.operands[0] === '';
  edit(call, filesAfterScript(call, '--expression').slice(Number(isSuffixApart)), call.has('--in-place'));
}

function convert(call: Call): void {
  readOperands(call);
  call.writes(call.valuesOf('--output'));
}

function filter(call: Call): void {
  call.reads(call.operands.slice(0, 1));
  call.writes(call.operands.slice(1, 2));
}

function query(call: Call): void {
  const named = call.args.flatMap((arg, at) =>
    /^--(raw|slurp)file$/.test(arg) ? (call.args[at + 2] ?? []) : [],
  );
  edit(call, [...call.operands.slice(1), ...named], call.has('--inplace'));
}

const SEARCH =
  'e,regexp= f,file= m,max-count= A,after-context= B,before-context= C,context= l,files-with-matches files-without-match i,ignore-case v,invert-match';

export const READERS: Programs = {
  cat: program('n,number', cat),
  ...each(
    `tac nl less more most bat batcat zcat bzcat xzcat zless strings od hexdump hd cmp comm join paste column fold fmt
     expand unexpand rev pr look vi vim nvim view nano emacs ed ex sdiff colordiff base32 basenc`,
    program('', readOperands),
  ),
  ...each('head tail', program('n,lines= c,bytes= f,follow=?', readOperands)),
  cut: program('d,delimiter= f,fields= c,characters= b,bytes=', readOperands),
  diff: program('r,recursive x,exclude= I,ignore-matching-lines=', (call) =>
    call.reads(call.operands, call.has('--recursive')),
  ),
  sort: program('o,output= k,key= t,field-separator= T,temporary-directory= S,buffer-size=', convert),
  shuf: program('o,output= n,head-count= i,input-range=', convert),
  iconv: program('o,output= f,from-code= t,to-code=', convert),
  base64: program('o,output= w,wrap= d,D,decode', convert),
  uniq: program('f,skip-fields= s,skip-chars= w,check-chars=', filter),
  xxd: program('c,-cols= g= l,-len= o= s,-seek= n= -ps -plain', filter),
  split: program('a= b,bytes= C= l,lines= n,number=', filter),
  ...each(
    'grep egrep fgrep zgrep ggrep',
    program(
      `${SEARCH} r,R,dereference-recursive,recursive d,directories= include= exclude= exclude-dir=`,
      (call) =>
        search(
          call,
          call.has('--recursive') || call.valuesOf('--directories').includes('recurse'),
          call.valuesOf('--include'),
        ),
    ),
  ),
  ...each(
    'rg ag ack',
    program(`${SEARCH} g,iglob,glob= t,type= T,type-not= r,replace= j,threads= files`, (call) => {
      if (!call.has('--files')) search(call, true, call.valuesOf('--glob'));
    }),
  ),
  ...each(
    'sed gsed',
    program('e,expression= f,file= I,i,in-place=? n,silent,quiet r,E,regexp-extended', sed),
  ),
  ...each(
    'awk gawk mawk nawk',
    program('f,file= F,field-separator= v,assign= e,source= i,include=', (call) =>
      edit(
        call,
        filesAfterScript(call, '--source').filter((operand) => !/^\w+=/.test(operand)),
        call.valuesOf('--include').includes('inplace'),
      ),
    ),
  ),
  ...each('jq yq', program('i,inplace indent=', query)),
  ...each(
    'sqlite3 duckdb',
    program('-cmd= -init= -separator= -newline= -nullvalue=', (call) =>
      call.reads(call.operands.slice(0, 1)),
    ),
  ),
  openssl: program('-in= -out= -keyout=', (call) => {
    call.reads(call.valuesOf('-in'));
    call.writes(call.valuesOf('-out', '-keyout'));
  }),
};
