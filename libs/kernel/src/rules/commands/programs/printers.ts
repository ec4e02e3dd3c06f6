// Programs whose output follows from the text, so that `$(…)` and a pipe from them are not opaque.
import { baseName, isLiteral, NUMBER, UNKNOWN, type Word } from '../words/marks';
import { folderOf, resolve } from '../words/paths';
import { each, program, wrapper, type Call, type Programs } from './program';

const ESCAPES: Record<string, string> = { '\\n': '\n', '\\t': '\t', '\\0': '\n', '\\\\': '\\', '%%': '%' };

function echo(call: Call): void {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const text = start === -1 ? '' : call.args.slice(start).join(' ');
  // Shells differ on a backslash.
  if (!text.includes('\\')) call.prints(text);
  else if (call.has('-e') && !/\\[^nt]/.test(text))
    call.prints(text.replace(/\\./g, (escape) => ESCAPES[escape] ?? ''));
}

function printf(call: Call): void {
  const [format = '', ...values] = call.operands;
  if (
    call.has('-v') ||
    /\\(?![nt\\]|0(?!\d))|%(?![s%]|\d*d)/.test(format) ||
    format.length * values.length > 65_536
  )
    return;
  let text = '';
  do {
    const before = values.length;
    text += format.replace(/\\.|%\d*./g, (part) => {
      if (Object.hasOwn(ESCAPES, part)) return ESCAPES[part] ?? '';
      const value = values.shift() ?? '';
      return part === '%s' ? value : NUMBER;
    });
    if (values.length === before) break;
  } while (values.length > 0);
  call.prints(text);
}

function mktemp(call: Call): void {
  const [template] = call.operands;
  const inTmp = template === undefined || call.has('-t', '--tmpdir');
  const folder = call.valuesOf('-p', '--tmpdir')[0] ?? (inTmp ? '/tmp' : '.');
  const path = resolve((template ?? 'tmp.XXX').replace(/X{3,}/, NUMBER), resolve(folder, call.folder));
  if (!call.has('--dry-run')) call.writes([path]);
  call.prints(path);
}

function ofOnePath(change: (path: Word, call: Call) => Word): Programs[string] {
  return program('', (call) => {
    const [path, other] = call.operands;
    if (path !== undefined && other === undefined && !call.has('--relative-to'))
      call.prints(change(path, call));
  });
}

function printLocation(call: Call): void {
  const [name = '', other] = call.operands;
  if (other === undefined && isLiteral(name)) call.prints(`${UNKNOWN}PATH/${name}`);
}

export const PRINTERS: Programs = {
  echo: wrapper('', echo),
  printf: wrapper('v=', printf),
  pwd: program('', (call) => call.prints(call.folder)),
  mktemp: program('d,directory p= tmpdir=? u,dry-run suffix=', mktemp),
  basename: ofOnePath(baseName),
  dirname: ofOnePath((path, call) => folderOf(resolve(path, call.folder))),
  realpath: ofOnePath((path, call) => resolve(path, call.folder)),
  which: program('', printLocation),
  command: wrapper('', (call) => {
    if (call.has('-v')) printLocation(call);
  }),
  ...each(
    'seq nproc',
    program('f,format= s,separator=', (call) => {
      if (!call.has('--format', '--separator')) call.prints(NUMBER);
    }),
  ),
  date: program('d,date=', (call) => {
    if (/^\+(?:%[YmdHMSsNFjy]|[\w-])+$/.test(call.operands[0] ?? '')) call.prints(NUMBER);
  }),
};
