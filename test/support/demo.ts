import { cpSync, existsSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { spawnServer } from './process';
import { scratchFolder } from './scratch';

/** A data folder of its own that holds the demo. Playing the demo takes seconds, so a run does it once. */
export async function demoFolder() {
  const seeded = join(process.env.DOCKET_TEST_RUN_FOLDER!, 'demo');
  if (!existsSync(seeded)) {
    const draft = mkdtempSync(`${seeded}-`);
    const server = await spawnServer(draft, {}, { flags: ['--demo'] });
    expect(await server.stop()).toBe(0);
    try {
      renameSync(draft, seeded);
    } catch (error) {
      // Another worker may have been quicker.
      if (!existsSync(seeded)) throw error;
    }
  }
  const folder = scratchFolder();
  cpSync(seeded, folder, { recursive: true });
  return folder;
}
