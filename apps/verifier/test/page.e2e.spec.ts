// The page that `docket verifier` writes, opened from disk in a real browser with no network.
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findChromium, launchChromium } from '@test/chromium';
import { runDocket } from '@test/process';
import { atEnd, scratchFolder } from '@test/scratch';
import type { Page } from 'playwright-core';
import { Release } from '../../../test/compatibility/releases';
import { verify } from '../../cli/src/commands/verify';
import { UsageError } from '../../cli/src/failure';
import { expectAccessible } from '../../console/test/support/console';
import { ledger, SOUND, TAMPERED, UNUSABLE, type Given } from './cases';

const canRun = findChromium() !== undefined || process.env.DOCKET_TEST_REQUIRE_BROWSER;
const folder = scratchFolder();
const pageFile = join(folder, 'verify.html');
const address = pathToFileURL(pageFile).href;
let files = 0;

function saved(content: string[] | string | Buffer, name = `${files++}.txt`) {
  writeFileSync(join(folder, name), Array.isArray(content) ? content.join('\n') : content);
  return join(folder, name);
}

function onDisk({ file, key = ledger.verifierKey, since, excerpt = false }: Given) {
  return { file: saved(file), key, since: since === undefined ? undefined : saved(since), excerpt };
}

type OnDisk = ReturnType<typeof onDisk>;

/** The command's own function, since a process for each case would take most of the suite's time. */
async function byCommand({ file, ...flags }: OnDisk) {
  const write = jest.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await verify(file, { ...flags, json: true });
    return JSON.parse(write.mock.calls[0]![0] as string);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { usage: error.message };
  } finally {
    write.mockRestore();
    process.exitCode = undefined;
  }
}

