// Puts a dialog through what broke dialogs before: a second person at work, a slow answer and a cut one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Api } from '@test/api';
import { ADMIN_KEY } from '@test/process';
import type { Locator, Page, Request, Route } from 'playwright-core';
import { expectAccessible, press, RECORDS_NOTHING, seeText, takeKey, type Console } from './console';

interface Stage {
  /** Where the dialog is opened. */
  path: string;
  /** To act in another workspace than the empty one that was given. */
  admin?: Api;
  /** Where change control keeps the harness from registering one. */
  colleague?: Api;
}

export interface DialogCase<S extends Stage = any> {
  name: string;
  /** `admin` has an empty workspace of its own, and is who uses the dialog. All cases share `demo`. */
  setUp: (admin: Api, demo: Api) => Promise<S>;
  /** The button that opens it, or the steps that do. */
  open: string | ((page: Page, stage: S) => Promise<unknown>);
  /** The fields other than the reason. */
  fill?: (dialog: Locator, stage: S) => Promise<unknown>;
  /** What a second admin, whose id is "colleague", does while it is open. */
  meanwhile: (colleague: Api, stage: S) => Promise<unknown>;
  /** What the dialog must then say. Without this, it must go through all the same. */
  conflict?: string | RegExp;
  /** The dialog says so by itself, and sends nothing. */
  isForeseen?: boolean;
  /** After the conflict the act no longer applies, so that there is no starting again. */
  isThenGone?: boolean;
  /** It is also run as a request under change control. All dialogs ask by the same code, so few rows need this. */
  needsApproval?: boolean;
  /** The type of the event that it records once, or else a count that it raises by one. */
  effect: string | ((admin: Api, stage: S) => Promise<number>);
  /** Anything more to expect, once it has acted. */
  after?: (page: Page, admin: Api, stage: S) => Promise<unknown>;
}

/** Works out the type of a case's stage. */
export function dialogCase<S extends Stage>(described: DialogCase<S>): DialogCase {
  return described;
}

export class DialogHarness {
  /** The titles of the dialogs, and the names of the mutations, that have been through it. */
  readonly titles = new Set<string>();
  readonly mutations = new Set<string>();
  private page!: Page;
  private readonly unanswered = new Set<Request>();
  private demoColleague?: Api;
  private isPageSpoilt = true;

  constructor(private readonly app: Console) {}

  async run(row: DialogCase, { isInFull = true } = {}) {
    // Loading the console costs more than a case does, so one page serves until a case fails.
    if (this.isPageSpoilt) await this.openPage();
    this.isPageSpoilt = true;
    let { stage, admin } = await this.begin(row);
    if (isInFull) await expectAccessible(this.page, '[role=dialog]');

    await this.meetColleague(row, stage, admin);
    if (row.isThenGone) ({ stage, admin } = await this.begin(row));

    const before = await this.count(row, stage, admin);
    await (isInFull ? this.answerSlowlyThenCut() : this.confirmOnce());
    expect(await this.count(row, stage, admin)).toBe(before + 1);
    await row.after?.(this.page, admin, stage);
    this.isPageSpoilt = false;
  }

  /** Under change control it says so beforehand, files a request, and acts once that is approved. */
  async request(row: DialogCase) {
    if (this.isPageSpoilt) await this.openPage();
    this.isPageSpoilt = true;
    let colleague!: Api;
    const { stage, admin } = await this.begin(row, async (admin) => {
      colleague = await admin.register('colleague', ['ADMIN']);
      await admin.register('spare', ['OPERATOR']);
      const policy = await admin.ask('{ policy { document } }');
      await admin.setPolicy({ ...policy?.document, changeControl: { people: 2 } });
    });
    const before = await this.count(row, stage, admin);
    await seeText(this.dialog, 'This needs approval');
    await press(this.dialog, 'Ask for approval');
    await this.page.waitForURL(/changes\/\d+/, { waitUntil: 'commit' });
    expect(await this.count(row, stage, admin)).toBe(before);

    const id = /changes\/(\d+)/.exec(this.page.url())![1];
    const { newKeys } = await colleague.ask(
      `mutation { approveChange(id: "${id}", reason: "Agreed") { newKeys } }`,
    );
    expect(await this.count(row, stage, admin)).toBe(before + 1);
    if (newKeys.length > 0)
      expect(await admin.withKey(await takeKey(this.page)).ask('{ me { id } }')).toEqual({ id: newKeys[0] });
    this.isPageSpoilt = false;
  }

