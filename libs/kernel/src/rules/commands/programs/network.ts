// Programs that download, and that can send a file.
import { baseName, type Word } from '../words/marks';
import { each, program, type Call, type Programs } from './program';

const SENDS = ['--data', '--data-binary', '--data-urlencode', '--json', '--form', '--header'];

function savedAs(url: Word): Word {
  return baseName(url.replace(/[?#\ufdd2].*/s, ''));
}

function curl(call: Call): void {
  const urls = [...call.operands, ...call.valuesOf('--url')];
  const sent = call.valuesOf(...SENDS).flatMap((value) => /^[\w-]*=?[@<]([^;]+)/.exec(value)?.[1] ?? []);
  const local = urls.flatMap((url) => /^file:(?:\/\/[^/]*)?(\/.*)/is.exec(url)?.[1] ?? []);
  call.downloads();
  call.reads([...sent, ...local, ...call.valuesOf('--upload-file', '--config')]);
  call.writes(call.valuesOf('--dump-header', '--cookie-jar'));
  for (const folder of call.valuesOf('--output-dir')) call.movesTo(folder);
  call.writes([...call.valuesOf('--output'), ...(call.has('--remote-name') ? urls.map(savedAs) : [])]);
}

function wget(call: Call): void {
  call.downloads();
  call.reads(call.valuesOf('--post-file', '--body-file', '--input-file'));
  call.writes(call.valuesOf('--output-file', '--output-document'));
  if (call.has('--output-document', '--spider')) return;
  for (const folder of call.valuesOf('--directory-prefix')) call.movesTo(folder);
  call.writes(call.operands.map(savedAs));
}

export const NETWORK: Programs = {
  curl: program(
    `o,output= O,remote-name output-dir= d,data-ascii,data= data-binary= data-raw= data-urlencode= json= F,form= H,header=
     T,upload-file= K,config= D,dump-header= c,cookie-jar= b,cookie= X,request= u,user= A,user-agent= e,referer= x,proxy=
     m,max-time= connect-timeout= retry= w,write-out= r,range= C,continue-at= E,cert= key= cacert= url= I,head s,silent
     S,show-error L,location f,fail k,insecure`,
    curl,
  ),
  wget: program(
    `O,output-document= o,output-file= P,directory-prefix= i,input-file= post-file= body-file= post-data= header=
     T,timeout= t,tries= U,user-agent= e,execute= q,quiet spider`,
    wget,
  ),
  ...each(
    'nc ncat netcat socat http https xh aria2c fetch',
    program('', (call) => call.downloads()),
  ),
};
