import { generateKeyPairSync } from 'node:crypto';
import { Signer } from '@docket/ledger';
import { readSettings } from '@docket/server';
import { Api, eventually, refusal } from '@test/api';
import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';
import { firstFromSubscription, subscribe } from '@test/subscribe';

const ME = '{ me { id name email roles groups } }';
const FEED = 'subscription { events(after: 0) { position } }';

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
beforeAll(async () => (provider = await startIdentityProvider()));

const settingsFor = (issuer = provider.issuer) => ({
  DOCKET_OIDC_ISSUER: issuer,
  DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
  DOCKET_OIDC_ROLES:
    '{compliance: AUDITOR, platform: [OPERATOR, "group:staff"], root: ADMIN, 007: other/REVIEWER}',
});

async function signIn({ url }: TestServer, login: string, claims: object) {
  provider.accounts[login] = claims;
  return new Api(url, await provider.signIn(login));
}

/** A token as the provider would not make it, or not at this time. */
async function craft(claims: object, alg = 'RS256', key: any = provider.signingKey) {
  const { SignJWT } = await import('jose');
  const now = Math.floor(Date.now() / 1000);
  const usual = {
    iss: provider.issuer,
    aud: CLIENT_ID,
    sub: 'crafted',
    iat: now,
    exp: now + 600,
    groups: ['root'],
  };
  return new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg, kid: 'key-0' }).sign(key);
}

describeAnyStore('a person who signs in', (kind) => {
  test('acts under their name, which is content, and replay needs no provider', async () => {
    const server = await serve(kind, settingsFor());
    const claims = {
      name: 'Test Opérateur',
      email: 'op@example.org',
      groups: ['platform', 'AGENT', 'ADMIN'],
    };
    const person = await signIn(server, 'op@example.org', claims);
    const [me] = await Promise.all([person.ask(ME), person.ask(ME), person.ask(ME)]);
    expect(me).toEqual({
      ...claims,
      id: expect.stringMatching(/^person-\w{20}$/),
      roles: ['OPERATOR'],
      groups: ['staff'],
    });
    await person.grant({ to: 'group:staff', access: ['CALL'], resource: 'tool:x' });
    expect((await person.propose({ tool: 'x' })).status).toBe('APPROVED');
    await person.order('halt');
    await expect(person.register('helper')).rejects.toMatchObject(refusal('FORBIDDEN', 'ADMIN'));
    expect(
      await firstFromSubscription(
        person,
        'subscription { events(after: 0, where: { types: ["GrantIssued"] }) { actorName } }',
      ),
    ).toEqual({ actorName: claims.name });

    const events = await server.admin.all('events(', 'type actor actorName data');
    expect(events.filter(({ type }) => type === 'PersonIdentified')).toHaveLength(1);
    expect(events.find(({ type }) => type === 'TransitionOrdered')).toMatchObject({
      actor: me.id,
      actorName: claims.name,
    });
    expect(await server.admin.all('grants(', 'grantedByName')).toEqual([{ grantedByName: claims.name }]);
    expect(JSON.stringify(await server.storage.sql('SELECT leaf FROM ledger_events'))).not.toMatch(
      /Opérateur|example\.org/,
    );
    const observer = await server.admin.register('observer', ['OBSERVER']);
    expect(JSON.stringify(await observer.all('events(', 'actorName content'))).not.toContain('Opérateur');

    await server.stop();
    const { admin } = await serve(server.storage);
    expect(await admin.ask('{ replay { matched diverged divergedInputs } }')).toEqual({
      matched: 1,
      diverged: 0,
      divergedInputs: 0,
    });
    await expect(person.at(admin.url).ask(ME)).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
  });

  test('is bound by suspension and revocation, which outlast an erasure of their name', async () => {
    const server = await serve(kind, settingsFor());
    const claims = { name: 'Test Leaver', groups: ['platform'] };
    const person = await signIn(server, 'leaver-login', claims);
    const { id } = await person.ask(ME);
    const feed = subscribe(person, FEED);
    await eventually(() => expect(feed.received).not.toEqual([]));

    await server.admin.order('suspend', id);
    const again = await signIn(server, 'leaver-login', claims);
    await expect(again.order('resume', id)).rejects.toMatchObject(refusal('FORBIDDEN', 'SUSPENDED'));
    await server.admin.order('revoke', id);
    await eventually(() => expect(feed.end).toMatchObject(refusal('FORBIDDEN', 'REVOKED')));
    await feed.close();

    await server.admin.ask(
      'mutation { erase(texts: ["Test Leaver", "leaver-login"], reason: "r") { events } }',
    );
    const promoted = await signIn(server, 'leaver-login', { ...claims, groups: ['root'] });
    await expect(promoted.ask(ME)).rejects.toMatchObject(refusal('FORBIDDEN', 'REVOKED'));
    expect(JSON.stringify(await server.admin.all('events(', 'actorName content'))).not.toMatch(/leaver/i);
  });
});

