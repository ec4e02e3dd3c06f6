// Programs that make, copy, change and remove files.
import { baseName, STAR, type Word } from '../words/marks';
import { each, program, type Call, type Programs } from './program';

const TARGET = 't,target-directory= T,no-target-directory S,suffix= f,force v,verbose';
const IS_FOLDER = /(?:^|\/)\.{0,2}$/;
const IS_REMOTE = /^[^/]+:/;

const writeOperands = (call: Call): void => call.writes(call.operands, call.has('--recursive'));

/** Gives the sources. The text cannot show whether the target is a folder, so both readings count. */
function copy(call: Call, isRecursive: boolean, isLocal: (path: Word) => boolean = () => true): Word[] {
  const [folder] = call.valuesOf('--target-directory');
  const target = folder ?? call.operands.at(-1) ?? '';
  const sources = folder === undefined ? call.operands.slice(0, -1) : call.operands;
  call.reads(sources.filter(isLocal), isRecursive);
  if (!isLocal(target)) return sources;
  if (folder === undefined && sources.length === 1 && !IS_FOLDER.test(target))
    call.writes([target], isRecursive);
  const inside = sources.map(
    (source) => `${target}/${IS_FOLDER.test(baseName(source)) ? STAR : baseName(source)}`,
  );
  if (!call.has('--no-target-directory')) call.writes(inside, isRecursive);
  return sources;
}

function link(call: Call): void {
  // A link lets the file be read under another name.
  if (call.operands.length !== 1 || call.has('--target-directory')) return void copy(call, false);
  call.reads(call.operands);
  call.writes(call.operands.map(baseName));
}

function remoteCopy(call: Call): void {
  const isLocal = (path: Word): boolean => !IS_REMOTE.test(path);
  const sources = copy(call, call.has('--recursive', '--archive'), isLocal);
  if (call.has('--dry-run')) return;
  if (call.flags.some((flag) => flag.startsWith('--del')))
    call.deletes(call.operands.slice(-1).filter(isLocal), true);
  if (call.has('--remove-source-files')) call.deletes(sources.filter(isLocal), true);
}

/** The first operand is a mode or an owner. A mode such as `-x` has been read as a flag. */
function changeAttributes(call: Call): void {
  const hasMode = call.has('--reference', '-r', '-w', '-x');
  call.writes(call.operands.slice(hasMode ? 0 : 1), call.has('--recursive'));
}

function dd(call: Call): void {
  const named = (key: string): Word[] =>
    call.operands.filter((operand) => operand.startsWith(key)).map((operand) => operand.slice(key.length));
  call.reads(named('if='));
  call.writes(named('of='));
}

function tar(call: Call): void {
  const [archives, folders] = [call.valuesOf('--file'), call.valuesOf('--directory')];
  const creates = call.has('--create', '--append', '--update');
  if (creates) call.writes(archives);
  else call.reads(archives);
  for (const folder of folders) call.movesTo(folder);
  if (creates) call.reads(call.operands, true);
  if (creates && call.has('--remove-files')) call.deletes(call.operands, true);
  if (call.has('--extract') && !call.has('--to-stdout')) call.writes(['.'], true);
}

const tarOptions = program(
  'c,create r,append u,update x,get,extract t,list f,file= C,directory= O,to-stdout exclude= remove-files T,files-from= I=',
);

/** `tar cfC a.tar src` is `tar -c -f a.tar -C src`. */
function withDashes([first = '', ...rest]: readonly Word[]): Word[] {
  if (!/^[a-z]{1,20}$/i.test(first)) return [first, ...rest];
  const flags = [...first].flatMap((letter) => [
    `-${letter}`,
    ...('fCTI'.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [...flags, ...rest];
}

function compress(call: Call): void {
  call.reads(call.operands, call.has('--recursive'));
  if (!call.has('--stdout', '--list', '--test')) writeOperands(call);
}

function zip(call: Call): void {
  const [archive, ...files] = call.operands;
  const excluded = call.args.indexOf('-x');
  const listed = new Set(excluded === -1 ? files : call.args.slice(0, excluded));
  const included = files.filter((file) => listed.has(file));
  call.writes(archive === undefined ? [] : [archive]);
  call.reads(included, call.has('--recurse-paths'));
  if (call.has('--move')) call.deletes(included, call.has('--recurse-paths'));
}

function unzip(call: Call): void {
  call.reads(call.operands.slice(0, 1));
  if (!call.has('-l', '-p', '-t', '-v', '-Z')) call.writes([call.valuesOf('-d')[0] ?? '.'], true);
}

export const WRITERS: Programs = {
  ...each(
    'rm grm srm',
    program('r,R,recursive f,force d,dir v,verbose no-preserve-root', (call) =>
      call.deletes(call.operands, call.has('--recursive')),
    ),
  ),
  ...each(
    'rmdir unlink',
    program('p,parents', (call) => call.deletes(call.operands)),
  ),
  shred: program('n,iterations= s,size= u,remove=?', (call) => call.deletes(call.operands)),
  ...each(
    'rimraf del del-cli trash trash-put',
    program('', (call) => call.deletes(call.operands, true)),
  ),
  cp: program(`${TARGET} r,R,recursive a,archive`, (call) =>
    copy(call, call.has('--recursive', '--archive')),
  ),
  mv: program(TARGET, (call) => call.writes(copy(call, true), true)),
  ln: program(`${TARGET} s,symbolic`, link),
  install: program(`${TARGET} d,directory m,mode= o,owner= g,group=`, (call) =>
    call.has('--directory') ? writeOperands(call) : copy(call, false),
  ),
  rsync: program(
    'r,recursive a,archive n,dry-run e,rsh= f,filter= exclude= include= exclude-from= del,delete remove-source-files',
    remoteCopy,
  ),
  scp: program('r,recursive i= o= P= F= J= c= l= S=', remoteCopy),
  tee: program('a,append', (call) => {
    writeOperands(call);
    call.prints(call.input);
  }),
  ...each('mkdir mkfifo', program('p,parents m,mode=', writeOperands)),
  touch: program('d,date= r,reference= t=', writeOperands),
  truncate: program('s,size= r,reference=', writeOperands),
  ...each('sponge dos2unix unix2dos', program('', writeOperands)),
  ...each('chmod chown chgrp chattr', program('R,recursive reference=', changeAttributes)),
  ...each(
    'mkfs mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mke2fs mkswap',
    program('t,type= L,label= b= n=', writeOperands),
  ),
  'ssh-keygen': program('f= t= b= C= N= P= F=', (call) => {
    if (!call.has('-l', '-y', '-F')) call.writes(call.valuesOf('-f'));
  }),
  dd: program('', dd),
  patch: program('i,input= o,output= d,directory= p,strip= dry-run', (call) => {
    for (const folder of call.valuesOf('--directory')) call.movesTo(folder);
    if (!call.has('--dry-run')) call.writes([call.valuesOf('--output')[0] ?? call.operands[0] ?? '.']);
  }),
  ...each('tar gtar bsdtar', { read: (args) => tarOptions.read(withDashes(args)), act: tar }),
  ...each(
    'gzip gunzip bzip2 bunzip2 xz unxz zstd',
    program('c,to-stdout,stdout l,list t,test r,recursive S,suffix= T,threads=', compress),
  ),
  zip: program('r,recurse-paths m,move P,password=', zip),
  ...each(
    '7z 7za 7zz',
    program('o=? p=?', (call) => {
      if (call.operands[0] !== 'a') return;
      call.writes(call.operands.slice(1, 2));
      call.reads(call.operands.slice(2), true);
    }),
  ),
  unzip: program('d= P=', unzip),
};
