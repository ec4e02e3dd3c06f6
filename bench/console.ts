import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../test/support/chromium';
import { spawnServer } from '../test/support/process';
import { quantile } from './load';

export interface ConsoleFigures {
  /** As sent, in thousands of bytes: all the script that the overview loads, its chart's included. */
  firstPageScriptKb: number;
  /** From asking for the page, with nothing cached, until its first row is shown. The median. */
  decisionsPageMs: number;
}

interface Target {
  url: string;
  key: string;
}

/** Runs in the page. Playwright's own waits back off, which would blur the time. */
const TIME_OF_FIRST_ROW = `new Promise((resolve, reject) => {
  const look = () => (document.querySelector('tbody tr') ? resolve(performance.now()) : requestAnimationFrame(look));
  setTimeout(() => reject(new Error('The decisions page showed no row within a minute.')), 60000);
  look();
})`;

/** Of a running server, whose workspace has proposals. */
export async function measureConsole({ url, key }: Target, rounds: number): Promise<ConsoleFigures> {
  const browser = await launchChromium();
  const address = (path: string): string => `${url}${path}#key=${encodeURIComponent(key)}`;
  try {
    const timesMs = [];
    // The first round warms the browser and the server up.
    for (let round = 0; round <= rounds; round++) {
      const loadMs = await inNewTab(browser, async (page) => {
        await page.goto(address('/decisions'), { waitUntil: 'commit' });
        return page.evaluate<number>(TIME_OF_FIRST_ROW);
      });
      if (round > 0) timesMs.push(loadMs);
    }
    // Last, since the overview's counts would keep the server busy during the timing.
    const scriptBytes = await inNewTab(browser, async (page) => {
      await page.goto(address('/'));
      await page.getByRole('heading', { name: 'Decisions over time' }).waitFor();
      return page.evaluate<number>(
        // A page's script is fetched, and then imported from the browser's cache.
        `[...new Map(performance.getEntriesByType('resource').map((each) => [each.name, each])).values()].filter(({ name }) => name.endsWith('.js')).reduce((sum, each) => sum + each.encodedBodySize, 0)`,
      );
    });
    return { firstPageScriptKb: scriptBytes / 1000, decisionsPageMs: quantile(timesMs, 0.5) };
  } finally {
    await browser.close();
  }
}

/** The same on a new demo, which is what a long ledger is held against. */
export async function measureConsoleOnDemo(folder: string, rounds: number): Promise<ConsoleFigures> {
  const server = await spawnServer(folder, {}, { flags: ['--demo'] });
  try {
    return await measureConsole(
      { url: server.url, key: /#key=(\S+)/.exec(server.output.stdout)?.[1] ?? '' },
      rounds,
    );
  } finally {
    await server.stop();
  }
}

async function inNewTab<Result>(browser: Browser, work: (page: Page) => Promise<Result>): Promise<Result> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 850 } });
  try {
    return await work(page);
  } finally {
    await page.close();
  }
}