  /** The dialogs and mutations in the console's source that have not been through it. */
  uncovered() {
    const titles = [...this.titles];
    return consoleSources().flatMap(({ name, text }) => [
      ...[...text.matchAll(/`\s*mutation (\w+)([^`]*)`/g)]
        .filter(([, operation, rest]) => !this.mutations.has(operation!) && !RECORDS_NOTHING.test(rest!))
        .map(([, operation]) => `${name}: mutation ${operation}`),
      ...[...text.matchAll(/\bdialog(?:<.*>)?\(\{[^]*?\btitle:\s+(.+),\n/g)]
        .filter(([, source]) => !titles.some((title) => couldBe(source!, title)))
        .map(([, source]) => `${name}: the dialog ${source}`),
    ]);
  }

  private get dialog() {
    return this.page.getByRole('dialog').filter({ has: this.page.locator('.dialog-workspace') });
  }

  private get confirmButton() {
    return this.dialog.locator('button[type=submit]');
  }

  private async openPage() {
    await this.page?.context().close();
    this.unanswered.clear();
    this.page = await this.app.open('/', { key: null, isKept: true });
    this.page.on('request', (request) => request.url().endsWith('/graphql') && this.unanswered.add(request));
    this.page.on('requestfinished', (request) => this.unanswered.delete(request));
    this.page.on('requestfailed', (request) => this.unanswered.delete(request));
    this.page.on('dialog', (warning) => void warning.accept());
  }

  private async begin(row: DialogCase, prepare?: (admin: Api) => Promise<void>) {
    const { page, app } = this;
    const fresh = await app.as(ADMIN_KEY).newWorkspace();
    const stage = await row.setUp(fresh, app.admin);
    const admin: Api = stage.admin ?? fresh;
    await prepare?.(admin);
    const { name } = await admin.ask('{ workspace { name } }');
    const address = `${admin.url}${stage.path}#key=${encodeURIComponent(admin.key!)}`;
    if (page.url().startsWith(admin.url)) {
      await page.evaluate(`history.pushState(null, '', ${JSON.stringify(address)});
        dispatchEvent(new Event('hashchange'));
        dispatchEvent(new Event('popstate'))`);
    } else {
      await page.goto(address);
      this.unanswered.clear();
    }
    await seeText(page.getByRole('banner'), name);
    await this.quiet();

    await (typeof row.open === 'string' ? press(page, row.open) : row.open(page, stage));
    await seeText(this.dialog, `In the workspace ${name}`);
    this.titles.add(await this.dialog.locator('.mantine-Modal-title').innerText());
    await row.fill?.(this.dialog, stage);
    const reason = this.dialog.locator('[data-path=reason]');
    if (await reason.count()) await reason.fill('Typed with care');
    return { stage, admin };
  }

  private async meetColleague(row: DialogCase, stage: Stage, admin: Api) {
    const { page, dialog } = this;
    const shown = () => dialog.locator('h2, .dialog-workspace, .dialog-description').allInnerTexts();
    const typed = () =>
      dialog
        .locator('input, textarea, select')
        .evaluateAll((all) => all.map(({ value, checked }: any) => [value, checked]));
    await this.quiet();
    const [shownAtFirst, typedAtFirst] = [await shown(), await typed()];
    const colleague =
      stage.colleague ??
      (admin === this.app.admin
        ? (this.demoColleague ??= await admin.register('colleague', ['ADMIN']))
        : await admin.register('colleague', ['ADMIN']));
    await row.meanwhile(colleague, stage);

    if (row.isForeseen) await seeText(dialog, row.conflict!);
    else {
      // Any refusal refreshes the page beneath, so this need not wait until the page does so by itself.
      const json = { errors: [{ message: 'Not just now.', extensions: { code: 'RATE_LIMITED' } }] };
      await (await this.intercept(() => this.confirmButton.press('Control+Enter'))).fulfill({ json });
      await seeText(dialog, 'Not just now.');
    }
    await this.quiet();
    expect([await shown(), await typed()]).toEqual([shownAtFirst, typedAtFirst]);
    if (!row.conflict) return;

    const before = await this.count(row, stage, admin);
    await this.confirmButton.click({ force: row.isForeseen });
    await seeText(dialog, row.conflict);
    expect(await typed()).toEqual(typedAtFirst);
    expect(await this.count(row, stage, admin)).toBe(before);
    await press(dialog, 'Start again from what now holds');
    await seeText(dialog, row.isThenGone ? 'This can no longer be done' : 'This now shows what holds');
    const reason = dialog.locator('[data-path=reason]');
    if (await reason.count()) expect(await reason.inputValue()).toBe('Typed with care');
    if (!row.isThenGone) return row.fill?.(dialog, stage);
    await page.keyboard.press('Escape');
    if (await dialog.count()) await press(dialog, 'Discard');
  }

  private async answerSlowlyThenCut() {
    const { page, dialog } = this;
    const keys: string[] = [];
    const note = (request: Request) => isAct(request) && keys.push(request.headers()['idempotency-key']!);
    page.on('request', note);

    const held = await this.intercept(() => this.confirmButton.dblclick());
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+Enter');
    expect(await dialog.getByRole('button', { name: 'Cancel', exact: true }).isDisabled()).toBe(true);
    expect((await (await held.fetch()).json()).errors).toBeUndefined();
    await held.abort('connectionreset');
    await seeText(dialog, 'It is not known whether this was done');
    this.mutations.add(/mutation (\w+)/.exec(held.request().postDataJSON().query)![1]!);

    await this.quiet();
    await this.confirmButton.click();
    await dialog.waitFor({ state: 'detached' });
    page.off('request', note);
    expect(keys).toEqual([keys[0], keys[0]]);
  }

  /** Only a request with an Idempotency-Key counts as the act. */
  private async confirmOnce() {
    const held = await this.intercept(() => this.confirmButton.click());
    this.mutations.add(/mutation (\w+)/.exec(held.request().postDataJSON().query)![1]!);
    await held.continue();
    await this.dialog.waitFor({ state: 'detached' });
  }

  /** Holds back the first act that `start` leads to. */
  private async intercept(start: () => Promise<void>) {
    let hold: ((route: Route) => void) | undefined;
    const held = new Promise<Route>((resolve) => (hold = resolve));
    await this.page.unrouteAll();
    await this.page.route('**/graphql', (route) => {
      if (!hold || !isAct(route.request())) return route.continue();
      hold(route);
      hold = undefined;
    });
    await start();
    await eventually(async () => {
      if (hold) throw new Error(`Nothing was sent. The dialog reads: ${await this.dialog.innerText()}`);
    });
    return held;
  }

  private quiet() {
    return eventually(async () => {
      await this.page.evaluate('new Promise((resolve) => setTimeout(resolve, 10))');
      expect(this.unanswered.size).toBe(0);
    });
  }

  private count({ effect }: DialogCase, stage: Stage, admin: Api) {
    if (typeof effect !== 'string') return effect(admin, stage);
    return admin.all(`events(where: { types: ["${effect}"] },`, 'position').then(({ length }) => length);
  }
}

function isAct(request: Request) {
  return request.headers()['idempotency-key'] !== undefined;
}

/** Whether a literal in `source`, with anything in its holes, gives this title. */
function couldBe(source: string, title: string) {
  return [...source.matchAll(/(['"`])(.*?)\1/g)].some(([, , literal]) => {
    const parts = literal!.split(/\$\{.*?\}/).map((part) => part.replace(/\W/g, '\\$&'));
    return new RegExp(`^${parts.join('.*')}$`).test(title);
  });
}

function consoleSources() {
  const folder = 'apps/console/src';
  return (readdirSync(folder, { recursive: true }) as string[])
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
}