describe('sign-in', () => {
  let server: TestServer;
  beforeAll(async () => (server = await serve('sqlite', settingsFor())));
  const withToken = (token: string) => new Api(server.url, token);

  test('tells a client without a key where to sign in', async () => {
    expect(await (await fetch(`${server.url}/sign-in`)).json()).toEqual({
      oidc: {
        issuer: provider.issuer,
        clientId: CLIENT_ID,
        audience: CLIENT_ID,
        scopes: ['openid', 'profile', 'email'],
      },
    });
  });

  const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  test.each<[string, () => Promise<string>, string]>([
    ['of another provider', async () => (await startIdentityProvider()).signIn('a'), 'signature'],
    ['that names another issuer', () => craft({ iss: `${provider.issuer}/` }), 'another issuer'],
    ['of another client', () => provider.signIn('a', 'another-app'), 'another audience'],
    ['with two audiences and no azp', () => craft({ aud: [CLIENT_ID, 'b'] }), 'several audiences'],
    [
      'with two audiences and a null azp',
      () => craft({ aud: ['b', CLIENT_ID], azp: null }),
      'several audiences',
    ],
    ['whose groups are not verified', () => craft({ groups_verified: false }), '"groups_verified": true'],
    ['that another client shares', () => craft({ aud: [CLIENT_ID, 'b'], azp: 'b' }), 'another client'],
    ['of another algorithm', () => craft({}, 'PS256'), 'algorithm'],
    [
      'with the public key as a secret',
      () => craft({}, 'HS256', Uint8Array.from(provider.publicKey.export({ type: 'spki', format: 'der' }))),
      'algorithm',
    ],
    [
      'with no signature',
      async () => `${encode({ alg: 'none' })}.${(await craft({})).split('.')[1]}.`,
      'algorithm',
    ],
    [
      'of another key',
      () => craft({}, 'RS256', generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey),
      'signature',
    ],
    ['that has just expired', () => craft({ exp: Math.floor(Date.now() / 1000) }), 'expired'],
    ['that never expires', () => craft({ exp: undefined }), 'no "exp"'],
    ['from the future', () => craft({ iat: Date.now() / 1000 + 300 }), 'time of issue'],
    ['that reports a logout', () => craft({ events: {} }), 'notice'],
  ])('refuses a token %s, by HTTP and WebSocket', async (_, make, cause) => {
    const [stranger, size] = [withToken(await make()), await server.admin.size()];
    await expect(stranger.order('halt')).rejects.toMatchObject(refusal('UNAUTHENTICATED', cause));
    expect(await firstFromSubscription(stranger, FEED)).toMatchObject(refusal('UNAUTHENTICATED', cause));
    expect([(await stranger.get('/evidence')).status, await server.admin.size()]).toEqual([401, size]);
  });

  test('records nothing of someone without a role, and gives roles in the named workspace only', async () => {
    await server.admin.newWorkspace('other');
    const size = await server.admin.size();
    const outsider = await signIn(server, 'outsider', { groups: '007' });
    await expect(outsider.ask(ME)).rejects.toMatchObject(
      refusal('FORBIDDEN', 'no role in the workspace default'),
    );
    expect(await server.admin.size()).toBe(size);
    expect(await withToken(`other:${outsider.key}`).ask(ME)).toMatchObject({
      roles: ['REVIEWER'],
      name: 'outsider',
    });
    await expect(withToken(`other:${await craft({})}`).ask(ME)).rejects.toMatchObject(refusal('FORBIDDEN'));
  });

  test('follows the newest token, so that an older one cannot bring a role back', async () => {
    const now = Math.floor(Date.now() / 1000);
    const at = async (age: number, groups: string[]) =>
      withToken(await craft({ sub: 'mover', iat: now - age, groups }));
    const [old, sameSecond, demoted, dismissed] = [
      await at(30, ['root']),
      await at(20, ['root']),
      await at(20, ['compliance']),
      await at(10, []),
    ];
    expect([
      (await old.ask(ME)).roles,
      (await sameSecond.ask(ME)).roles,
      (await demoted.ask(ME)).roles,
    ]).toEqual([['ADMIN'], ['ADMIN'], ['AUDITOR']]);
    for (const stale of [old, sameSecond])
      await expect(stale.ask(ME)).rejects.toMatchObject(refusal('UNAUTHENTICATED', 'roles have changed'));
    await expect(dismissed.ask(ME)).rejects.toMatchObject(refusal('FORBIDDEN', 'no role'));
    await expect(demoted.ask(ME)).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
  });

  test('never gives a person a key, the place of a key holder, or the place of the last admin', async () => {
    const person = await signIn(server, 'admin', { groups: ['root'] });
    const { id } = await person.ask(ME);
    expect(id).not.toBe('admin');
    for (const field of [
      `rotateKey(principal: "${id}") { key }`,
      `updatePrincipal(principal: "${id}", roles: [MONITOR], reason: "r") { id }`,
    ])
      await expect(person.ask(`mutation { ${field} }`)).rejects.toMatchObject(
        refusal('BAD_INPUT', 'identity provider'),
      );
    await expect(person.order('revoke', 'admin')).rejects.toMatchObject(
      refusal('CONFLICT', 'last active admin'),
    );

    const twin = await serve('sqlite', settingsFor());
    await twin.admin.register(id);
    await expect(person.at(twin.url).ask(ME)).rejects.toMatchObject(refusal('FORBIDDEN', 'holds a key'));
  });

  test('gives a retry the same new key, though the token was renewed in between', async () => {
    const register = async (jti: string) =>
      new Api(server.url, await craft({ sub: 'retrier', jti })).ask(
        'mutation { register(input: { id: "retried", roles: [AGENT] }) { key } }',
        {},
        'once',
      );
    expect(await register('first')).toEqual(await register('renewed'));
  });

  test('ends a subscription once its token has expired', async () => {
    const own = await serve('sqlite', { ...settingsFor(), DOCKET_OIDC_ROLES_CLAIM: 'realm.roles' });
    const person = await signIn(own, 'nested', { realm: { roles: ['compliance'] } });
    const feed = subscribe(person, FEED);
    await eventually(() => expect(feed.received).toHaveLength(3));
    own.clock.offsetMs = 601_000;
    await own.admin.createTree('t', 1);
    await eventually(() => expect(feed.end).toMatchObject(refusal('UNAUTHENTICATED', 'expired')));
    await feed.close();
    expect(feed.received).toHaveLength(3);
    await expect(person.ask(ME)).rejects.toMatchObject(refusal('UNAUTHENTICATED', 'expired'));
  });

  test.each(['email', 'phone_number', 'https://example.org/email'])(
    'gives a role for the claim %s only once the provider has verified it',
    async (claim) => {
      const { url } = await serve('sqlite', { ...settingsFor(), DOCKET_OIDC_ROLES_CLAIM: claim });
      const me = async (verified: unknown) =>
        new Api(url, await craft({ [claim]: 'root', [`${claim}_verified`]: verified })).ask(ME);
      for (const verified of [false, undefined, 'false', null, 0, 1, [true]])
        await expect(me(verified)).rejects.toMatchObject(refusal('UNAUTHENTICATED', `"${claim}_verified"`));
      for (const verified of [true, 'true']) expect((await me(verified)).roles).toEqual(['ADMIN']);
    },
  );

  test('takes several audiences from a token that names its client, and records no doubted address', async () => {
    const claims = {
      sub: 'shared',
      aud: [CLIENT_ID, 'b'],
      azp: CLIENT_ID,
      email: 'boss@example.org',
      email_verified: false,
    };
    expect(await new Api(server.url, await craft(claims)).ask(ME)).toMatchObject({
      roles: ['ADMIN'],
      email: null,
    });

    const { url } = await serve('sqlite', { ...settingsFor(), DOCKET_OIDC_AUDIENCE: 'api' });
    const me = async (more: object) => new Api(url, await craft({ aud: ['api', 'b'], ...more })).ask(ME);
    await expect(me({})).rejects.toMatchObject(refusal('UNAUTHENTICATED', 'several audiences'));
    expect((await me({ client_id: 'portal' })).roles).toEqual(['ADMIN']);
  });

  test('knows a revoked person under a new signing key', async () => {
    const first = await serve('sqlite', settingsFor());
    const person = await signIn(first, 'returner', { groups: ['root'] });
    await first.admin.order('revoke', (await person.ask(ME)).id);
    await first.stop();
    const second = await serve(first.storage, { ...settingsFor(), DOCKET_SIGNING_KEY: Signer.generatePem() });
    await second.admin.ask('mutation { acceptRestore(reason: "The key was lost") { size } }');
    await expect(person.at(second.url).order('liftHalt')).rejects.toMatchObject(
      refusal('FORBIDDEN', 'REVOKED'),
    );
  });

  test('lets nobody in while the provider cannot be reached, and keys still work', async () => {
    const gone = await startIdentityProvider();
    const token = await gone.signIn('a');
    gone.stop();
    const { url, admin } = await serve('sqlite', settingsFor(gone.issuer));
    await expect(new Api(url, token).ask(ME)).rejects.toMatchObject(
      refusal('UNAVAILABLE', 'identity provider'),
    );
    expect((await admin.order('halt')).to).toBe('HALTED');
  });

  test.each([
    [{ DOCKET_OIDC_ROLES: '{bots: AGENT}' }, 'cannot give "AGENT"'],
    [{ DOCKET_OIDC_ROLES: '{bots: MONITOR}' }, 'cannot give "MONITOR"'],
    [{ DOCKET_OIDC_ROLES: 'compliance=AUDITOR' }, 'such as {compliance'],
    [{ DOCKET_OIDC_CLIENT_ID: '' }, 'needs DOCKET_OIDC_CLIENT_ID'],
    [{ DOCKET_OIDC_ISSUER: 'http://id.example.org' }, 'https'],
    [{ DOCKET_OIDC_ALGORITHMS: 'RS256,HS256' }, 'may list only'],
    [{ DOCKET_OIDC_ROLES_CLAIM: 'preferred_username' }, 'can choose for themselves'],
    [{ DOCKET_OIDC_SECRET: 'x' }, 'not a setting'],
  ])('refuses the setting %j', (variables, cause) => {
    expect(() => readSettings({ ...settingsFor(), ...variables })).toThrow(cause);
  });
});
