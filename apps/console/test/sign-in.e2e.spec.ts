import { eventually } from '@test/api';
import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { ADMIN_KEY } from '@test/process';
import { describeConsole, expectAccessible, PHONE, press, seeText } from './support/console';

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;

async function withProvider() {
  provider = await startIdentityProvider({
    clients: [
      {
        client_id: CLIENT_ID,
        // A native client's loopback address may have any port.
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris: ['http://127.0.0.1/callback'],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    clientBasedCORS: () => true,
    issueRefreshToken: () => true,
    ttl: { IdToken: 600, AccessToken: 600, RefreshToken: 600, Session: 600, Interaction: 600, Grant: 600 },
  });
  provider.accounts.auditor = { name: 'A Simulated Auditor', groups: ['compliance'] };
  return {
    DOCKET_OIDC_ISSUER: provider.issuer,
    DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
    DOCKET_OIDC_ROLES: '{compliance: demo/AUDITOR}',
  };
}

describeConsole(
  'signing in to the console',
  (app) => {
    async function throughProvider(login: string) {
      const page = await app.open('/decisions?agent=payer', { key: null });
      await page.getByLabel('Workspace').fill('demo');
      await page.getByRole('button', { name: /^Continue with/ }).click();
      await page.locator('[name=login]').fill(login);
      await page.locator('[name=password]').fill('any');
      await press(page, 'Sign-in');
      await press(page, 'Continue');
      return page;
    }

    test('the printed link signs in and leaves no key in the address; tabs share the session and its end', async () => {
      const link = /http\S+#key=\S+/.exec(app.server.output.stdout)![0];
      const page = await app.open(link, { key: null });
      await seeText(page, 'Decisions over time');
      expect(page.url()).toBe(`${app.server.url}/?workspace=demo`);
      const second = await page.context().newPage();
      await second.goto('/agents');
      await seeText(second, 'refunder');

      await press(second, 'admin');
      await second.getByRole('menuitem', { name: 'Sign out' }).click();
      await seeText(page, 'Sign in to Docket');
      await page.reload();
      await seeText(page, 'Sign in to Docket');
    });

    test('a wrong key is refused in words, and a key that is replaced ends the session', async () => {
      const root = app.as(ADMIN_KEY);
      const agent = await root.register('lone');
      const page = await app.open('/', { key: null });
      await page.getByLabel('Key', { exact: true }).fill('dk_default_wrong');
      await press(page, 'Sign in');
      await seeText(page, (await app.as('dk_default_wrong').send('{ me { id } }')).errors[0].message);
      await expectAccessible(page);

      await page.getByLabel('Key', { exact: true }).fill(` ${agent.key} `);
      await press(page, 'Sign in');
      await seeText(page, 'No agent has proposed anything yet');
      expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
        'Overview',
        'Decisions',
      ]);
      await root.ask('mutation { rotateKey(principal: "lone") { key } }');
      await seeText(page, 'You were signed out.');
    });

    test('the only admin replaces their own key, loses the answer, reloads, and is still signed in', async () => {
      const admin = await app.as(ADMIN_KEY).newWorkspace();
      const page = await app.open('/agents/admin', { key: admin.key });
      await press(page, 'Replace key');
      const key = await page.getByRole('dialog').locator('pre').innerText();
      await page.route('**/graphql', async (route) => {
        if (route.request().postData()!.includes('rotateKey')) await route.fetch();
        await route.abort();
      });
      await press(page.getByRole('dialog'), 'Replace key');
      await seeText(page, 'It is not known whether this was done');
      await page.unrouteAll();
      page.on('dialog', (warning) => void warning.accept());
      await page.reload();

      await page.getByRole('button', { name: 'Replace key' }).waitFor();
      expect(await app.as(key).ask('{ me { id } }')).toEqual({ id: 'admin' });
      await expect(admin.ask('{ me { id } }')).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
    });

    test('while two workspaces are open a new tab asks, unless its link names one', async () => {
      const other = await app.as(ADMIN_KEY).newWorkspace('other');
      const first = await app.open('/agents', { viewport: PHONE });
      const newTab = async (path: string) => {
        const tab = await first.context().newPage();
        await tab.goto(path);
        return tab;
      };
      await seeText(first.getByRole('banner'), 'demo');
      const second = await newTab(`/agents#key=${other.key}`);
      await eventually(async () => expect(await second.title()).toBe('other · Agents · Docket'));

      const asked = await newTab('/agents');
      await seeText(asked, 'admin in demo', 'admin in other');
      await expectAccessible(asked);
      await press(asked, 'admin in demo');
      await seeText(asked, 'refunder');
      expect([asked.url(), await asked.getByRole('link', { name: 'refunder' }).getAttribute('href')]).toEqual(
        [`${app.server.url}/agents?workspace=demo`, '/agents/refunder?workspace=demo'],
      );

      await asked.goto('/agents?workspace=other');
      await seeText(asked, 'This link is for another workspace');
      expect(await asked.getByText('refunder').count()).toBe(0);
      await seeText(await newTab('/agents?workspace=demo'), 'refunder');

      // The tab that a link came from may be gone, or slow, by the time that the new one asks.
      await second.close();
      await seeText(await newTab('/agents'), 'Who should this tab be?');
    });

    test('a person signs in through the provider, arrives where they were going, and has their token renewed', async () => {
      const page = await throughProvider('auditor');
      await seeText(page, 'A Simulated Auditor', 'Call pay_invoice');
      expect(page.url()).toBe(`${app.server.url}/decisions?agent=payer&workspace=demo`);

      const { key } = await app.admin.register('keyed', ['AUDITOR']);
      await page.goto('/incidents');
      await press(page, 'Open an incident');
      await page.getByLabel('Title').fill('By a person');
      await page
        .getByRole('textbox', { name: 'Tools' })
        .or(page.getByRole('combobox', { name: 'Tools' }))
        .fill('any');
      await page.keyboard.press('Enter');
      await press(page, 'Open incident');
      await page.waitForURL(/incidents\/\d+/);
      await seeText((await app.open('/incidents', { key })).getByRole('table'), 'A Simulated Auditor');

      const renewal = page.waitForResponse(`${provider.issuer}/token`);
      await page.clock.setSystemTime(Date.now() + 480_000);
      const { id_token } = await (await renewal).json();
      const next = await page.waitForRequest(
        (request) => request.headers().authorization === `Bearer demo:${id_token}`,
      );
      expect((await (await next.response())!.json()).errors).toBeUndefined();
    });

    test('a person with no role, or a return that nobody began, is told why', async () => {
      const page = await throughProvider('stranger');
      await seeText(page.getByRole('alert'), /role/i);
      const stray = await app.open('/callback?code=x&state=y', { key: null });
      await seeText(stray, 'Signing in failed: It was not begun in this tab.');
    });
  },
  withProvider,
);
