import { rmSync } from 'node:fs';

export default function tearDown() {
  (globalThis as any).cluster?.destroy();
  rmSync(process.env.DOCKET_TEST_RUN_FOLDER!, { recursive: true, force: true });
}