(canRun ? describe : describe.skip)('the verifier page', () => {
  let page: Page;
  let written: { sha256: string };
  const faults: string[] = [];

  beforeAll(async () => {
    written = JSON.parse((await runDocket(['verifier', '--out', pageFile, '--json'])).stdout);
    const browser = await launchChromium();
    atEnd(() => browser.close());
    page = await (await browser.newContext({ offline: true })).newPage();
    page.on('request', (request) => void (request.url() === address || faults.push(request.url())));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => void (message.type() === 'error' && faults.push(message.text())));
    await page.goto(address);
    await page.locator('#form').waitFor();
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));

  /** Pressing through Playwright waits for two frames each time. */
  const submit = (afterwards = '') =>
    page.evaluate<string>(`new Promise((done) => {
      const answer = document.getElementById('answer');
      document.getElementById('form').requestSubmit();
      ${afterwards};
      new MutationObserver(() => done(answer.innerText)).observe(answer, { childList: true });
    })`);

  async function fillIn({ file, key, since, excerpt }: OnDisk) {
    await page.setInputFiles('#file', file);
    await page.setInputFiles('#since', since ?? []);
    await page.evaluate(`document.getElementById('key').value = ${JSON.stringify(key)};
      document.getElementById('excerpt').checked = ${excerpt}`);
  }

  async function byBoth(inputs: OnDisk) {
    await fillIn(inputs);
    return { shown: await submit(), result: await byCommand(inputs) };
  }

  async function expectVerified(inputs: OnDisk) {
    const { shown, result } = await byBoth(inputs);
    expect(result.ok).toBe(true);
    const { complete, size, events, erased, judgments } = result;
    const figure = (pattern: RegExp) => Number(pattern.exec(shown)?.[1] ?? 0);
    expect(shown).toMatch(
      new RegExp(
        complete
          ? `^Verified: all ${size} event`
          : `^Verified as an excerpt: ${events} of the ledger's ${size} `,
      ),
    );
    expect({
      erased: figure(/content of (\d+) events? is recorded as erased/),
      signed: figure(/signature holds on (\d+)/),
      unsigned: figure(/Who gave (\d+)/),
      unchecked: figure(/The signature on (\d+)/),
    }).toEqual({ erased, ...judgments });
    expect(shown.includes('It extends your earlier checkpoint')).toBe(inputs.since !== undefined);
    expect(shown.includes('An excerpt is not the whole')).toBe(!complete);
    expect(shown).toContain('does not decide them again');
  }

  test.each(SOUND)('and the command accept %s', (_, given) => expectVerified(onDisk(given)));

  test.each(Release.all())('and the command accept what $version exported', async (release) => {
    const key = release.json<any>('sqlite', 'recording.json').verifierKey;
    for (const name of ['evidence', 'excerpt']) {
      const file = resolve(release.path(`${name}.jsonl`));
      await expectVerified({ file, key, since: undefined, excerpt: name === 'excerpt' });
    }
  });

  test.each(TAMPERED)('and the command refuse, for the same cause: %s', async (name, given, cause) => {
    const { shown, result } = await byBoth(onDisk(given));
    expect(result).toEqual({ ok: false, reason: expect.stringContaining(cause) });
    expect(shown).toMatch(/^Not verified/);
    expect(shown).toContain(`\n${result.reason.replace(' (an excerpt needs --excerpt)', '')}.\n`);
    expect(shown.includes('looks like an excerpt')).toBe(name === 'an excerpt given as whole');
  });

  test.each(UNUSABLE)('and the command check nothing, given %s', async (_, given, cause) => {
    const { shown, result } = await byBoth(onDisk(given));
    expect(result).toEqual({ usage: expect.stringContaining(cause) });
    expect(shown).toMatch(new RegExp(`^Nothing was checked[^]*${cause}`));
  });

  test('takes its answer away when any input changes, even during a check', async () => {
    const inputs = onDisk({ file: ledger.file(), since: ledger.checkpoint(3) });
    const answer = page.locator('#answer');
    for (const change of [
      () => page.getByLabel('Verifier key').press('x'),
      () => page.getByLabel('Evidence file').setInputFiles(saved('')),
      () => page.getByLabel('The file is an excerpt').check(),
      () => page.getByRole('button', { name: 'Remove' }).click(),
    ]) {
      await fillIn(inputs);
      expect(await submit()).toMatch(/^Verified/);
      await change();
      expect(await answer.textContent()).toBe('');
    }

    await fillIn(inputs);
    const edited = `document.getElementById('key').dispatchEvent(new Event('input', { bubbles: true }))`;
    expect(await submit(`${edited}; setTimeout(() => done(answer.innerText), 300)`)).toBe('');
  });

  test('does not take a file that changed on disk for a tampered one', async () => {
    const inputs = onDisk({ file: ledger.file() });
    await fillIn(inputs);
    await submit();
    writeFileSync(inputs.file, 'other');
    expect(await submit()).toMatch(/^Nothing was checked[^]*choose it again/);
  });

  test("shows a file's name as text, is accessible, and saves the checkpoint for a later check", async () => {
    await fillIn({ ...onDisk({ file: [] }), file: saved(ledger.file(), '<b>a\u202egpj.jsonl') });
    await page.getByRole('button', { name: 'Check', exact: true }).click();
    await page.getByText('<b>a⟨U+202E⟩gpj.jsonl holds').waitFor();
    await expectAccessible(page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
    expect(readFileSync(await download.path(), 'utf8')).toBe(ledger.checkpoint());
  });

  test('has the digest that the command printed, and a policy that allows only its own script and style', () => {
    const text = readFileSync(pageFile, 'utf8');
    expect(written.sha256).toBe(hash('sha256', text));
    expect(/Content-Security-Policy"\s+content="([^"]+)"/.exec(text)?.[1]).toMatch(
      /^default-src 'none'; script-src 'sha256-\S+'; style-src 'sha256-\S+'; base-uri 'none'; form-action 'none'; [^;]+$/,
    );
    expect(text).toContain('\n  function verifyInclusion(');
  });

  test('says so in a browser that has no Ed25519, and offers no check', async () => {
    await page.addInitScript(
      `crypto.subtle.importKey = () => Promise.reject(new DOMException('', 'NotSupportedError'))`,
    );
    await page.reload();
    await page.getByText('This browser cannot check').waitFor();
    expect(await page.locator('#form').isVisible()).toBe(false);
  });
});
