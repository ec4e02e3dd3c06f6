// The built console, in a real browser, against the built server with its demo.
import { Api } from '@test/api';
import { findChromium, launchChromium } from '@test/chromium';
import { demoFolder } from '@test/demo';
import { spawnServer, type ServerProcess } from '@test/process';
import axe from 'axe-core';
import type { Browser, BrowserContext, BrowserContextOptions, Locator, Page } from 'playwright-core';

const LAPTOP = { width: 1366, height: 850 };
export const PHONE = { width: 390, height: 844 };
/** Mutations that only work something out. */
export const RECORDS_NOTHING = /dryRun: true|startReplay|cancelJob/;

export class Console {
  server!: ServerProcess;
  browser!: Browser;
  /** Of the demo's admin. */
  key!: string;
  admin!: Api;
  /** Uncaught errors, breaches of the content security policy, requests to other servers and acts that a retry would repeat. */
  readonly faults: string[] = [];
  /** Those that stay open from one test to the next. */
  readonly kept = new Set<BrowserContext>();

  as(key: string) {
    return new Api(this.server.url, key);
  }

  /** A tab of its own, signed in as the demo's admin unless `key` is another's, or null for nobody's. */
  async open(
    path: string,
    {
      key = this.key,
      isKept,
      ...options
    }: { key?: string | null; isKept?: boolean } & BrowserContextOptions = {},
  ) {
    const context = await this.browser.newContext({
      viewport: LAPTOP,
      reducedMotion: 'reduce',
      baseURL: this.server.url,
      ...options,
    });
    if (isKept) this.kept.add(context);
    context.setDefaultTimeout(30_000);
    const page = await context.newPage();
    page.on('pageerror', (error) => this.faults.push(String(error)));
    page.on('console', (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) this.faults.push(message.text());
    });
    page.on('request', (request) => {
      const { query = '', variables } = request.url().endsWith('/graphql')
        ? (request.postDataJSON() ?? {})
        : {};
      const isAct =
        query.startsWith('mutation') &&
        !RECORDS_NOTHING.test(query) &&
        !variables?.dryRun &&
        !variables?.input?.again;
      if (isAct && !request.headers()['idempotency-key'])
        this.faults.push(`Sent with no Idempotency-Key: ${query}`);
      // An identity provider's own pages are not the console's.
      if (!page.url().startsWith(this.server.url)) return;
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()))
        this.faults.push(`Fetched ${request.url()}`);
    });
    await page.goto(key === null ? path : `${path}#key=${key}`);
    return page;
  }
}

/** One server with the demo, and one browser, for the suite. */
export function describeConsole(
  name: string,
  suite: (app: Console) => void,
  variables: () => Promise<Record<string, string>> = async () => ({}),
) {
  describeBrowser(name, (app) => {
    beforeAll(async () => {
      app.server = await spawnServer(await demoFolder(), await variables(), { flags: ['--demo'] });
      app.key = /#key=(\S+)/.exec(app.server.output.stdout)![1]!;
      app.admin = new Api(app.server.url, app.key);
    });
    suite(app);
  });
}

/** For a suite that starts its own server. A test fails if any of its pages had a fault. */
export function describeBrowser(name: string, suite: (app: Console) => void) {
  const canRun = findChromium() !== undefined || process.env.DOCKET_TEST_REQUIRE_BROWSER;
  if (!canRun)
    process.stderr.write(
      `Skipping "${name}": Chromium is not on PATH, and DOCKET_TEST_CHROMIUM is not set.\n`,
    );
  (canRun ? describe : describe.skip)(name, () => {
    const app = new Console();
    beforeAll(async () => {
      app.browser = await launchChromium();
    });
    afterEach(async () => {
      for (const context of app.browser.contexts()) if (!app.kept.has(context)) await context.close();
      expect(app.faults.splice(0)).toEqual([]);
    });
    afterAll(() => Promise.all([app.browser?.close(), app.server?.stop()]));
    suite(app);
  });
}

export function press(scope: Page | Locator, name: string) {
  return scope.getByRole('button', { name, exact: true }).click();
}

/** Fills in the open dialog's reason, and sends it. */
export async function confirm(page: Page, reason: string, button: string) {
  await page.getByRole('dialog').getByRole('textbox').last().fill(reason);
  await press(page.getByRole('dialog'), button);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Copies the key that is shown once, and puts it away. */
export async function takeKey(page: Page) {
  const dialog = page.getByRole('dialog', { name: /^The key of/ });
  const key = await dialog.locator('pre').innerText();
  await press(dialog, 'Copy the key');
  await press(dialog, 'Done');
  return key;
}

export async function seeText(scope: Page | Locator, ...texts: (string | RegExp)[]) {
  for (const text of texts) await scope.getByText(text).first().waitFor();
}

/** Waits until the page has its title and nothing on it is loading. */
export async function settled(page: Page) {
  await page.locator('h1').waitFor();
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
}

/** Axe finds no fault in the page or a `part` of it, and nothing sticks out sideways on a phone. */
export async function expectAccessible(page: Page, part?: string) {
  await settled(page);
  if (!(await page.evaluate('"axe" in globalThis'))) await page.evaluate(`(() => { ${axe.source} })()`);
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run(${part ? JSON.stringify(part) : 'document'}, { resultTypes: ['violations'] })
      .then(({ violations }) => ({ violations }))`,
  );
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  const size = page.viewportSize()!;
  const overflow = () =>
    page.evaluate<number>(
      `((box) => box.scrollWidth - box.clientWidth)(document.querySelector(${JSON.stringify(part ?? 'html')}))`,
    );
  await page.setViewportSize(PHONE);
  for (let tries = 0; tries < 50 && (await overflow()) > 0; tries++) await page.waitForTimeout(100);
  expect({ page: page.url(), overflow: await overflow() }).toEqual({ page: page.url(), overflow: 0 });
  await page.setViewportSize(size);
}
