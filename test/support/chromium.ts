import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

/** The headless shell is the same engine with no window around it, and takes a third less time. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** DOCKET_TEST_CHROMIUM, or else the first on PATH. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return (
    process.env.DOCKET_TEST_CHROMIUM ||
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or set DOCKET_TEST_CHROMIUM.');
  // Nothing but loopback can be looked up, whatever a page asks for.
  const onlyLoopback = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', onlyLoopback] });
}
