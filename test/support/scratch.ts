import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders: string[] = [];
const cleanups: (() => unknown)[] = [];

afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function atEnd(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'docket-test-'));
  folders.push(folder);
  return folder;
}
