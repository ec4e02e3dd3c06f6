// Codex's `apply_patch`, which comes as a tool of its own or as a command.
import { isOpaque, SOME_TEXT, type Word } from '../words/marks';
import { each, type Call, type Programs } from './program';

const HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

export function isPatch(text: string): boolean {
  return /^\s*\*\*\* Begin Patch/.test(text);
}

function applyPatch(call: Call): void {
  const patch: Word = call.args[0] ?? call.input;
  for (const [, action, name = ''] of patch.matchAll(HEADER)) {
    const paths = [name.trim().replace(/^~(?=\/)/, () => call.home)];
    if (action === 'Delete File') call.deletes(paths);
    else call.writes(paths);
    if (action === 'Update File') call.reads(paths);
  }
  if (isOpaque(patch) && !isPatch(patch)) call.deletes([SOME_TEXT]);
}

export const PATCHERS: Programs = each('apply_patch applypatch', {
  read: () => ({ flags: [], operands: [], values: [] }),
  act: applyPatch,
});
